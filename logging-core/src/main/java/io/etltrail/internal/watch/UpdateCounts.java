package io.etltrail.internal.watch;

import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Negative codes that replace the update count of a set of parameters when there is no real count. */
final class UpdateCounts {

    /** It changed rows, but the driver's count is not their number. */
    static final long SOME = -1;

    /** It ran without an error. */
    static final long NO_COUNT = Statement.SUCCESS_NO_INFO;

    /** It changed nothing, and it caused the error. */
    static final long FAILED = Statement.EXECUTE_FAILED;

    /** It changed nothing, because of another set's error. */
    static final long SKIPPED = -4;

    /** It changed nothing, and it is not known whether it or another set caused the error. */
    static final long UNDONE = -5;

    /** It may or may not have changed rows. */
    static final long UNKNOWN = -6;

    private UpdateCounts() {}

    /** Normalizes the count of a successful call: any negative value becomes {@link #NO_COUNT}. */
    static long of(long given) {
        return given < 0 ? NO_COUNT : given;
    }

    static long[] all(int sets, long count) {
        long[] counts = new long[sets];
        Arrays.fill(counts, count);
        return counts;
    }

    static boolean changedNothing(long[] counts) {
        for (long count : counts) {
            if (!changedNothing(count)) {
                return false;
            }
        }
        return true;
    }

    static boolean changedNothing(long count) {
        return count == FAILED || count == SKIPPED || count == UNDONE;
    }

    /**
     * Corrects the counts of a batch in which one set's error rolled back the transaction, including the earlier sets.
     */
    static long[] afterRollback(long[] counts) {
        int[] failed = IntStream.range(0, counts.length)
                .filter(set -> counts[set] == FAILED)
                .toArray();
        if (failed.length != 1) {
            return all(counts.length, UNKNOWN);
        }
        long[] left = counts.clone();
        Arrays.fill(left, 0, failed[0], SKIPPED);
        return left;
    }

    static long[] replace(long[] counts, long from, long to) {
        return Arrays.stream(counts).map(count -> count == from ? to : count).toArray();
    }
}
