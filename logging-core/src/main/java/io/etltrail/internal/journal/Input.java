package io.etltrail.internal.journal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Output} wrote. Bytes that make no sense cause a runtime exception, never a large allocation. */
final class Input {

    private final ByteBuffer bytes;

    Input(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    /** A length or a number of elements, each of which takes a byte at least. */
    int size() {
        return (int) Objects.checkIndex(number(), bytes.remaining() + 2L);
    }

    boolean flag() {
        return number() != 0;
    }

    <T> T constant(List<T> values) {
        return values.get((int) number());
    }

    Instant time() {
        return Instant.ofEpochMilli(number());
    }

    @Nullable
    UUID id() {
        return flag() ? new UUID(number(), number()) : null;
    }

    byte @Nullable [] data() {
        int size = size();
        if (size == 0) {
            return null;
        }
        byte[] data = new byte[size - 1];
        bytes.get(data);
        return data;
    }

    @Nullable
    String optionalText() {
        int size = size();
        if (size == 0) {
            return null;
        }
        int start = bytes.position();
        bytes.position(start + size - 1);
        return new String(bytes.array(), bytes.arrayOffset() + start, size - 1, StandardCharsets.UTF_8);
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
