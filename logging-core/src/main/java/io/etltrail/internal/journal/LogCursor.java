package io.etltrail.internal.journal;

/**
 * How far a log has come, as the one long that it stores. That is a {@link JournalPosition}, until a batch ends inside
 * a large frame of format 1. From then on the cursor also counts the pieces of a frame that are delivered. It has a
 * high bit set, so it still only grows, and below it 23 bits for the segment, 25 for the offset and 14 for the pieces.
 */
public final class LogCursor {

    private static final long COUNTS_PIECES = 1L << 62;
    private static final int PIECE_BITS = 14;
    private static final int OFFSET_BITS = 25;

    private LogCursor() {}

    /** The position before which all is delivered. */
    public static long position(long cursor) {
        if (cursor < COUNTS_PIECES) {
            return cursor;
        }
        long frame = (cursor - COUNTS_PIECES) >>> PIECE_BITS;
        return JournalPosition.of((int) (frame >>> OFFSET_BITS), (int) (frame & ((1 << OFFSET_BITS) - 1)));
    }

    /** How many pieces of the frame at that position are delivered too. */
    static int pieces(long cursor) {
        return cursor < COUNTS_PIECES ? 0 : (int) (cursor & ((1 << PIECE_BITS) - 1));
    }

    static long after(long previous, long position, int pieces) {
        if (previous < COUNTS_PIECES && pieces == 0) {
            return position;
        }
        // A segment is closed at 16 MB, so only its end can lie further, and that is where the next one starts.
        long start = JournalPosition.offset(position) < 1 << OFFSET_BITS
                ? position
                : JournalPosition.of(JournalPosition.segment(position) + 1, 0);
        long frame = ((long) JournalPosition.segment(start) << OFFSET_BITS) | JournalPosition.offset(start);
        return COUNTS_PIECES | (frame << PIECE_BITS) | pieces;
    }
}
