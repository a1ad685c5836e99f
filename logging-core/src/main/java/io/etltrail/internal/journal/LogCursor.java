package io.etltrail.internal.journal;

/**
 * A log's progress in a journal, as the one long that the log stores. Normally it is a {@link JournalPosition}. Once a
 * batch has ended inside a large frame of format 1, the cursor also counts the delivered pieces of a frame. It then has
 * bit 62 set, so that it still only grows, followed by 23 bits for the segment, 25 for the offset and 14 for the
 * pieces.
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
        // A segment is closed at 16 MB, so only its end can have an offset too large for 25 bits. The start of the next
        // segment is the same place.
        long start = JournalPosition.offset(position) < 1 << OFFSET_BITS
                ? position
                : JournalPosition.of(JournalPosition.segment(position) + 1, 0);
        long frame = ((long) JournalPosition.segment(start) << OFFSET_BITS) | JournalPosition.offset(start);
        return COUNTS_PIECES | (frame << PIECE_BITS) | pieces;
    }
}
