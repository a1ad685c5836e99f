package io.etltrail.query;

import io.etltrail.Counts;
import io.etltrail.Status;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one run that have one name, taken together. Partitions go by the name of their worker step.
 *
 * @param steps how many have each status
 * @param longestMs the longest duration of those that have ended, or null
 * @param counts their sums
 */
public record StepSummary(
        int masterId,
        String name,
        Map<Status, Long> steps,
        @Nullable Long longestMs,
        Counts counts) {}
