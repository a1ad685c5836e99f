package io.etltrail.jdbc.internal.write;

import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.ColumnValues;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Writes a run to ProcessLogMaster and to its companion table, etl_run_log. */
final class RunTable {

    private final Session session;
    private final Set<Integer> added = new HashSet<>();
    private long detailsAfter;

    RunTable(Session session) {
        this.session = session;
    }

    Optional<Integer> find(UUID runId) {
        return session.number("SELECT master_id FROM ${s}etl_run_log WHERE run_id = ?", runId)
                .map(Long::intValue);
    }

    boolean hasAdded(int masterId) {
        return added.contains(masterId);
    }

    /** Any entry can create its run, because a worker's steps may arrive before its manager's start. */
    int findOrAdd(Source source) {
        return find(source.runId()).orElseGet(() -> add(source));
    }

    private int add(Source source) {
        State running = State.running(source.runStartedAt());
        int masterId =
                ClassicRow.master(session).name(source.jobName()).state(running).insert();
        // If users have truncated ProcessLogMaster, this id is being reused. Delete what we kept for the old run.
        if (session.update("DELETE FROM ${s}etl_run_log WHERE master_id = ?", masterId) > 0) {
            session.update("DELETE FROM ${s}etl_event_log WHERE master_id = ?", masterId);
            session.list(
                            "SELECT detail_id FROM ${s}etl_step_log WHERE master_id = ?",
                            row -> row.integer("detail_id"),
                            masterId)
                    .forEach(detailId -> StepTable.forget(session, detailId));
        }
        // The user's own table may have no index on the master id, so this bounds the search for the run's details.
        // One bound serves all the runs of a batch.
        if (added.isEmpty()) {
            detailsAfter = session.number("SELECT MAX(process_log_detail_id) FROM ${s}ProcessLogDetail ${skipLocked}")
                    .orElse(0L);
        }
        added.add(masterId);
        CompanionRow.state(new ColumnValues(), running)
                .set("master_id", masterId)
                .set("run_id", source.runId())
                .set("job_name", source.jobName())
                .set("details_after", detailsAfter)
                .insert(session, "etl_run_log");
        return masterId;
    }

    /** Stores entries of one run, oldest first, with one update. */
    void store(int masterId, UUID journal, List<RunEntry> entries) {
        Status stored = session.first(
                        "SELECT status FROM ${s}etl_run_log WHERE master_id = ?",
                        row -> Status.valueOf(row.text("status")),
                        masterId)
                .orElseThrow();
        RunEntry newest = entries.get(entries.size() - 1);
        ColumnValues row = new ColumnValues()
                .set("parent_run_id", newest.parentRunId())
                .set("restart_of", newest.restartOf())
                .set("computer", newest.computer())
                .set("operator", newest.operator())
                .set("parameters", FreeText.of(Json.write(newest.parameters())))
                .set("attributes", FreeText.of(Json.write(newest.attributes())));
        // Only the start sets journal_id. The views treat a run without one as a run whose start never arrived.
        if (entries.stream().anyMatch(run -> !run.state().status().hasEnded())) {
            row.set("journal_id", journal);
        }
        if (!entries.stream().allMatch(RunEntry::logComplete)) {
            row.set("has_gap", true);
        }
        State state = entries.stream()
                .map(RunEntry::state)
                .reduce((earlier, later) -> CompanionRow.replaces(later.status(), earlier.status()) ? later : earlier)
                .orElseThrow();
        boolean replaces = CompanionRow.replaces(state.status(), stored);
        (replaces ? CompanionRow.state(row, state) : row).update(session, "etl_run_log", "master_id", masterId);
        if (replaces) {
            ClassicRow.master(session).state(state).update(masterId);
        }
    }

    /** Restores the name of a run that was stored as unnamed because the database refused its name. */
    void restoreName(Source run) {
        String rename = "UPDATE ${s}etl_run_log SET job_name = ? WHERE run_id = ? AND job_name = ?";
        if (session.update(rename, run.jobName(), run.runId(), SubstituteEntries.UNNAMED) > 0) {
            ClassicRow.master(session).name(run.jobName()).update(findOrAdd(run));
        }
    }

    void markGap(int masterId) {
        session.update("UPDATE ${s}etl_run_log SET has_gap = 1 WHERE master_id = ?", masterId);
    }

    void markGapInOpenRuns(UUID journal) {
        session.update(
                "UPDATE ${s}etl_run_log SET has_gap = 1 WHERE (journal_id = ? AND status IN ('RUNNING', 'ABANDONED'))"
                        + " OR master_id IN (SELECT master_id FROM ${s}etl_step_log WHERE journal_id = ? AND status = 'RUNNING')",
                journal,
                journal);
    }
}
