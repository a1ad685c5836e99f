package io.etltrail.query;

import org.jspecify.annotations.Nullable;

/**
 * A step, as in the view {@code etl_steps}.
 *
 * @param depth how many steps enclose it; 0 for a top-level step
 * @param partitionOf for a partition, the name of its worker step
 */
public record StepInfo(
        String stepId,
        int detailId,
        @Nullable String parentStepId,
        int depth,
        String name,
        @Nullable String partitionOf,
        Progress progress) {}
