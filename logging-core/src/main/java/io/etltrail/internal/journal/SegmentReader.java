package io.etltrail.internal.journal;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the frames of one segment file, and finds its way past damage. */
final class SegmentReader implements Closeable {

    private static final int WINDOW = 256 * 1024;

    // Not a FileChannel, which an interrupt would close.
    private final RandomAccessFile file;
    private byte[] window = new byte[WINDOW];
    private int windowStart;
    private int windowSize;

    SegmentReader(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
    }

    int length() throws IOException {
        return (int) Math.min(file.length(), Integer.MAX_VALUE);
    }

    /** The frame that starts at the offset, or null if the bytes there are not a whole, sound frame. */
    @Nullable
    Found frameAt(int offset, int limit, boolean withHeldRows) throws IOException {
        ByteBuffer head = bytes(offset, FrameHeader.SIZE, limit);
        if (head == null) {
            return null;
        }
        FrameHeader header = FrameHeader.read(head);
        if (header.marker() != FrameHeader.MARKER || header.offset() != offset || header.length() < 0) {
            return null;
        }
        ByteBuffer payload = bytes(offset + FrameHeader.SIZE, header.length(), limit);
        if (payload == null || !header.matches(payload)) {
            return null;
        }
        try {
            return new Found(FrameDecoder.decode(payload, withHeldRows), offset + FrameHeader.SIZE + header.length());
        } catch (RuntimeException senseless) {
            return null;
        }
    }

    /** The offset of the first sound frame after a damaged one, or the limit. */
    int skipDamage(int offset, int limit) throws IOException {
        for (int present = Math.min(limit, length()); ++offset < present; ) {
            if (frameAt(offset, present, false) != null) {
                return offset;
            }
        }
        return limit;
    }

    private @Nullable ByteBuffer bytes(int offset, int size, int limit) throws IOException {
        if (offset < 0 || size > limit - offset) {
            return null;
        }
        if (offset < windowStart || offset + size > windowStart + windowSize) {
            // Never past the limit: a writer may be in the middle of those bytes.
            int wanted = Math.min(Math.max(size, WINDOW), Math.min(limit, length()) - offset);
            if (wanted < size) {
                return null;
            }
            if (wanted > window.length) {
                window = new byte[wanted];
            }
            windowSize = 0;
            file.seek(offset);
            file.readFully(window, 0, wanted);
            windowStart = offset;
            windowSize = wanted;
        }
        return ByteBuffer.wrap(window, offset - windowStart, size);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    record Found(Frame frame, int end) {}
}
