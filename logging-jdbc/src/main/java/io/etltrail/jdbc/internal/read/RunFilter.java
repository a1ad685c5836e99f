package io.etltrail.jdbc.internal.read;

import io.etltrail.Status;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to list.
 *
 * @param statuses empty for all
 * @param since the earliest start
 * @param until the first start that is too late
 */
public record RunFilter(
        @Nullable String job,
        Set<Status> statuses,
        @Nullable Instant since,
        @Nullable Instant until,
        boolean topLevelOnly) {

    public static RunFilter ofJob(@Nullable String job) {
        return new RunFilter(job, Set.of(), null, null, false);
    }

    public static RunFilter ofSuccesses(String job) {
        return new RunFilter(job, Set.of(Status.SUCCEEDED), null, null, false);
    }
}
