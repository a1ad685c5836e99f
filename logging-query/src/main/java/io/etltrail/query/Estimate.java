package io.etltrail.query;

import org.jspecify.annotations.Nullable;

/**
 * An estimate of how long a running job will still take, with the figures that it is based on.
 *
 * @param msLeft null if the run has already taken longer than the usual run, so that there is no estimate
 * @param step the running step that the estimate is based on; null if it is based on the usual run's total duration
 */
public record Estimate(
        @Nullable Long msLeft, UsualRun usual, @Nullable StepBasis step) {

    /**
     * A running step beside the same step in the usual run. Both row counts include those of nested steps.
     *
     * @param byRate true if the time left is extrapolated from the step's rate so far; false if it is the rest of the
     *     step's usual duration
     */
    public record StepBasis(String name, long rows, long ms, long usualRows, long usualMs, boolean byRate) {}
}
