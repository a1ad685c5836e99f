package io.etltrail.internal.journal;

import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordsEntry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Single entries in the journal's encoding, for a row that a database has refused, and counts of entries. */
public final class Entries {

    private Entries() {}

    public static byte[] encode(Entry entry) {
        Output bytes = FrameEncoder.encode(Frame.of(List.of(entry)));
        return Arrays.copyOfRange(bytes.bytes(), FrameHeader.SIZE, bytes.size());
    }

    public static Entry decode(byte[] bytes) {
        return FrameDecoder.decode(ByteBuffer.wrap(bytes), false).entries().get(0);
    }

    /** How many records and events they are. Runs and steps are not counted, as each of their entries stands for all before. */
    public static long count(List<Entry> entries) {
        long count = 0;
        for (Entry entry : entries) {
            count +=
                    entry instanceof RecordsEntry records ? records.rows().size() : entry instanceof EventEntry ? 1 : 0;
        }
        return count;
    }
}
