package io.etltrail.jdbc.internal.manage;

import io.etltrail.Outcome;
import io.etltrail.Retention;
import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.ResolutionKeeper;
import io.etltrail.jdbc.internal.resolve.ResolutionKeeper.DueStep;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.sql.EndedRuns;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what is too old. Each transaction is small and leaves the store consistent, so a purge can be interrupted at
 * any moment, and the next one continues it. It never touches an open run, a job's last successful run or a watermark.
 */
public final class Purge {

    /**
     * Notices are kept at least this long, because they are retried for that time and their rows prevent duplicates.
     */
    private static final Duration NOTICES_AT_LEAST = Duration.ofDays(7);

    private static final int BEGUN = 1;
    private static final int DONE = 2;

    /** What has been deleted so far, or would be in a dry run. */
    public record Total(long runs, long records, long rejects) {}

    /** An ended run, and whether its successes, its failures and the run itself are due to be deleted. */
    private record Old(int masterId, Instant lastOutcome, boolean records, boolean rejects, boolean whole) {}

    private final Session session;
    private final Retention retention;
    private final boolean alsoSqlRows;
    private final Predicate<Total> goOn;
    private final Deletions deletions;
    private long runs;
    private long records;
    private long rejects;

    /**
     * Prepares a purge.
     *
     * @param alsoSqlRows whether to delete masters and details that we did not write
     * @param goOn receives the progress after each transaction, and stops the purge by returning false
     */
    public Purge(Session session, Retention retention, boolean alsoSqlRows, Predicate<Total> goOn) {
        this.session = session;
        this.retention = retention;
        this.alsoSqlRows = alsoSqlRows;
        this.goOn = goOn;
        deletions = new Deletions(session, () -> goOn.test(total()));
    }

    public Total run() {
        List<Old> old = oldRuns();
        List<Old> withRows =
                old.stream().filter(run -> run.records() || run.rejects()).toList();
        if (!withRows.isEmpty()) {
            List<DueStep> steps = stepsOf(withRows);
            Instant lastOutcome =
                    Collections.max(withRows.stream().map(Old::lastOutcome).toList());
            if (!new ResolutionKeeper(session, () -> goOn.test(total())).keep(steps, lastOutcome)) {
                return total();
            }
            deleteSuccesses(withRows, steps);
        }
        for (Old run : old) {
            if (run.rejects() && !deletions.isStopped()) {
                deleteFailures(run.masterId());
            }
            if (run.whole() && !deletions.isStopped() && mayDelete(run.masterId())) {
                deleteRun(run.masterId());
            }
            if (deletions.isStopped()) {
                break;
            }
        }
        deleteNotices();
        return total();
    }

    public Total dryRun() {
        for (Old run : oldRuns()) {
            session.each(
                    "SELECT outcome, COUNT(*) AS n FROM ${s}etl_records WHERE master_id = ? GROUP BY outcome",
                    row -> {
                        boolean failure = Outcome.valueOf(row.text("outcome")).isFailure();
                        if (failure ? run.rejects() : run.records()) {
                            count(failure, row.number("n"));
                        }
                    },
                    run.masterId());
            runs += run.whole() && mayDelete(run.masterId()) ? 1 : 0;
        }
        return total();
    }

    private List<DueStep> stepsOf(List<Old> old) {
        Map<Integer, Old> byId = old.stream().collect(Collectors.toMap(Old::masterId, run -> run));
        List<DueStep> steps = new ArrayList<>();
        for (List<Integer> some : Sql.inGroups(old.stream().map(Old::masterId).toList())) {
            session.each(
                    "SELECT detail_id, master_id FROM ${s}etl_step_log WHERE master_id IN (" + Sql.numbers(some)
                            + ") ORDER BY detail_id",
                    row -> {
                        Old run = Objects.requireNonNull(byId.get(row.integer("master_id")));
                        steps.add(new DueStep(row.integer("detail_id"), run.masterId(), run.records(), run.rejects()));
                    });
        }
        return steps;
    }

