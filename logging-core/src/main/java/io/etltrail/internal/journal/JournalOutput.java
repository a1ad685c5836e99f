package io.etltrail.internal.journal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes the journal's primitives; {@link JournalInput} reads them. Numbers are base-128 varints, an id is 16 bytes,
 * text is UTF-8.
 */
final class JournalOutput {

    /** Pointing at a name of this length would save nothing. */
    private static final int SHORT_NAME = 5;

    private byte[] bytes;
    private int size;

    private final @Nullable SegmentNames known;
    private final Map<String, SegmentNames.Location> spelledOut = new HashMap<>();

    /** If {@code known} is null, every name is written out in full. */
    JournalOutput(int reserved, int capacity, @Nullable SegmentNames known) {
        this.known = known;
        bytes = new byte[reserved + capacity];
        size = reserved;
    }

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    /** Whether it can be written into the segment that has these names. */
    boolean fits(SegmentNames segment) {
        return known == null || known.equals(segment);
    }

    Map<String, SegmentNames.Location> spelledOut() {
        return spelledOut;
    }

    /** For a number that is not negative. */
    void optionalNumber(@Nullable Long value) {
        number(value == null ? 0 : value + 1);
    }

    void number(long value) {
        ensure(10);
        for (; (value & ~0x7FL) != 0; value >>>= 7) {
            bytes[size++] = (byte) (value | 0x80);
        }
        bytes[size++] = (byte) value;
    }

    /** In zigzag form, so that a small one of either sign takes one byte. */
    void difference(long value) {
        number((value << 1) ^ (value >> 63));
    }

    void flag(boolean value) {
        ensure(1);
        bytes[size++] = (byte) (value ? 1 : 0);
    }

    @SuppressWarnings("EnumOrdinal") // FormatTest pins the order of every stored enum.
    void constant(Enum<?> value) {
        number(value.ordinal());
    }

    void time(Instant time) {
        number(time.toEpochMilli());
    }

    void id(@Nullable UUID id) {
        flag(id != null);
        if (id != null) {
            ensure(2 * Long.BYTES);
            ByteBuffer.wrap(bytes)
                    .putLong(size, id.getMostSignificantBits())
                    .putLong(size + Long.BYTES, id.getLeastSignificantBits());
            size += 2 * Long.BYTES;
        }
    }

    void data(byte @Nullable [] data) {
        number(data == null ? 0 : data.length + 1);
        if (data != null) {
            ensure(data.length);
            System.arraycopy(data, 0, bytes, size, data.length);
            size += data.length;
        }
    }

    void text(@Nullable String text) {
        data(text == null ? null : text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Writes a text that many frames repeat. If the segment already contains it, only its offset, length and checksum
     * are written. Otherwise a 0 and the text are.
     */
    void name(String name) {
        SegmentNames.Location location = known == null ? null : known.locationOf(name);
        if (location != null) {
            number(location.offset());
            number(location.length());
            number(SegmentNames.check(name));
            return;
        }
        byte[] utf8 = name.getBytes(StandardCharsets.UTF_8);
        number(0);
        data(utf8);
        // A lone surrogate would not come back as it was, and so would fail its check.
        if (utf8.length > SHORT_NAME && name.equals(new String(utf8, StandardCharsets.UTF_8))) {
            spelledOut.putIfAbsent(name, new SegmentNames.Location(size - utf8.length, utf8.length));
        }
    }

    void optionalName(@Nullable String name) {
        flag(name != null);
        if (name != null) {
            name(name);
        }
    }

    void map(Map<String, String> map) {
        number(map.size());
        if (!map.isEmpty()) {
            map.forEach((name, value) -> {
                text(name);
                text(value);
            });
        }
    }

    private void ensure(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
        }
    }
}
