package io.etltrail.jdbc.internal.read;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Names;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.EventEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Finds runs, with their steps and events. */
public final class Runs {

    private final Session session;

    public Runs(Session session) {
        this.session = session;
    }

    /** The newest first. */
    public List<RunInfo> list(RunFilter filter, int limit) {
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        List<Object> values = new ArrayList<>();
        if (filter.job() != null) {
            where.add("job_name = ?");
            values.add(filter.job());
        }
        if (!filter.statuses().isEmpty()) {
            where.add("status IN ("
                    + String.join(", ", Collections.nCopies(filter.statuses().size(), "?")) + ")");
            values.addAll(filter.statuses());
        }
        if (filter.since() != null) {
            where.add("started_at >= ?");
            values.add(filter.since());
        }
        if (filter.until() != null) {
            where.add("started_at < ?");
            values.add(filter.until());
        }
        if (filter.topLevelOnly()) {
            where.add("parent_run_id IS NULL");
        }
        List<RunInfo> runs = session.list(
                "SELECT * FROM ${s}etl_runs" + where
                        + " ORDER BY CASE WHEN started_at IS NULL THEN 1 ELSE 0 END, started_at DESC, master_id DESC ${first:"
                        + limit + "}",
                RunInfo::of,
                values.toArray());
        if (runs.isEmpty()) {
            requireJob(filter.job());
        }
        return runs;
    }

    public List<String> jobs() {
        return session.list(
                "SELECT DISTINCT job_name FROM ${s}etl_runs ORDER BY job_name", row -> row.text("job_name"));
    }

    /** A misspelt job must not look like one that never failed. */
    public void requireJob(@Nullable String job) {
        if (job != null) {
            List<String> jobs = jobs();
            if (!jobs.contains(job)) {
                throw new EtlTrailException("The log has no job '" + job + "'. " + Names.hint(job, jobs));
            }
        }
    }

    /**
     * The run that a person means by an id, the start of one, a master id, or {@code last}.
     *
     * @param job narrows {@code last}
     */
    public RunInfo resolve(String typed, @Nullable String job) {
        String reference = typed.strip().toLowerCase(Locale.ROOT).replaceAll("^[{#]|}$", "");
        if (reference.equals("last")) {
            // A child run starts after its parent, but it is the parent that somebody launched.
            return list(new RunFilter(job, Set.of(), null, null, job == null), 1).stream()
                    .findFirst()
                    .orElseThrow(
                            () -> new EtlTrailException("The log has no runs yet. Run a job, or 'etltrail replay'."));
        }
        List<RunInfo> found = List.of();
        // Until the year 2527, a run id starts with a zero and a master id does not.
        if (reference.matches("[1-9]\\d{0,9}")) {
            found = byMasterId(Long.parseLong(reference)).stream().toList();
        } else if (reference.matches("[0-9a-f-]{1,36}")) {
            found = byIdPrefix(reference);
        }
        if (found.size() > 1) {
            throw new EtlTrailException("More than one run starts with '" + typed + "'. Give more of its id.");
        }
        RunInfo run = found.stream()
                .findFirst()
                .orElseThrow(() -> new EtlTrailException("There is no run '" + typed
                        + "'. Give a run id, the start of one, a master id or 'last'; 'etltrail runs' lists them."));
        if (job != null && !job.equals(run.job())) {
            throw new EtlTrailException(
                    "The run '" + typed + "' is of the job '" + run.job() + "', not '" + job + "'.");
        }
        return run;
    }

    public Optional<RunInfo> byMasterId(long masterId) {
        return session.first("SELECT * FROM ${s}etl_runs WHERE master_id = ?", RunInfo::of, masterId);
    }

    private List<RunInfo> byIdPrefix(String prefix) {
        // Only the view has the ids that are derived for rows of plain SQL, and only the table has an index.
        String source = prefix.matches("0{1,8}(-.*)?") ? "etl_runs" : "etl_run_log";
        return viaMasterIds(
                "SELECT master_id FROM ${s}" + source
                        + " WHERE run_id >= ? AND run_id LIKE ? ORDER BY run_id ${first:2}",
                prefix,
                prefix + "%");
    }

    /** The runs that steps of this one launched. */
    public List<RunInfo> children(RunInfo run) {
        return viaMasterIds(
                "SELECT master_id FROM ${s}etl_run_log WHERE parent_run_id = ? ORDER BY master_id", run.runId());
    }

    /** The runs that resume this one. */
    public List<RunInfo> restarts(RunInfo run) {
        return viaMasterIds(
                "SELECT master_id FROM ${s}etl_run_log WHERE restart_of = ? ORDER BY master_id", run.runId());
    }

    private List<RunInfo> viaMasterIds(String query, Object... values) {
        return session.list(query, row -> row.integer("master_id"), values).stream()
                .flatMap(masterId -> byMasterId(masterId).stream())
                .toList();
    }

    /** In the order in which they started. */
    public List<StepInfo> steps(RunInfo run) {
        List<StepInfo> steps = new ArrayList<>(
                session.list("SELECT * FROM ${s}etl_steps WHERE master_id = ?", StepInfo::of, run.masterId()));
        steps.sort(Comparator.comparing(
                        (StepInfo step) -> step.progress().startedAt(), Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparingInt(StepInfo::detailId));
        return steps;
    }

    /** A page of a run's events, in order. */
    public List<EventInfo> events(RunInfo run, long afterEventId, int limit) {
        return events("event_id > ?", limit, run.masterId(), afterEventId);
    }

    /** The first warnings, without those of skips, which its rejects tell better. */
    public List<EventInfo> warnings(RunInfo run, int limit) {
        return events("event = ? AND data_code <> ?", limit, run.masterId(), EventEntry.WARNING, EventEntry.SKIPPED);
    }

    private List<EventInfo> events(String condition, int limit, Object... values) {
        return session.list(
                "SELECT event_id, step_id, event, source_name, message, data_code, started_at, ended_at FROM ${s}etl_events"
                        + " WHERE master_id = ? AND " + condition + " ORDER BY event_id ${first:" + limit + "}",
                EventInfo::of,
                values);
    }
}
