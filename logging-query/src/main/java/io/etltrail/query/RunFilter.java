package io.etltrail.query;

import io.etltrail.Status;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to list. Start from {@link #all} or {@link #ofJob}.
 *
 * @param job null for every job
 * @param statuses empty for all
 * @param since the earliest start time, inclusive; null for no limit
 * @param until the latest start time, exclusive; null for no limit
 * @param parameter a job parameter that the run must have, or null
 * @param topLevelOnly whether to leave out the runs that a step of another run launched
 */
public record RunFilter(
        @Nullable String job,
        Set<Status> statuses,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable Parameter parameter,
        boolean topLevelOnly) {

    /**
     * A job parameter to search for. Its whole value must match the logged value exactly.
     *
     * @param name null for any parameter
     */
    public record Parameter(@Nullable String name, String value) {

        public boolean isOf(RunInfo run) {
            return name == null
                    ? run.parameters().containsValue(value)
                    : value.equals(run.parameters().get(name));
        }
    }

    public static RunFilter all() {
        return ofJob(null);
    }

    public static RunFilter ofJob(@Nullable String job) {
        return new RunFilter(job, Set.of(), null, null, null, false);
    }

    public RunFilter withStatus(Status... any) {
        return new RunFilter(job, Set.copyOf(List.of(any)), since, until, parameter, topLevelOnly);
    }

    public RunFilter startedBetween(@Nullable Instant from, @Nullable Instant before) {
        return new RunFilter(job, statuses, from, before, parameter, topLevelOnly);
    }

    /**
     * Selects the runs with this parameter value. If the name is null, any parameter may have the value. Parameters are
     * not indexed, so also narrow the filter by job or time.
     */
    public RunFilter withParameter(@Nullable String name, String value) {
        return new RunFilter(job, statuses, since, until, new Parameter(name, value), topLevelOnly);
    }

    public RunFilter topLevel() {
        return new RunFilter(job, statuses, since, until, parameter, true);
    }
}
