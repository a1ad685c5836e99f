package io.etltrail.internal.journal;

import io.etltrail.internal.RowMarks;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordsEntry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Encodes entries in the journal's format for storage elsewhere, such as a row that a database has refused. It also
 * counts entries.
 */
public final class EntryCodec {

    private EntryCodec() {}

    /** The first byte is the format's number. Format 1 wrote no number, and its entries start with a 0. */
    public static byte[] encode(Entry entry) {
        return encodeAll(List.of(entry));
    }

    public static byte[] encodeAll(List<Entry> entries) {
        JournalOutput frame = FrameEncoder.encode(Frame.of(entries));
        byte[] bytes = Arrays.copyOfRange(frame.bytes(), FrameHeader.SIZE - 1, frame.size());
        bytes[0] = (byte) JournalFormat.NEWEST.number;
        return bytes;
    }

    public static Entry decode(byte[] bytes) {
        return decodeAll(bytes).get(0);
    }

    public static List<Entry> decodeAll(byte[] bytes) {
        JournalFormat format = bytes[0] == 0 ? JournalFormat.V1 : JournalFormat.ofNumber(Byte.toString(bytes[0]));
        if (format == null) {
            throw new IllegalArgumentException("The entry has format " + bytes[0] + ", which a later version wrote.");
        }
        int start = format == JournalFormat.V1 ? 0 : 1;
        return FrameDecoder.decode(
                        new JournalInput(ByteBuffer.wrap(bytes, start, bytes.length - start), null), format, false)
                .entries();
    }

    /**
     * Counts the records and events. Runs and steps are not counted, because each of their entries replaces the one
     * before.
     */
    public static long count(List<Entry> entries) {
        long count = 0;
        for (Entry entry : entries) {
            count += entry instanceof RecordsEntry records
                    ? RowMarks.countFullRows(records.rows())
                    : entry instanceof EventEntry ? 1 : 0;
        }
        return count;
    }
}
