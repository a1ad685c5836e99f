package io.etltrail.internal.journal;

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

/** Reads what {@link Output} wrote. Bytes that make no sense cause a runtime exception, never a large allocation. */
final class Input {

    private static final int ID_BYTES = 2 * Long.BYTES;

    private final byte[] bytes;
    private final int end;
    private int next;

    Input(ByteBuffer buffer) {
        bytes = buffer.array();
        next = buffer.arrayOffset() + buffer.position();
        end = next + buffer.remaining();
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = bytes[Objects.checkIndex(next++, end)];
            value |= (long) (part & 0x7F) << shift;
            if (part >= 0) {
                return value;
            }
        }
    }

    long difference() {
        long zigzag = number();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** A length or a number of elements, each of which takes a byte at least. */
    int size() {
        return (int) Objects.checkIndex(number(), end - next + 2L);
    }

    boolean flag() {
        return bytes[Objects.checkIndex(next++, end)] != 0;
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
        ByteBuffer id = ByteBuffer.wrap(bytes, Objects.checkFromIndexSize(next, ID_BYTES, end), ID_BYTES);
        next += ID_BYTES;
        return new UUID(id.getLong(), id.getLong());
    }

    byte @Nullable [] data() {
        int size = size();
        if (size == 0) {
            return null;
        }
        next += size - 1;
        return Arrays.copyOfRange(bytes, next - (size - 1), next);
    }

    @Nullable
    String optionalText() {
        int size = size();
        if (size == 0) {
            return null;
        }
        next += size - 1;
        return new String(bytes, next - (size - 1), size - 1, StandardCharsets.UTF_8);
    }

    String text() {
        return Objects.requireNonNull(optionalText());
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
