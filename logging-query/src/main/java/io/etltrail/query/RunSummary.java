package io.etltrail.query;

import io.etltrail.Counts;
import io.etltrail.Status;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a job's runs that started in one interval.
 *
 * @param until the end of the interval, exclusive
 * @param runs how many have each status
 * @param longestMs the longest duration of those that have ended, or null
 * @param counts the sums of their counts
 */
public record RunSummary(
        Instant since,
        Instant until,
        Map<Status, Long> runs,
        @Nullable Long longestMs,
        Counts counts) {

    /** As {@link Progress#rows}. */
    public @Nullable Long rows() {
        return Progress.rowsIn(counts);
    }
}
