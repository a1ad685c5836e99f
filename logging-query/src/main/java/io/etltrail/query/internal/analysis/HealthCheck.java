package io.etltrail.query.internal.analysis;

import io.etltrail.Status;
import io.etltrail.internal.store.JobSchedule;
import io.etltrail.jdbc.internal.sql.Deadlines;
import io.etltrail.jdbc.internal.sql.DeclaredJob;
import io.etltrail.query.JobHealth;
import io.etltrail.query.JobHealth.Problem;
import io.etltrail.query.JobHealth.State;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.query.internal.store.RunQueries;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the health of jobs. */
public final class HealthCheck {
    /** Beyond twice its usual time, a run gets this much longer before it counts as stuck. */
    public static final long STUCK_AFTER_MS = 60_000;

    private static final DateTimeFormatter DEADLINE =
            DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss", Locale.ENGLISH);

    /** The time by which a success is due, and the message for when it has passed. */
    private record Limit(Instant at, String whenPassed) {}

    private final RunQueries runs;
    private final Instant now;
    private final @Nullable Duration maxAge;

    /** A maximum age, if given, overrides the jobs' own intervals and deadlines. */
    public HealthCheck(Queries queries, @Nullable Duration maxAge) {
        runs = queries.runs();
        now = queries.now();
        this.maxAge = maxAge;
    }

    public List<JobHealth> ofAll() {
        return runs.jobs().stream()
                .flatMap(job -> find(job).stream())
                .sorted(Comparator.comparing(JobHealth::state))
                .toList();
    }

    public JobHealth of(String job) {
        runs.requireJob(job);
        return find(job).orElseThrow(() -> new NotFoundException("The job '" + job + "' has just been purged."));
    }

    /** Empty for a job that the store does not know. */
    public Optional<JobHealth> find(String name) {
        return JobRuns.find(runs, name).map(job -> {
            RunInfo latest = job.recent().isEmpty() ? null : job.recent().get(0);
            DeclaredJob declared = runs.declared().get(name);
            Duration interval = declared != null ? declared.schedule().interval() : intervalOf(latest);
            Optional<Limit> limit = Stream.of(byAge(job, declared, interval), byDeadline(job, declared))
                    .flatMap(Optional::stream)
                    .min(Comparator.comparing(Limit::at));
            Optional<Problem> overdue = limit.filter(each -> now.isAfter(each.at()))
                    .map(each -> new Problem(State.OVERDUE, latest, each.whenPassed()));
            List<Problem> problems = Stream.of(failure(job), stuck(job), overdue)
                    .flatMap(Optional::stream)
                    .sorted(Comparator.comparing(Problem::state))
                    .toList();
            return new JobHealth(
                    name,
                    problems,
                    job.failures().stream().map(JobRuns.Ended::run).toList(),
                    job.running(),
                    RunMeasures.of(runs, job.recent()),
                    job.lastSuccess(),
                    interval,
                    declared == null ? null : declared.schedule().due(),
                    limit.map(Limit::at).orElse(null));
        });
    }

    private static Optional<Problem> failure(JobRuns job) {
        if (job.failures().isEmpty()) {
            return Optional.empty();
        }
        JobRuns.Ended failure = job.failures().get(0);
        RunInfo failed = failure.run();
        boolean isDead = failed.status() == Status.UNRESPONSIVE;
        String reason = isDead
                ? "Its process has stopped sending heartbeats."
                : Objects.requireNonNullElse(failed.progress().rootCause(), "It ended as " + failed.status() + ".");
        return job.running().stream()
                .filter(failure::isBefore)
                .findFirst()
                .map(retry -> new Problem(
                        State.RETRYING,
                        retry,
                        "It is running again after run " + failed.masterId() + (isDead ? " died. " : " failed: ")
                                + reason))
                .or(() -> Optional.of(new Problem(isDead ? State.UNRESPONSIVE : State.FAILED, failed, reason)));
    }