    /** Deletes old notices. One that reports a late or stuck job is kept for as long as that lasts. */
    private void deleteNotices() {
        Duration age = retention.runs();
        if (age == null || age.compareTo(Duration.between(Instant.EPOCH, session.now())) > 0) {
            return;
        }
        session.number(
                        "SELECT MAX(notice_number) FROM ${s}etl_notice WHERE found_at < ?",
                        session.now().minus(Collections.max(List.of(age, NOTICES_AT_LEAST))))
                .ifPresent(last -> deletions.inRanges(
                        "etl_notice",
                        "notice_number <= " + last + " AND (is_open = 0 OR kind NOT IN ('LATE', 'STUCK'))",
                        "notice_number",
                        rows -> {}));
    }

    private List<Old> oldRuns() {
        Instant now = session.now();
        List<Old> old = new ArrayList<>();
        Map<String, Map.Entry<Instant, Integer>> lastSuccess = new HashMap<>();
        session.each(
                "SELECT v.master_id, v.job_name, v.status, COALESCE(v.ended_at, v.started_at) AS ended_at,"
                        + " v.ended_at AS known_end, v.records_purge, v.rejects_purge FROM " + EndedRuns.TABLE
                        + " v WHERE v.started_at IS NOT NULL ORDER BY v.master_id",
                row -> {
                    int masterId = row.integer("master_id");
                    Instant ended = row.time("ended_at");
                    if (row.text("status").equals("SUCCEEDED")) {
                        lastSuccess.merge(
                                row.text("job_name"),
                                Map.entry(ended, masterId),
                                (a, b) -> a.getKey().isAfter(b.getKey()) ? a : b);
                    }
                    Duration age = Duration.between(ended, now);
                    Long recordsPurge = row.optionalNumber("records_purge");
                    Long rejectsPurge = row.optionalNumber("rejects_purge");
                    boolean whole = isPast(age, retention.runs()) && (recordsPurge != null || alsoSqlRows);
                    Old run = new Old(
                            masterId,
                            Objects.requireNonNullElse(row.optionalTime("known_end"), now),
                            isDue(recordsPurge, whole || isPast(age, retention.records())),
                            isDue(rejectsPurge, whole || isPast(age, retention.rejects())),
                            whole);
                    if (run.records() || run.rejects() || whole) {
                        old.add(run);
                    }
                });
        Set<Integer> kept = new HashSet<>();
        lastSuccess.values().forEach(last -> kept.add(last.getValue()));
        old.removeIf(run -> kept.contains(run.masterId()));
        return old;
    }

    private static boolean isPast(Duration age, @Nullable Duration limit) {
        return limit != null && age.compareTo(limit) >= 0;
    }

    private static boolean isDue(@Nullable Long progress, boolean old) {
        return old && progress != null && progress != DONE;
    }

    /** Deleting a master would orphan the details that a procedure wrote under it. */
    private boolean mayDelete(int masterId) {
        return alsoSqlRows
                || session.number(
                                        "SELECT COUNT(*) FROM ${s}ProcessLogDetail d ${ignoreLocks} JOIN ${s}etl_run_log r"
                                                + " ON r.master_id = d.process_log_master_id AND d.process_log_detail_id > r.details_after"
                                                + " WHERE r.master_id = ? AND NOT EXISTS"
                                                + " (SELECT 1 FROM ${s}etl_step_log t WHERE t.detail_id = d.process_log_detail_id)",
                                        masterId)
                                .orElse(0L)
                        == 0;
    }

