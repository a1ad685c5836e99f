package io.etltrail.internal.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link JournalOutput} wrote. Bytes that make no sense cause a runtime exception, never a large allocation.
 */
final class JournalInput {

    private static final int ID_BYTES = 2 * Long.BYTES;

    private static final int WINDOW = 64 * 1024;

    private static final String DAMAGED_NAME = "(damaged in the journal)";

    private SegmentNames.@Nullable Reader names;
    private byte[] bytes;
    private int end;
    private int next;

    // For bytes that are read from a file as they are needed.
    private @Nullable RandomAccessFile file;
    private int unreadAt;
    private int unread;

    JournalInput(ByteBuffer buffer, SegmentNames.@Nullable Reader names) {
        this.names = names;
        bytes = buffer.array();
        next = buffer.arrayOffset() + buffer.position();
        end = next + buffer.remaining();
    }

    /** A failure to read is an {@link UncheckedIOException}. */
    JournalInput(RandomAccessFile file, int offset, int length) {
        bytes = new byte[WINDOW];
        this.file = file;
        unreadAt = offset;
        unread = length;
    }

    int offsetInFile() {
        return unreadAt - (end - next);
    }

    /**
     * Consumes that many bytes, and returns their index in {@code bytes}. Read that field afterwards, as this may
     * replace the array.
     */
    private int take(int count) {
        if (count > end - next) {
            refill(count);
        }
        next += count;
        return next - count;
    }

    private void refill(int count) {
        int kept = end - next;
        if (file == null || count - kept > unread) {
            throw new IndexOutOfBoundsException("the frame ends too soon");
        }
        byte[] window = count > bytes.length ? new byte[count] : bytes;
        System.arraycopy(bytes, next, window, 0, kept);
        int more = Math.min(unread, window.length - kept);
        try {
            file.seek(unreadAt);
            file.readFully(window, kept, more);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        bytes = window;
        next = 0;
        end = kept + more;
        unreadAt += more;
        unread -= more;
    }

    private byte nextByte() {
        int at = take(1);
        return bytes[at];
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = nextByte();
            value |= (long) (part & 0x7F) << shift;
            if (part >= 0) {
                return value;
            }
        }
    }

    @Nullable
    Long optionalNumber() {
        long stored = number();
        return stored == 0 ? null : stored - 1;
    }

    long difference() {
        long zigzag = number();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** A length or a number of elements, each of which takes a byte at least. */
    int size() {
        return (int) Objects.checkIndex(number(), 2L + end - next + unread);
    }

    boolean flag() {
        return nextByte() != 0;
    }

    <T> T constant(List<T> values) {
        return values.get((int) number());
    }

    Instant time() {
        return Instant.ofEpochMilli(number());
    }

    @Nullable
    UUID id() {
        if (!flag()) {
            return null;
        }
        int at = take(ID_BYTES);
        ByteBuffer id = ByteBuffer.wrap(bytes, at, ID_BYTES);
        return new UUID(id.getLong(), id.getLong());
    }

    byte @Nullable [] data() {
        int size = size();
        if (size == 0) {
            return null;
        }
        int at = take(size - 1);
        return Arrays.copyOfRange(bytes, at, next);
    }

    @Nullable
    String optionalText() {
        int size = size();
        if (size == 0) {
            return null;
        }
        int at = take(size - 1);
        return new String(bytes, at, size - 1, StandardCharsets.UTF_8);
    }

    String text() {
        return Objects.requireNonNull(optionalText());
    }

    String name() {
        return Objects.requireNonNullElse(nameUnlessDamaged(), DAMAGED_NAME);
    }

    @Nullable
    String optionalName() {
        return flag() ? nameUnlessDamaged() : null;
    }

    private @Nullable String nameUnlessDamaged() {
        int offset = (int) number();
        return offset == 0
                ? text()
                : Objects.requireNonNull(names).at(new SegmentNames.Location(offset, (int) number()), (int) number());
    }

    Map<String, String> map() {
        int size = size();
        if (size == 0) {
            return Map.of();
        }
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) {
            map.put(text(), text());
        }
        return map;
    }
}
