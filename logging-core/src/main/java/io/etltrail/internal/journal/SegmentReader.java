package io.etltrail.internal.journal;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads the frames of one segment file, and finds its way past damage. */
final class SegmentReader implements Closeable {

    private static final int WINDOW = 256 * 1024;

    /**
     * A larger frame of format 1 is never in memory as a whole. Stored cursors depend on it, so it must never change.
     */
    private static final int LARGE_FRAME = 1024 * 1024;

    private final Path path;

    // Not a FileChannel, which an interrupt would close.
    private final RandomAccessFile file;
    private final SegmentNames.Reader names;
    private byte[] window = new byte[WINDOW];
    private int windowStart;
    private int windowSize;

    SegmentReader(Path path) throws IOException {
        this.path = path;
        file = new RandomAccessFile(path.toFile(), "r");
        names = new SegmentNames.Reader(file);
    }

    int length() throws IOException {
        return (int) Math.min(file.length(), Integer.MAX_VALUE);
    }

    /** The frame that starts at the offset, or null if the bytes there are not a whole, sound frame. */
    @Nullable
    Found frameAt(int offset, int limit, boolean withPendingRows) throws IOException {
        ByteBuffer head = bytes(offset, FrameHeader.SIZE, limit);
        if (head == null) {
            return null;
        }
        FrameHeader header = FrameHeader.read(head);
        JournalFormat format = JournalFormat.ofMarker(header.marker());
        if (format == null || header.offset() != offset || header.length() < 0) {
            return null;
        }
        int start = offset + FrameHeader.SIZE;
        try {
            Frame frame = format == JournalFormat.V1 && header.length() > LARGE_FRAME
                    ? largeFrame(header, start, limit, withPendingRows)
                    : frame(header, format, bytes(start, header.length(), limit), withPendingRows);
            return frame == null ? null : new Found(frame, start + header.length());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (RuntimeException senseless) {
            return null;
        }
    }

    private @Nullable Frame frame(
            FrameHeader header, JournalFormat format, @Nullable ByteBuffer payload, boolean withPendingRows) {
        return payload != null && header.matches(FrameHeader.crc(payload))
                ? FrameDecoder.decode(new JournalInput(payload, names), format, withPendingRows)
                : null;
    }

    private @Nullable Frame largeFrame(FrameHeader header, int start, int limit, boolean withPendingRows)
            throws IOException {
        CRC32C crc = new CRC32C();
        for (int done = 0; done < header.length(); ) {
            ByteBuffer some = bytes(start + done, Math.min(WINDOW, header.length() - done), limit);
            if (some == null) {
                return null;
            }
            done += some.remaining();
            crc.update(some);
        }
        return header.matches((int) crc.getValue())
                ? FrameDecoder.decodeLarge(new JournalInput(file, start, header.length()), path, withPendingRows)
                : null;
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
