package io.etltrail.internal.journal;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The four big-endian ints before each frame: the marker of its format, the frame's offset in its segment, the
 * payload's length, and the payload's CRC32C XORed with the offset. The marker lets a reader find the next frame after
 * damage, and the offset keeps it from mistaking a user's bytes for one.
 */
record FrameHeader(int marker, int offset, int length, int checksum) {

    static final int SIZE = 16;

    static FrameHeader read(ByteBuffer bytes) {
        return new FrameHeader(bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getInt());
    }

    static int crc(ByteBuffer payload) {
        CRC32C crc = new CRC32C();
        crc.update(payload.duplicate());
        return (int) crc.getValue();
    }

    static int crc(JournalOutput frame) {
        return crc(ByteBuffer.wrap(frame.bytes(), SIZE, frame.size() - SIZE));
    }

    /** Fills the room that the encoder left. */
    static void write(JournalOutput frame, int offset, int crc) {
        ByteBuffer.wrap(frame.bytes())
                .putInt(JournalFormat.NEWEST.marker)
                .putInt(offset)
                .putInt(frame.size() - SIZE)
                .putInt(crc ^ offset);
    }

    boolean matches(int crc) {
        return checksum == (crc ^ offset);
    }
}
