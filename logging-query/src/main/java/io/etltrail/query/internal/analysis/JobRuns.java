package io.etltrail.query.internal.analysis;

import io.etltrail.Status;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.store.RunQueries;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that decide a job's health. Runs may overlap, so the latest run alone is not enough: a failure counts until
 * a successful run starts after its end.
 *
 * @param recent newest first
 * @param running newest first
 * @param failures the failed or dead runs that still count, starting with the one that ended last
 */
record JobRuns(
        List<RunInfo> recent,
        List<RunInfo> running,
        List<Ended> failures,
        @Nullable Instant lastSuccess) {
    private static final int RECENT = 30;
    private static final List<Status> WITH_AN_END =
            List.of(Status.SUCCEEDED, Status.FAILED, Status.COMPLETED_WITH_ERRORS, Status.ABANDONED);
    private static final Set<Status> FAILURES =
            Set.of(Status.FAILED, Status.ABANDONED, Status.COMPLETED_WITH_ERRORS, Status.UNRESPONSIVE);

    /** A run with its end, which for a dead one is its last heartbeat. */
    record Ended(RunInfo run, Instant at) {
        /** Times are whole milliseconds, so the master id breaks the tie if one run starts as the other ends. */
        boolean isBefore(RunInfo other) {
            int order = at.compareTo(start(other));
            return order < 0 || (order == 0 && run.masterId() < other.masterId());
        }
    }

    static Optional<JobRuns> find(RunQueries runs, String job) {
        List<RunInfo> recent = runs.newest(RunFilter.ofJob(job), RECENT);
        if (recent.isEmpty()) {
            return runs.hasSchedule(job)
                    ? Optional.of(new JobRuns(List.of(), List.of(), List.of(), null))
                    : Optional.empty();
        }
        Optional<RunInfo> success = recent.stream()
                .filter(run -> run.status() == Status.SUCCEEDED)
                .findFirst()
                .or(() -> runs.newest(RunFilter.ofJob(job).withStatus(Status.SUCCEEDED), 1).stream()
                        .findFirst());

        Map<Integer, RunInfo> known = new HashMap<>();
        Stream.concat(recent.stream(), success.stream()).forEach(run -> known.put(run.masterId(), run));
        Map<Integer, Instant> lastHeard = new HashMap<>();
        Instant successStart = success.map(JobRuns::start).orElse(Instant.MIN);
        runs.unfinished(job).stream()
                .filter(run -> run.isAlive() || !run.lastHeard().isBefore(successStart))
                .forEach(run -> lastHeard.put(run.masterId(), run.lastHeard()));
        if (recent.size() == RECENT) {
            runs.byMasterIds(Stream.concat(lastHeard.keySet().stream(), runs.lastEnded(job, WITH_AN_END).stream())
                            .filter(id -> !known.containsKey(id))
                            .toList())
                    .forEach(run -> known.put(run.masterId(), run));
        }

        List<Ended> all = known.values().stream()
                .map(run -> new Ended(run, end(run, lastHeard.get(run.masterId()))))
                .sorted(Comparator.comparing(Ended::at)
                        .thenComparingInt(each -> each.run().masterId())
                        .reversed())
                .toList();
        Predicate<Ended> stands = each -> success.isEmpty() || !each.isBefore(success.get());
        return Optional.of(new JobRuns(
                recent,
                // Runs of plain SQL have no heartbeat, and old ones often never got an end. They count as running only
                // if no success has started since.
                all.stream()
                        .filter(each -> each.run().status() == Status.RUNNING)
                        .filter(each -> !RunQueries.isOfPlainSql(each.run()) || stands.test(each))
                        .map(Ended::run)
                        .sorted(Comparator.comparing(JobRuns::start).reversed())
                        .toList(),
                all.stream()
                        .filter(each -> FAILURES.contains(each.run().status()) && stands.test(each))
                        .toList(),
                all.stream()
                        .filter(each -> each.run().status() == Status.SUCCEEDED)
                        .map(Ended::at)
                        .findFirst()
                        .orElse(null)));
    }

    static Instant start(RunInfo run) {
        return Objects.requireNonNullElse(run.progress().startedAt(), Instant.EPOCH);
    }

    private static Instant end(RunInfo run, @Nullable Instant lastHeard) {
        return Stream.of(start(run), run.progress().endedAt(), lastHeard)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
