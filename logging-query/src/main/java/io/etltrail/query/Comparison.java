package io.etltrail.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of two runs, step by step. Steps are paired by their name and their place in the step tree. A step that
 * ran several times is paired in the order of its executions.
 *
 * @param changeMs how much longer the second run took
 * @param betweenStepsMs the part of that change in which no step was running
 * @param explanation the step that explains most of the change; null if none does
 */
public record Comparison(
        RunInfo first,
        RunInfo second,
        long changeMs,
        long betweenStepsMs,
        List<StepPair> steps,
        @Nullable StepPair explanation) {

    /**
     * A step in both runs. If only one run has the step, the other side is null.
     *
     * @param fullName its name, prefixed with the names of its enclosing steps if another step has the same name
     * @param timeSpent where the slower of the two spent its additional time
     */
    public record StepPair(
            String name,
            String fullName,
            int depth,
            @Nullable Progress first,
            @Nullable Progress second,
            long changeMs,
            TimeSpent timeSpent) {}
}
