package io.etltrail.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two runs, step by step. Steps are paired by their place in the tree and their name, and repeats in their order.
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
     * A step in both runs, or in one.
     *
     * @param fullName its name, after those of the steps around it where other steps have the same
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
