package io.etltrail.jdbc.internal.resolve;

import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.dao.DataAccessException;

/**
 * Finds the unreadable lines that came back uncorrected in a reject file, and failed again.
 *
 * <p>The same text in the next regular input file may be a different record. An edited reject file can be told from
 * such a file only by its size: the step that loads it reads no more rows than had failed.
 */
final class RejectFileSearch {
    private static final String UNREADABLE_LINES =
            " ${thenJoin} ${s}etl_record_log x ${byPrimaryKey} ON x.detail_id = t.detail_id AND x.slot < 0"
                    + " AND x.phase = 'READ' AND x.source_ref IS NOT NULL"
                    + " ${thenJoin} ${s}etl_kept_input k ON k.detail_id = x.detail_id"
                    + " AND k.record_position = x.record_position AND k.form = 'LINE'";

    /** A step that failed, or a restart, has read only a part of its file. */
    private static final String READ_WHOLE_FILE =
            "t.status IN ('SUCCEEDED', 'COMPLETED_WITH_ERRORS') AND r.restart_of IS NULL";

    private record Copy(LoggedStep step, long rowsOfStep, long sourceRef, long position) {}

    /**
     * The unreadable lines of those runs of a step that read at most {@code mostRows} rows, by a digest of their text.
     */
    private record SmallLoads(long mostRows, Map<UUID, List<Copy>> lines) {}

    private final Map<List<String>, SmallLoads> byJobAndName = new HashMap<>();

    /** The verdicts on those of a step's failures, given by position, whose lines have failed again in this way. */
    Map<Long, Verdict> judge(Session session, LoggedStep step, List<Long> positions) {
        Map<Long, Verdict> verdicts = new HashMap<>();
        long mostRows = positions.isEmpty() ? 0 : rowsOfRejectFile(session, step);
        Map<UUID, List<Copy>> copies = mostRows < 1 ? Map.of() : smallLoads(session, step, mostRows);
        if (!copies.isEmpty()) {
            session.listByIndex(
                    "SELECT x.record_position, x.source_ref, k.content FROM ${s}etl_step_log t" + UNREADABLE_LINES
                            + " WHERE t.detail_id = ? AND x.slot IN (" + FailureId.slots(positions) + ")",
                    row -> {
                        long position = row.number("record_position");
                        long source = row.number("source_ref");
                        copies.getOrDefault(digestOf(row), List.of()).stream()
                                .filter(copy -> copy.rowsOfStep() <= mostRows && copy.sourceRef() != source)
                                .filter(copy -> isOfLaterRun(copy.step(), step))
                                .findFirst()
                                .ifPresent(copy -> verdicts.put(
                                        position,
                                        Verdict.failedAgain(copy.step().detailId(), copy.position())));
                        return position;
                    },
                    step.detailId());
        }
        return verdicts;
    }

    private static boolean isOfLaterRun(LoggedStep step, LoggedStep failed) {
        return step.masterId() != failed.masterId()
                && KeySearch.isLater(step.startedAt(), step, failed.startedAt(), failed);
    }

    /**
     * The most rows that the step's reject file can have. It must be fewer than the step read, or its size would not
     * tell it from a regular file.
     */
    private static long rowsOfRejectFile(Session session, LoggedStep step) {
        return session.first(
                        "SELECT COALESCE(rows_rejected, 0) + COALESCE(rows_lost, 0) AS failed,"
                                + " COALESCE(rows_read, 0) AS total FROM ${s}etl_step_log WHERE detail_id = ?",
                        row -> Math.min(row.number("failed"), row.number("total") - 1),
                        step.detailId())
                .orElse(0L);
    }

    private Map<UUID, List<Copy>> smallLoads(Session session, LoggedStep step, long mostRows) {
        SmallLoads known = byJobAndName.get(step.jobAndName());
        if (known == null || known.mostRows() < mostRows) {
            // Read up to twice the size needed, so that judging many steps takes only a few queries.
            known = new SmallLoads(2 * mostRows, readSmallLoads(session, step, 2 * mostRows));
            byJobAndName.put(step.jobAndName(), known);
        }
        return known.lines();
    }

    /** Returns nothing if the user may not read the kept inputs. That user then sees both failures as unresolved. */
    private static Map<UUID, List<Copy>> readSmallLoads(Session session, LoggedStep step, long mostRows) {
        Map<UUID, List<Copy>> lines = new HashMap<>();
        try {
            session.listByIndex(
                            "SELECT " + LoggedStep.COLUMNS + ", t.rows_read, x.source_ref, x.record_position, k.content"
                                    + " FROM " + LoggedStep.RUNS_OF_STEP + UNREADABLE_LINES
                                    + " WHERE t.rows_read <= ? AND " + READ_WHOLE_FILE
                                    + " ORDER BY t.started_at, t.detail_id, x.slot",
                            row -> Map.entry(
                                    digestOf(row),
                                    new Copy(
                                            LoggedStep.of(row),
                                            row.number("rows_read"),
                                            row.number("source_ref"),
                                            row.number("record_position"))),
                            step.job(),
                            step.name(),
                            mostRows)
                    .forEach(each -> lines.computeIfAbsent(each.getKey(), text -> new ArrayList<>())
                            .add(each.getValue()));
        } catch (DataAccessException e) {
            return Map.of();
        }
        return lines;
    }

    private static UUID digestOf(ResultRow row) {
        return UUID.nameUUIDFromBytes(Objects.requireNonNullElse(row.bytes("content"), new byte[0]));
    }
}
