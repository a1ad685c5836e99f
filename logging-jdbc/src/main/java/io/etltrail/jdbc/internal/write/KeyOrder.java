package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.RecordRow;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sorts rows roughly by key, so that inserting them fills an index page by page. It sorts longs that each pack five
 * chars of a key and the row's index, because comparing strings that are scattered in memory is several times slower.
 */
final class KeyOrder {
    private static final int CHARS = 5;

    private static final int INDEX_BITS = Long.SIZE - 1 - CHARS * Byte.SIZE;

    /** Up to this many rows with a common prefix are not sorted further, since they share an index page anyway. */
    private static final int FEW = 16;

    /** From this many rows, a radix sort is quicker than a comparison sort. */
    private static final int MANY = 2_000;

    private KeyOrder() {}

    /** The indexes of the rows, in the order of their keys. */
    static int[] of(List<RecordRow> rows) {
        int[] order = IntStream.range(0, rows.size()).toArray();
        if (order.length <= 1 << INDEX_BITS) {
            sort(rows, order, 0, order.length, 0);
        }
        return order;
    }

    /** Sorts a range of {@code order} in which all keys are equal before {@code offset}. */
    private static void sort(List<RecordRow> rows, int[] order, int from, int until, int offset) {
        long[] packed = new long[until - from];
        Arrays.setAll(packed, i -> charsAt(rows.get(order[from + i]), offset) << INDEX_BITS | order[from + i]);
        if (packed.length < MANY) {
            Arrays.sort(packed);
        } else {
            packed = radixSort(packed);
        }
        int alikeFrom = 0;
        for (int i = 0; i < packed.length; i++) {
            order[from + i] = (int) packed[i] & ((1 << INDEX_BITS) - 1);
            long chars = packed[i] >> INDEX_BITS;
            if (i + 1 == packed.length || packed[i + 1] >> INDEX_BITS != chars) {
                if (i + 1 - alikeFrom > FEW && chars != 0) {
                    sort(rows, order, from + alikeFrom, from + i + 1, offset + CHARS);
                }
                alikeFrom = i + 1;
            }
        }
    }

    /** One pass for each char, from the last. */
    private static long[] radixSort(long[] packed) {
        long[] from = packed;
        long[] to = new long[packed.length];
        for (int shift = INDEX_BITS; shift < INDEX_BITS + CHARS * Byte.SIZE; shift += Byte.SIZE) {
            int[] starts = new int[257];
            for (long number : from) {
                starts[(int) (number >> shift & 0xFF) + 1]++;
            }
            for (int i = 1; i < starts.length; i++) {
                starts[i] += starts[i - 1];
            }
            for (long number : from) {
                to[starts[(int) (number >> shift & 0xFF)]++] = number;
            }
            long[] spare = from;
            from = to;
            to = spare;
        }
        return from;
    }

    /**
     * Packs the low byte of five chars, which preserves the order within one alphabet. Chars past the key's end are 0.
     */
    private static long charsAt(RecordRow row, int offset) {
        String key = row.key();
        long chars = 0;
        for (int i = offset; i < offset + CHARS; i++) {
            chars = chars << 8 | (key != null && i < key.length() ? key.charAt(i) & 0xFF : 0);
        }
        return chars;
    }
}
