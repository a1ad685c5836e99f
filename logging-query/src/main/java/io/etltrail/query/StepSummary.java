package io.etltrail.query;

import io.etltrail.Counts;
import io.etltrail.Status;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A summary of the steps of one run that have the same name. Partitions are grouped under the name of their worker
 * step.
 *
 * @param steps how many have each status
 * @param longestMs the longest duration of those that have ended, or null
 * @param counts the sums of their counts
 */
public record StepSummary(
        int masterId,
        String name,
        Map<Status, Long> steps,
        @Nullable Long longestMs,
        Counts counts) {}
