package io.etltrail.micrometer.internal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.query.JobHealth;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.RunInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Computes the gauges of every job from the store. Both a job's own process and {@code etltrail serve} use it. */
public final class StoreGauges {
    private final Gauges gauges;
    private final OwnRuns own;
    private Set<String> jobs = Set.of();

    public StoreGauges(Gauges gauges, OwnRuns own) {
        this.gauges = gauges;
        this.own = own;
    }

    /** It waits for the store, and throws if that cannot be read. */
    public void refresh(LogReader log) {
        List<JobHealth> all = log.healthOfAll(null);
        all.forEach(health -> add(log, health));
        Set<String> known = all.stream().map(JobHealth::job).collect(Collectors.toSet());
        jobs.stream().filter(job -> !known.contains(job) && own.open(job) == 0).forEach(gauges::removeJob);
        jobs = known;
        log.watermarks().forEach(mark -> gauges.watermark(mark.name(), mark.value(), mark.changedAt()));
    }

    private void add(LogReader log, JobHealth health) {
        String job = health.job();
        long elsewhere =
                health.running().stream().filter(run -> !own.has(run.runId())).count();
        gauges.active(job, () -> (double) (own.open(job) + elsewhere));
        Duration interval = health.interval();
        gauges.secondsOfJob(job, "etl.run.expected.interval", interval == null ? null : interval.toMillis());
        Instant deadline = health.deadline();
        gauges.secondsOfJob(job, "etl.run.deadline", deadline == null ? null : deadline.toEpochMilli());
        MeasuredRun last = lastEnded(log, health).orElse(null);
        Counts counts =
                last == null ? Counts.UNKNOWN : without(last.run().progress().counts(), log.children(last.run()));
        own.unlessAheadOf(health, () -> {
            flag(
                    job,
                    "etl.run.unresponsive",
                    health.failures().stream().anyMatch(run -> run.status() == Status.UNRESPONSIVE));
            flag(job, "etl.run.late", health.problemOf(JobHealth.State.OVERDUE).isPresent());
            flag(job, "etl.run.stuck", health.problemOf(JobHealth.State.STUCK).isPresent());
            if (health.lastSuccess() != null) {
                gauges.lastSuccess(job, health.lastSuccess());
            }
            if (last != null) {
                gauges.lastRun(job, last.run().status(), last.run().progress().elapsedMs(), counts);
                flag(job, "etl.run.last.log.incomplete", !last.run().logComplete());
                gauges.secondsOfJob(job, "etl.run.usual.duration", last.usualMs());
            }
        });
    }

    private void flag(String job, String name, boolean isSet) {
        gauges.ofJob(job, name, null, isSet ? 1 : 0);
    }

    /** A failure that no success has cleared counts as the last, so that the alert agrees with {@code check}. */
    private static Optional<MeasuredRun> lastEnded(LogReader log, JobHealth health) {
        return health.failures().stream()
                .filter(run -> run.status().hasEnded())
                .findFirst()
                .map(log::measure)
                .or(() -> health.recent().stream()
                        .filter(each -> each.run().status().hasEnded())
                        .findFirst());
    }

    /** Subtracts the counts of child runs, which count under their own job. */
    public static Counts without(Counts counts, List<RunInfo> children) {
        Counts rest = Counts.UNKNOWN;
        for (Count count : Count.values()) {
            long theirs = children.stream()
                    .mapToLong(child -> child.progress().counts().orZero(count))
                    .sum();
            rest = rest.plus(count, Math.max(0, counts.orZero(count) - theirs));
        }
        return rest;
    }
}
