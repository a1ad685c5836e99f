package io.etltrail.query;

import org.jspecify.annotations.Nullable;

/**
 * How long a run that is under way will still take, and what that rests on.
 *
 * @param msLeft null if it has gone beyond what the usual run can tell
 * @param step the running step that it rests on; null if it rests on the whole duration of the usual run
 */
public record Estimate(
        @Nullable Long msLeft, UsualRun usual, @Nullable StepBasis step) {

    /**
     * A running step, and the same step in the usual run. Both include the rows of the steps in them.
     *
     * @param byRate whether the rest of its usual rows are expected at its rate so far, or else the rest of its usual time
     */
    public record StepBasis(String name, long rows, long ms, long usualRows, long usualMs, boolean byRate) {}
}
