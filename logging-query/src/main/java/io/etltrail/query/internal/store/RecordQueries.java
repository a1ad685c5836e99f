package io.etltrail.query.internal.store;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.resolve.FailureId;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the outcomes of records. It reads the tables instead of the view, and forces each query's index and join order,
 * because a table's statistics are stale just after a load.
 */
public final class RecordQueries {
    private static final String COLUMNS = "SELECT x.*, r.run_id, r.job_name, t.master_id, t.step_id, t.step_name,"
            + " ${recordKind} AS kind, f.source_name FROM ";
    private static final String FAILURES = "${s}etl_record_log x ${byPrimaryKey}";
    private static final String JOINS = " ${thenJoin} ${s}etl_step_log t ON t.detail_id = x.detail_id ${isWholeBatch}"
            + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id"
            + " LEFT JOIN ${s}etl_source_log f ON f.detail_id = x.detail_id AND f.source_ref = x.source_ref";
    private static final String FAILURES_AFTER = " WHERE x.detail_id = ? AND x.slot > ? AND x.slot < 0";

    /** The parts of a failed record that determine its cause. */
    public record Failure(
            int detailId,
            long position,
            Outcome outcome,
            @Nullable Phase phase,
            @Nullable String code,
            @Nullable String error) {

        public static Failure of(RecordInfo record) {
            return new Failure(
                    record.detailId(),
                    record.position(),
                    record.outcome(),
                    record.phase(),
                    record.errorCode(),
                    record.error());
        }
    }

    private final Session session;

    RecordQueries(Session session) {
        this.session = session;
    }

    /** The kinds of the records that have a key, in the order of their names. */
    public List<String> kinds(String key, @Nullable String job) {
        Where where = ofKey(key, job);
        return session
                .listByIndex(
                        "SELECT DISTINCT ${recordKind} AS kind FROM ${recordsByKey}" + JOINS + where.sql(),
                        row -> row.text("kind"),
                        where.values())
                .stream()
                .sorted()
                .toList();
    }

    private static Where ofKey(String key, @Nullable String job) {
        String stored = Text.key(key);
        // The CASE keeps the query planner from starting at the job's steps instead of the key.
        return new Where()
                .and("${isKey}", stored, stored)
                .andIfGiven("CASE WHEN r.job_name = ? THEN 1 ELSE 0 END = 1", job);
    }

    /** The outcomes of a key, newest first. */
    public List<Listed<RecordInfo>> history(
            String key, @Nullable String job, @Nullable String kind, @Nullable String after, int limit) {
        Where where = ofKey(key, job).andIfGiven("${recordKind} = ?", kind == null ? null : Text.key(kind));
        if (after != null) {
            long[] last = Bookmarks.parse(after, 3);
            Instant end = Instant.ofEpochMilli(last[0]);
            where.and(
                    "(x.ended_at < ? OR (x.ended_at = ? AND (x.detail_id < ? OR (x.detail_id = ? AND x.record_position < ?))))",
                    end,
                    end,
                    last[1],
                    last[1],
                    last[2]);
        }
        return records(
                        COLUMNS + "${recordsByKey}" + JOINS + where.sql()
                                + " ORDER BY x.ended_at DESC, x.detail_id DESC, x.record_position DESC ${first:" + limit
                                + "}",
                        where.values())
                .stream()
                .map(record -> new Listed<>(
                        record, Bookmarks.of(record.endedAt().toEpochMilli(), record.detailId(), record.position())))
                .toList();
    }

    /** A step's failed records after a position, in input order. */
    public List<RecordInfo> failures(int detailId, long afterPosition, int limit) {
        return records(
                COLUMNS + FAILURES + JOINS + FAILURES_AFTER + " ORDER BY x.slot ${first:" + limit + "}",
                detailId,
                Schema.slotOfFailure(afterPosition));
    }

    /** Like {@link #failures}, but reads only what determines the cause, which is several times quicker. */
    public List<Failure> reasons(int detailId, long afterPosition, int limit) {
        return session.listByIndex(
                "SELECT record_position, outcome, phase, error_code, error_message FROM " + FAILURES + FAILURES_AFTER
                        + " ORDER BY x.slot ${first:" + limit + "}",
                row -> new Failure(
                        detailId,
                        row.number("record_position"),
                        Outcome.valueOf(row.text("outcome")),
                        ViewRows.phase(row),
                        row.optionalText("error_code"),
                        row.optionalText("error_message")),
                detailId,
                Schema.slotOfFailure(afterPosition));
    }

    /** Empty if it has been purged or erased. */
    public Optional<RecordInfo> failureAt(int detailId, long position) {
        return failuresAt(List.of(new FailureId(detailId, position))).values().stream()
                .findFirst();
    }

    /** Returns the failures with these ids, except those that have been purged or erased. */
    public Map<FailureId, RecordInfo> failuresAt(Collection<FailureId> ids) {
        return byId(withOriginals(rowsAt(ids)));
    }

    private List<RecordInfo> rowsAt(Collection<FailureId> ids) {
        List<RecordInfo> rows = new ArrayList<>();
        FailureId.inGroups(
                ids,
                (detailId, positions) -> rows.addAll(session.listByIndex(
                        COLUMNS + FAILURES + JOINS + " WHERE x.detail_id = ? AND x.slot IN ("
                                + FailureId.slots(positions) + ")",
                        ViewRows::record,
                        detailId)));
        return rows;
    }

    private static Map<FailureId, RecordInfo> byId(List<RecordInfo> failures) {
        return failures.stream().collect(Collectors.toMap(RecordCopies::idOf, failure -> failure));
    }

    public long countFailures(int detailId) {
        return session.listByIndex(
                        "SELECT COUNT(*) AS n FROM " + FAILURES + FAILURES_AFTER,
                        row -> row.number("n"),
                        detailId,
                        Schema.slotOfFailure(0))
                .get(0);
    }

    private List<RecordInfo> records(String query, Object... values) {
        return withOriginals(session.listByIndex(query, ViewRows::record, values));
    }

    /** Links each outcome that a repair logged to its original failure. */
    private List<RecordInfo> withOriginals(List<RecordInfo> rows) {
        Map<FailureId, RecordInfo> originals = byId(rowsAt(rows.stream()
                .flatMap(row -> Stream.ofNullable(FailureId.repairedBy(row.attributes())))
                .toList()));
        return rows.stream()
                .map(row -> {
                    FailureId original = FailureId.repairedBy(row.attributes());
                    return original == null ? row : RecordCopies.asAttempt(row, originals.get(original));
                })
                .toList();
    }
}
