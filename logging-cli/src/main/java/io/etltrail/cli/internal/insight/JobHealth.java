package io.etltrail.cli.internal.insight;

import io.etltrail.Status;
import io.etltrail.jdbc.internal.read.Progress;
import io.etltrail.jdbc.internal.read.RunFilter;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands, as {@code check}, the dashboard and the alerts all judge it.
 *
 * @param recent newest first, and never empty
 * @param lastSuccess when its latest successful run ended
 */
public record JobHealth(
        List<MeasuredRun> recent,
        @Nullable Instant lastSuccess,
        @Nullable Duration interval,
        Verdict verdict) {

    private static final int RECENT = 30;
    private static final Set<Status> FAILURES = Set.of(Status.FAILED, Status.ABANDONED, Status.COMPLETED_WITH_ERRORS);

    /** The most urgent first. */
    public enum Verdict {
        FAILED,
        UNRESPONSIVE,
        OVERDUE,
        OK
    }

    /** Every job, those that need attention first. A maximum age overrules the jobs' own intervals. */
    public static List<JobHealth> all(Runs runs, @Nullable Duration maxAge) {
        return runs.jobs().stream()
                .flatMap(job -> find(runs, job, maxAge).stream())
                .sorted(Comparator.comparing(JobHealth::verdict))
                .toList();
    }

    public static JobHealth of(Runs runs, String job, @Nullable Duration maxAge) {
        runs.requireJob(job);
        return find(runs, job, maxAge).orElseThrow();
    }

    public MeasuredRun latest() {
        return recent.get(0);
    }

    public String job() {
        return latest().run().job();
    }

    public boolean isOk() {
        return verdict == Verdict.OK;
    }

    private static Optional<JobHealth> find(Runs runs, String job, @Nullable Duration maxAge) {
        List<RunInfo> recent = runs.page(RunFilter.ofJob(job), null, RECENT);
        if (recent.isEmpty()) {
            return Optional.empty();
        }
        Progress latest = recent.get(0).progress();
        Instant lastSuccess = recent.stream()
                .filter(run -> run.progress().status() == Status.SUCCEEDED)
                .findFirst()
                .or(() ->
                        runs.page(RunFilter.ofSuccesses(job), null, 1).stream().findFirst())
                .map(run -> run.progress().endedAt() != null
                        ? run.progress().endedAt()
                        : run.progress().startedAt())
                .orElse(null);
        Duration interval = intervalOf(recent.get(0));
        // Runs differ in length, so on a strict schedule half of them end later than one interval after the last.
        Duration allowed = maxAge != null || interval == null ? maxAge : interval.plus(interval.dividedBy(10));
        Instant since = lastSuccess != null ? lastSuccess : firstStartIfRunning(recent);
        boolean overdue =
                allowed != null && Duration.between(since, Instant.now()).compareTo(allowed) > 0;
        Verdict verdict = FAILURES.contains(latest.status())
                ? Verdict.FAILED
                : latest.status() == Status.UNRESPONSIVE
                        ? Verdict.UNRESPONSIVE
                        : overdue ? Verdict.OVERDUE : Verdict.OK;
        return Optional.of(new JobHealth(MeasuredRun.all(runs, recent), lastSuccess, interval, verdict));
    }

    /** A job that has never succeeded is given time only during its very first run. */
    private static Instant firstStartIfRunning(List<RunInfo> recent) {
        Progress first = recent.get(0).progress();
        return recent.size() == 1 && first.status() == Status.RUNNING
                ? Objects.requireNonNullElse(first.startedAt(), Instant.EPOCH)
                : Instant.EPOCH;
    }

    private static @Nullable Duration intervalOf(RunInfo run) {
        String stored = run.attributes().get("expected_interval");
        try {
            return stored == null ? null : Duration.parse(stored);
        } catch (DateTimeParseException notOurs) {
            return null; // One job's odd attribute must not hide how the others stand.
        }
    }
}
