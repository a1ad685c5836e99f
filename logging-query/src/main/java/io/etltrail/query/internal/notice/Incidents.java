package io.etltrail.query.internal.notice;

import io.etltrail.Breach;
import io.etltrail.Counts;
import io.etltrail.Notice;
import io.etltrail.Notice.Kind;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.query.JobHealth;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.State;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the notices. Each id is derived from the notice's subject, so that every process computes the same id. */
final class Incidents {
    private static final int CAUSE_LIMIT = 1_000;
    private static final String LOG_LOST =
            "A part of its log has not arrived or was lost, so its counts may be too low.";

    private Incidents() {}

    static Optional<Notice> ofRun(Queries queries, RunInfo run, Instant at) {
        Progress progress = run.progress();
        return ofRun(run.job(), run.runId(), run.status(), progress.error(), run.logComplete(), progress.counts(), at)
                .map(notice -> withBreaches(notice, queries.checks().breaches(run)));
    }

    static Optional<Notice> ofOwnRun(RunEntry run, Counts totals) {
        State state = run.state();
        return ofRun(
                        run.source().jobName(),
                        run.source().runId().toString(),
                        state.status(),
                        state.error(),
                        run.logComplete(),
                        totals,
                        Objects.requireNonNullElse(state.endedAt(), state.startedAt()))
                .map(notice -> withBreaches(notice, state.breaches()));
    }

    /**
     * Adds the run's breaches to a notice of failure. If the run's error is itself a breach, the kind becomes BREACHED.
     * The id does not change.
     */
    private static Notice withBreaches(Notice notice, List<Breach> breaches) {
        if (notice.kind() != Kind.FAILED) {
            return notice;
        }
        List<String> others = breaches.stream()
                .map(breach -> Text.firstLine(breach.message()))
                .filter(message -> !notice.cause().contains(Text.start(message, CAUSE_LIMIT / 2)))
                .toList();
        String cause =
                others.isEmpty() ? notice.cause() : Text.sentence(notice.cause()) + " " + String.join(" ", others);
        Kind kind = others.size() < breaches.size() ? Kind.BREACHED : Kind.FAILED;
        return copy(notice, notice.id(), kind, Text.fit(cause, 2 * CAUSE_LIMIT), null);
    }

    private static Optional<Notice> ofRun(
            String job,
            String runId,
            Status status,
            @Nullable String error,
            boolean logComplete,
            Counts counts,
            Instant at) {
        Kind kind = switch (status) {
            case FAILED, COMPLETED_WITH_ERRORS -> Kind.FAILED;
            case UNRESPONSIVE, ABANDONED -> Kind.DIED;
            case SUCCEEDED, STOPPED -> logComplete ? null : Kind.LOG_INCOMPLETE;
            case RUNNING -> null;
        };
        if (kind == null) {
            return Optional.empty();
        }
        String cause = status == Status.UNRESPONSIVE
                ? "Its process has stopped sending heartbeats."
                : error == null ? "It ended as " + status + "." : Text.fit(Text.firstLine(error), CAUSE_LIMIT);
        return Optional.of(new Notice(
                id(kind + " " + runId),
                kind,
                job,
                runId,
                at,
                logComplete ? cause : Text.sentence(cause) + " " + LOG_LOST,
                counts,
                null,
                List.of()));
    }

    /** For a run whose heartbeat came back after its first notice, and has stopped again. */
    static Notice diedAgain(Notice first) {
        return copy(first, id(first.id() + " " + first.at().toEpochMilli()), first.kind(), first.cause(), null);
    }

    static Optional<Notice> stuck(JobHealth job) {
        return job.problemOf(JobHealth.State.STUCK).map(problem -> {
            RunInfo run = Objects.requireNonNull(problem.run());
            Instant start = Objects.requireNonNull(run.progress().startedAt());
            Instant at = start.plusMillis(run.progress().msSoFarOrZero());
            return ofJob(Kind.STUCK, run.runId(), job, run, at, problem.text(), List.of());
        });
    }

    static Optional<Notice> late(JobHealth job) {
        return job.problemOf(JobHealth.State.OVERDUE).map(problem -> {
            Instant due = Objects.requireNonNull(job.deadline());
            return ofJob(Kind.LATE, due + " " + job.job(), job, problem.run(), due, problem.text(), List.of());
        });
    }

    static Notice recovered(JobHealth job, List<Outbox.Open> ended, Instant now) {
        RunInfo run = job.run();
        String before = ended.stream()
                .map(incident -> incident.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '))
                .distinct()
                .collect(Collectors.joining(", "));
        String cause = "The earlier trouble is over (" + before + ")."
                + (run == null ? "" : " Its latest run is " + run.status() + ".");
        List<String> ids = ended.stream().map(Outbox.Open::id).toList();
        return ofJob(Kind.RECOVERED, ids.get(0), job, run, now, cause, ids);
    }

    private static Notice ofJob(
            Kind kind,
            String subject,
            JobHealth job,
            @Nullable RunInfo run,
            Instant at,
            String cause,
            List<String> resolves) {
        return new Notice(
                id(kind + " " + subject),
                kind,
                job.job(),
                run == null ? null : run.runId(),
                at,
                cause,
                run == null ? Counts.UNKNOWN : run.progress().counts(),
                null,
                resolves);
    }

    /** Adds the link to the dashboard. The job's name is encoded so that no chat tool reads any of it as markup. */
    static Notice withLink(Notice notice, @Nullable String dashboardUrl) {
        String page = notice.runId() != null
                ? "run?id=" + notice.runId()
                : "job?name="
                        + URLEncoder.encode(notice.job(), StandardCharsets.UTF_8)
                                .replace("*", "%2A")
                                .replace("_", "%5F");
        return copy(
                notice, notice.id(), notice.kind(), notice.cause(), dashboardUrl == null ? null : dashboardUrl + page);
    }

    private static Notice copy(Notice notice, String id, Kind kind, String cause, @Nullable String link) {
        return new Notice(
                id, kind, notice.job(), notice.runId(), notice.at(), cause, notice.counts(), link, notice.resolves());
    }

    static String id(String subject) {
        return UUID.nameUUIDFromBytes(subject.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
