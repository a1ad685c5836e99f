package io.etltrail.query;

import io.etltrail.Counts;
import io.etltrail.Status;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's runs that started in one span of time, taken together.
 *
 * @param until the first start that is too late
 * @param runs how many have each status
 * @param longestMs the longest duration of those that have ended, or null
 * @param counts their sums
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
