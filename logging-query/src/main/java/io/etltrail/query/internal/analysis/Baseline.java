package io.etltrail.query.internal.analysis;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * The usual value of a measure and its spread: the median and the median absolute deviation. Unlike a mean, neither is
 * moved by a few outliers.
 */
record Baseline(long usual, long spread, int size) {

    /** How many earlier successes a run is measured against. */
    static final int RUNS = 20;

    private static final int FEWEST_RUNS = 5;

    /** About four standard deviations, if the values were normal. */
    private static final int SPREADS = 6;

    /** A steady job has almost no spread, so a value must also differ by this factor. */
    private static final double FACTOR = 1.5;

    static Optional<Baseline> of(List<Long> values) {
        if (values.isEmpty()) {
            return Optional.empty();
        }
        long median = median(values.stream().mapToLong(value -> value));
        long spread = median(values.stream().mapToLong(value -> Math.abs(value - median)));
        return Optional.of(new Baseline(median, spread, values.size()));
    }

    /** Differences below {@code floor} are too small to matter, and never count. */
    boolean isFarAbove(long value, long floor) {
        return isFar(value, floor) && value > usual * FACTOR;
    }

    boolean isFarBelow(long value, long floor) {
        return isFar(value, floor) && value < usual / FACTOR;
    }

    private boolean isFar(long value, long floor) {
        return size >= FEWEST_RUNS && Math.abs(value - usual) >= Math.max(floor, SPREADS * spread);
    }

    private static long median(LongStream values) {
        long[] sorted = values.sorted().toArray();
        long lower = sorted[(sorted.length - 1) / 2];
        return lower + (sorted[sorted.length / 2] - lower) / 2;
    }
}
