package io.etltrail.jdbc.internal.manage;

import io.etltrail.Outcome;
import io.etltrail.Retention;
import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.EndedRuns;
import io.etltrail.jdbc.internal.sql.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what is too old. Each transaction is small and leaves the store sound, so a purge can be cut short at any
 * moment, and the next one goes on. It never touches an open run, a job's last successful run or a watermark.
 */
public final class Purge {

    /** With its index entries, this stays under the 5,000 locks at which SQL Server would lock the whole table. */
    private static final int ROWS_ON_A_SERVER = 2_000;

    /** SQLite writes each page that a transaction touches anew, and scattered keys touch one each. */
    private static final int ROWS_ON_SQLITE = 50_000;

    /** For this long a notice is tried again, and its row keeps it from being told twice. */
    private static final Duration NOTICES_AT_LEAST = Duration.ofDays(7);

    private static final int BEGUN = 1;
    private static final int DONE = 2;

    /** What has been deleted so far, or would be in a dry run. */
    public record Total(long runs, long records, long rejects) {}

    /** An ended run, and which of the three ages it has passed. */
    private record Old(int masterId, Instant lastOutcome, boolean records, boolean rejects, boolean whole) {}

    private final Session session;
    private final Retention retention;
    private final boolean alsoSqlRows;
    private final Predicate<Total> goOn;
    private long runs;
    private long records;
    private long rejects;
    private boolean stopped;

    /**
     * Prepares a purge.
     *
     * @param alsoSqlRows whether to delete masters and details that we did not write
     * @param goOn hears of the progress after each transaction, and can stop the purge
     */
    public Purge(Session session, Retention retention, boolean alsoSqlRows, Predicate<Total> goOn) {
        this.session = session;
        this.retention = retention;
        this.alsoSqlRows = alsoSqlRows;
        this.goOn = goOn;
    }