    /** Only the oldest run is measured, since it has run longest. */
    private Optional<Problem> stuck(JobRuns job) {
        if (job.running().isEmpty()) {
            return Optional.empty();
        }
        RunInfo oldest = job.running().get(job.running().size() - 1);
        long ms = oldest.progress().msSoFarOrZero();
        if (ms <= STUCK_AFTER_MS) {
            return Optional.empty();
        }
        MeasuredRun measured = RunMeasures.of(runs, List.of(oldest)).get(0);
        Long usual = measured.usualMs();
        if (usual == null
                || ms <= 2 * usual + STUCK_AFTER_MS
                || !measured.unusual().contains(MeasuredRun.Unusual.SLOW)) {
            return Optional.empty();
        }
        return Optional.of(new Problem(
                State.STUCK,
                oldest,
                "It has been running for " + Display.duration(ms) + ", and usually takes " + Display.duration(usual)
                        + "."));
    }

    private Optional<Limit> byAge(JobRuns job, @Nullable DeclaredJob declared, @Nullable Duration interval) {
        // Allow a tenth more. Runs vary in length, so even on a strict schedule half of them end more than one interval
        // after the previous one.
        Duration allowed = maxAge != null || interval == null ? maxAge : interval.plus(interval.dividedBy(10));
        if (allowed == null) {
            return Optional.empty();
        }
        Instant since = job.lastSuccess();
        if (since == null) {
            boolean countsFromDeclaration = maxAge == null || job.recent().isEmpty();
            since = declared != null && countsFromDeclaration ? declared.declaredAt() : firstStartIfRunning(job);
        }
        String expected = maxAge == null && interval != null
                ? " It is expected every " + Display.span(interval) + "."
                : " The limit is " + Display.span(allowed) + ".";
        return Optional.of(new Limit(since.plus(allowed), lastSuccess(job, allowed) + expected));
    }

    private Optional<Limit> byDeadline(JobRuns job, @Nullable DeclaredJob declared) {
        Deadlines deadlines = declared == null || maxAge != null ? null : declared.deadlines();
        if (declared == null || deadlines == null) {
            return Optional.empty();
        }
        Instant owed = NextDeadline.of(
                deadlines,
                declared.dueSince(),
                runs.newest(RunFilter.ofJob(declared.job()).withStatus(Status.SUCCEEDED), Baseline.RUNS));
        ZoneId zone = declared.schedule().zone();
        return Optional.of(new Limit(
                owed,
                "A success was due by " + DEADLINE.format(owed.atZone(zone)) + " in " + zone.getId() + ". "
                        + lastSuccess(job, null)));
    }

    private String lastSuccess(JobRuns job, @Nullable Duration allowed) {
        if (job.lastSuccess() == null) {
            return job.recent().isEmpty() ? "It has never run." : "It has never succeeded.";
        }
        String age = Display.span(Duration.between(job.lastSuccess(), now));
        return "Its last success was " + (allowed != null && age.equals(Display.span(allowed)) ? "over " : "") + age
                + " ago.";
    }

    /**
     * When to count from for a job that has never succeeded. It gets a grace period only while its very first runs are
     * still running.
     */
    private static Instant firstStartIfRunning(JobRuns job) {
        return job.running().size() == job.recent().size()
                ? JobRuns.start(job.recent().get(job.recent().size() - 1))
                : Instant.EPOCH;
    }

    /**
     * Reads the interval from the run's attributes, where schema 1 kept it. This is for a job that no process has
     * declared since the upgrade.
     */
    private static @Nullable Duration intervalOf(@Nullable RunInfo run) {
        String stored = run == null ? null : run.attributes().get(JobSchedule.INTERVAL);
        try {
            return stored == null ? null : Duration.parse(stored);
        } catch (DateTimeParseException notOurs) {
            return null; // It must not break the check of other jobs.
        }
    }
}