    /** Deletes the successes of all these runs together, since they share generations. */
    private void deleteSuccesses(List<Old> old, List<DueStep> steps) {
        List<Integer> masterIds =
                old.stream().filter(Old::records).map(Old::masterId).toList();
        Map<Integer, Integer> runOf = steps.stream()
                .filter(DueStep::successes)
                .collect(Collectors.toMap(DueStep::detailId, DueStep::masterId));
        Set<Integer> begun = new HashSet<>();
        Consumer<List<Integer>> begin = detailIds -> mark(
                "records_purge",
                BEGUN,
                detailIds.stream().map(runOf::get).filter(begun::add).toList());
        new SuccessPurge(session, deletions, begin, rows -> records += rows)
                .delete(runOf.keySet().stream().sorted().toList());
        mark("records_purge", DONE, masterIds);
    }

    private void deleteFailures(int masterId) {
        mark("rejects_purge", BEGUN, List.of(masterId));
        for (int detailId : ids("SELECT detail_id AS id FROM ${s}etl_step_log WHERE master_id = ?", masterId)) {
            String step = "detail_id = " + detailId;
            deletions.inRanges("etl_kept_input", step, "record_position", rows -> {});
            deletions.byRefs("etl_file_form", "form_ref", detailId);
            deletions.inRanges("etl_record_log", step + " AND slot < 0", "slot", rows -> rejects += rows);
            Resolutions.TABLES.forEach(table -> deletions.inRanges(table, step, "record_position", rows -> {}));
        }
        mark("rejects_purge", DONE, List.of(masterId));
    }

    private void mark(String column, int progress, List<Integer> masterIds) {
        if (!deletions.isStopped()) {
            Sql.inGroups(masterIds)
                    .forEach(some -> session.update(
                            "UPDATE ${s}etl_run_log SET " + column + " = ? WHERE master_id IN (" + Sql.numbers(some)
                                    + ")",
                            progress));
        }
    }

    private void deleteRun(int masterId) {
        deletions.small(() -> session.update(
                "DELETE FROM ${s}etl_refused WHERE run_id = (SELECT run_id FROM ${s}etl_run_log WHERE master_id = ?)",
                masterId));
        deletions.small(() -> session.update(
                "DELETE FROM ${s}etl_breach_log WHERE run_id = (SELECT run_id FROM ${s}etl_run_log WHERE master_id = ?)",
                masterId));
        deletions.inRanges("etl_event_log", "master_id = " + masterId, "event_id", rows -> {});
        for (int detailId : ids(
                "SELECT process_log_detail_id AS id FROM ${s}ProcessLogDetail ${ignoreLocks} WHERE process_log_master_id = ?",
                masterId)) {
            if (!deletions.isStopped()) {
                Claims.keepDoubts(session, detailId);
            }
            deletions.small(() -> session.update("DELETE FROM ${s}etl_total_log WHERE detail_id = ?", detailId));
            deletions.small(() -> session.update("DELETE FROM ${s}etl_chunk_in_doubt WHERE detail_id = ?", detailId));
            deletions.byRefs("etl_table_log", "table_ref", detailId);
            deletions.byRefs("etl_source_log", "source_ref", detailId);
            deleteWithCompanion("ProcessLogDetail", "process_log_detail_id", "etl_step_log", "detail_id", detailId);
        }
        if (!deletions.isStopped()) {
            runs++;
            deleteWithCompanion("ProcessLogMaster", "process_log_master_id", "etl_run_log", "master_id", masterId);
        }
    }

    private void deleteWithCompanion(String table, String id, String companion, String companionId, int value) {
        deletions.small(() -> session.transaction(() -> {
            session.update("DELETE FROM ${s}" + companion + " WHERE " + companionId + " = ?", value);
            session.update("DELETE FROM ${s}" + table + " WHERE " + id + " = ?", value);
        }));
    }

    private Collection<Integer> ids(String query, int masterId) {
        return session.list(query, row -> row.integer("id"), masterId);
    }

    private void count(boolean failures, long rows) {
        if (failures) {
            rejects += rows;
        } else {
            records += rows;
        }
    }

    private Total total() {
        return new Total(runs, records, rejects);
    }
}