    public Total run() {
        List<Old> old = oldRuns();
        old.stream()
                .filter(run -> run.records() || run.rejects())
                .map(Old::lastOutcome)
                .max(Comparator.naturalOrder())
                .ifPresent(this::preserveResolutions);
        for (Old run : old) {
            if (run.records()) {
                deleteRecords(run.masterId(), false, "records_purge");
            }
            if (run.rejects()) {
                deleteRecords(run.masterId(), true, "rejects_purge");
            }
            if (run.whole() && !stopped && mayDelete(run.masterId())) {
                deleteRun(run.masterId());
            }
            if (stopped) {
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

    /** A failure must stay resolved when the outcome that resolved it is gone. Only an earlier step's can depend on one. */
    private void preserveResolutions(Instant lastOutcome) {
        FailureJudge judge = new FailureJudge();
        for (int detailId : session.list(
                "SELECT t.detail_id FROM ${s}etl_step_log t JOIN ${s}etl_run_log r ON r.master_id = t.master_id"
                        + " WHERE r.rejects_purge <> " + DONE + " AND t.started_at <= ? AND ${hasFailures}"
                        + " ORDER BY t.started_at DESC, t.detail_id DESC",
                row -> row.integer("detail_id"),
                lastOutcome)) {
            // Most steps have one page, and nothing to store. Only a long walk counts as work that can be cut short.
            for (Optional<Long> after = Optional.of(0L); after.isPresent() && !stopped; ) {
                after = Resolutions.preserve(session, judge, detailId, after.get());
                stopped = after.isPresent() && !goOn.test(total());
            }
        }
    }

    /** One that says that a job is late or stuck stays for as long as that lasts. */
    private void deleteNotices() {
        Duration age = retention.runs();
        if (age == null || age.compareTo(Duration.between(Instant.EPOCH, now())) > 0) {
            return;
        }
        session.number(
                        "SELECT MAX(notice_number) FROM ${s}etl_notice WHERE found_at < ?",
                        now().minus(Collections.max(List.of(age, NOTICES_AT_LEAST))))
                .ifPresent(last -> deleteInRanges(
                        "etl_notice",
                        "notice_number <= " + last + " AND (is_open = 0 OR kind NOT IN ('LATE', 'STUCK'))",
                        "notice_number",
                        rows -> {}));
    }

    private Instant now() {
        return session.first("SELECT ${utcNow} AS utc_now", row -> row.time("utc_now"))
                .orElseThrow();
    }

    private List<Old> oldRuns() {
        Instant now = now();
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

    private void deleteRecords(int masterId, boolean failures, String progressColumn) {
        String mark = "UPDATE ${s}etl_run_log SET " + progressColumn + " = ? WHERE master_id = ?";
        if (stopped) {
            return;
        }
        session.update(mark, BEGUN, masterId);
        for (int detailId : ids("SELECT detail_id AS id FROM ${s}etl_step_log WHERE master_id = ?", masterId)) {
            if (failures) {
                deleteInRanges("etl_kept_input", "detail_id = " + detailId, "record_position", rows -> {});
                deleteUsage("etl_file_form", "form_ref", detailId);
            }
            deleteInRanges(
                    "etl_record_log",
                    "detail_id = " + detailId + (failures ? " AND slot < 0" : " AND slot > 0"),
                    "slot",
                    rows -> count(failures, rows));
            if (failures) {
                Resolutions.TABLES.forEach(
                        table -> deleteInRanges(table, "detail_id = " + detailId, "record_position", rows -> {}));
            }
        }
        if (!stopped) {
            session.update(mark, DONE, masterId);
        }
    }

    private void deleteRun(int masterId) {
        small(() -> session.update(
                "DELETE FROM ${s}etl_refused WHERE run_id = (SELECT run_id FROM ${s}etl_run_log WHERE master_id = ?)",
                masterId));
        small(() -> session.update(
                "DELETE FROM ${s}etl_breach_log WHERE run_id = (SELECT run_id FROM ${s}etl_run_log WHERE master_id = ?)",
                masterId));
        deleteInRanges("etl_event_log", "master_id = " + masterId, "event_id", rows -> {});
        for (int detailId : ids(
                "SELECT process_log_detail_id AS id FROM ${s}ProcessLogDetail ${ignoreLocks} WHERE process_log_master_id = ?",
                masterId)) {
            if (!stopped) {
                Claims.keepDoubts(session, detailId);
            }
            small(() -> session.update("DELETE FROM ${s}etl_total_log WHERE detail_id = ?", detailId));
            small(() -> session.update("DELETE FROM ${s}etl_chunk_in_doubt WHERE detail_id = ?", detailId));
            deleteUsage("etl_table_log", "table_ref", detailId);
            deleteUsage("etl_source_log", "source_ref", detailId);
            deleteWithCompanion("ProcessLogDetail", "process_log_detail_id", "etl_step_log", "detail_id", detailId);
        }
        if (!stopped) {
            runs++;
            deleteWithCompanion("ProcessLogMaster", "process_log_master_id", "etl_run_log", "master_id", masterId);
        }
    }

    /** The refs are hashes and lie far apart, so each range ends at one that was looked up. */
    private void deleteUsage(String table, String ref, int detailId) {
        String from = " FROM ${s}" + table + " WHERE detail_id = ?";
        String next = "SELECT " + ref + from + " ORDER BY " + ref + " ${first:" + ROWS_ON_A_SERVER + "}";
        for (int found = ROWS_ON_A_SERVER; found == ROWS_ON_A_SERVER && !stopped; ) {
            List<Long> refs = session.list(next, row -> row.number(ref), detailId);
            found = refs.size();
            if (found > 0) {
                small(() ->
                        session.update("DELETE" + from + " AND " + ref + " <= ?", detailId, refs.get(refs.size() - 1)));
            }
        }
    }

    private void deleteWithCompanion(String table, String id, String companion, String companionId, int value) {
        small(() -> session.transaction(() -> {
            session.update("DELETE FROM ${s}" + companion + " WHERE " + companionId + " = ?", value);
            session.update("DELETE FROM ${s}" + table + " WHERE " + id + " = ?", value);
        }));
    }

    /** Walks up an index, so that no step passes over the rows that earlier ones deleted. */
    private void deleteInRanges(String table, String rows, String number, LongConsumer deleted) {
        String where = " FROM ${s}" + table + " WHERE " + rows + " AND " + number;
        for (long next = Long.MIN_VALUE; !stopped; ) {
            Optional<Long> first = session.number("SELECT MIN(" + number + ")" + where + " >= ?", next);
            if (first.isEmpty()) {
                return;
            }
            long from = first.get();
            long until = from + (session.dialect() == Dialect.SQLITE ? ROWS_ON_SQLITE : ROWS_ON_A_SERVER);
            next = until;
            small(() -> deleted.accept(session.update("DELETE" + where + " BETWEEN ? AND ?", from, until - 1)));
        }
    }

    private void small(Runnable transaction) {
        if (stopped) {
            return;
        }
        long start = System.nanoTime();
        transaction.run();
        if (session.dialect() == Dialect.SQLITE) {
            // SQLite has one writer and no queue: a job gets the lock only if it finds it free.
            LockSupport.parkNanos(System.nanoTime() - start);
        }
        stopped = !goOn.test(total());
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
