package io.etltrail.query.internal.notice;

import io.etltrail.Notice;
import io.etltrail.internal.Jvm;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.RunInfo;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the few runs, across all jobs, that may need a notice. Each search uses an index. */
final class RunSearch {
    /** Runs of plain SQL are indexed only by their id, so they are searched only among this many of the latest runs. */
    static final int PLAIN_SQL_LOOK_BACK = 1_000;

    private static final String TOLD = "OnNotice";

    /** A run with its current status. The time is its end, or for a dead run its last sign of life. */
    record Candidate(int masterId, String status, Instant at) {}

    private final Session session;

    RunSearch(Session session) {
        this.session = session;
    }

    /**
     * Returns the runs that have failed, have died or may have an incomplete log, oldest first. A run that the exit
     * hook has marked as abandoned may still end normally, so it counts only once its process is gone.
     *
     * @param watched when the receiver's first watcher started. Nothing that happened earlier is returned.
     * @param recent older incidents are left out too, except a death that was first noticed after this time. The next
     *     start of a weekly job notices one that is a week old.
     * @param endingJournal the journal of this process if that is about to halt, or else null
     */
    List<Candidate> troubledSince(Instant watched, Instant recent, @Nullable UUID endingJournal) {
        Instant since = recent.isAfter(watched) ? recent : watched;
        String ended = "SELECT r.master_id, r.status, r.ended_at FROM ${s}etl_run_log r WHERE r.ended_at >= ? AND ";
        List<Candidate> found = new ArrayList<>(session.list(
                ended + "r.status IN ('FAILED', 'COMPLETED_WITH_ERRORS')"
                        + " UNION ALL " + ended + "r.status IN ('SUCCEEDED', 'STOPPED')"
                        + " AND (r.has_gap <> 0 OR r.has_refused <> 0 OR r.journal_id IS NULL"
                        + " OR r.master_id IN (SELECT t.master_id FROM ${s}etl_step_log t WHERE t.ended_at IS NULL))",
                RunSearch::ended,
                since,
                since));
        // A run has no journal id if its workers' entries arrived before its own start.
        session.each(
                "SELECT r.master_id, r.status, r.started_at, r.ended_at, r.abandoned_at, c.heard_at, c.dead_at"
                        + " FROM ${s}etl_run_log r"
                        + " LEFT JOIN ${heartbeatOf:r}"
                        + " WHERE r.status IN ('RUNNING', 'ABANDONED') AND r.journal_id IS NOT NULL"
                        + " AND ${liveStatus:r} <> 'RUNNING' AND (c.heard_at >= ? OR r.ended_at >= ? OR r.started_at >= ?"
                        + " OR c.dead_at >= ?)"
                        + " AND (c.alive_until IS NULL OR c.alive_until < ${utcNow} OR c.dead_at IS NOT NULL"
                        + " OR r.abandoned_at IS NOT NULL OR r.journal_id = ?)",
                row -> {
                    Candidate run = dead(row);
                    boolean isJustFound =
                            Stream.ofNullable(row.optionalTime("dead_at")).anyMatch(since::isBefore);
                    if (!run.at().isBefore(isJustFound ? watched : since)) {
                        found.add(run);
                    }
                },
                since,
                since,
                since,
                since,
                Objects.toString(endingJournal, ""));
        found.addAll(ofPlainSql("FAILED", "COALESCE(v.ended_at, v.started_at) >= ?", since, RunSearch::ended));
        found.sort(Comparator.comparing(Candidate::at).thenComparingInt(Candidate::masterId));
        return found;
    }

    /** The jobs with a live run that started before that time. */
    Set<String> jobsRunningSince(Instant start) {
        Set<String> jobs = new TreeSet<>(session.list(
                "SELECT r.job_name FROM ${s}etl_run_log r"
                        + " JOIN ${heartbeatOf:r}"
                        + " WHERE r.status = 'RUNNING' AND r.started_at < ? AND ${liveStatus:r} = 'RUNNING'",
                row -> row.text("job_name"),
                start));
        jobs.addAll(ofPlainSql("RUNNING", "v.started_at < ?", start, row -> row.text("job_name")));
        return jobs;
    }

    private <T> List<T> ofPlainSql(String status, String condition, Instant time, Function<ResultRow, T> mapper) {
        long highest = session.number("SELECT MAX(process_log_master_id) FROM ${s}ProcessLogMaster")
                .orElse(0L);
        return session.list(
                "SELECT v.master_id, v.job_name, v.status, COALESCE(v.ended_at, v.started_at) AS ended_at"
                        + " FROM ${s}etl_runs v WHERE v.master_id > ? AND v.status = '" + status + "' AND " + condition
                        + " AND NOT EXISTS (SELECT 1 FROM ${s}etl_run_log l WHERE l.master_id = v.master_id)",
                mapper,
                highest - PLAIN_SQL_LOOK_BACK,
                time);
    }

    private static Candidate ended(ResultRow row) {
        return new Candidate(row.integer("master_id"), row.text("status"), row.time("ended_at"));
    }

    /**
     * Takes the latest sign of life. The journal ends a dead run at its last entry, which may be long before its last
     * heartbeat.
     */
    private static Candidate dead(ResultRow row) {
        Instant at = Stream.of(row.time("started_at"), row.optionalTime("heard_at"), row.optionalTime("ended_at"))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Instant abandoned = row.optionalTime("abandoned_at");
        return new Candidate(
                row.integer("master_id"),
                row.text("status"),
                abandoned != null && abandoned.isBefore(at) ? abandoned : at);
    }

    /**
     * The event that a process journals after it has sent a notice about its own run while the store was unreachable.
     */
    static EventEntry toldEvent(Source run, Notice notice, String receiverId, Instant now) {
        return new EventEntry(
                run,
                Set.of("store"),
                TOLD,
                now,
                now,
                0,
                Jvm.COMPUTER,
                null,
                run.name(),
                run.jobId(),
                run.runId(),
                toldMessage(notice, receiverId),
                null);
    }

    boolean wasToldDirectly(RunInfo run, Notice notice, String receiverId) {
        return session.list(
                        "SELECT message FROM ${s}etl_event_log WHERE master_id = ? AND event = ?",
                        row -> String.valueOf(row.optionalText("message")),
                        run.masterId(),
                        TOLD)
                .contains(toldMessage(notice, receiverId));
    }

    private static String toldMessage(Notice notice, String receiverId) {
        return "Notice " + notice.id() + " was sent to receiver " + receiverId + " without the store.";
    }
}
