package io.etltrail.internal.journal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the journal's primitives; {@link Input} reads them. Numbers are base-128 varints, an id is 16 bytes, text is UTF-8. */
final class Output {

    private byte[] bytes;
    private int size;

    Output(int reserved, int capacity) {
        bytes = new byte[reserved + capacity];
        size = reserved;
    }

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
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
