package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Finds the next outcome of failed lines that have no key. A line counts as the same only in a file with the same
 * checksum, as when a restart reads the file again. Another day's file with the same name does not count.
 */
final class LineSearch {
    private static final int ROWS_A_QUERY = 50_000;

    record Line(long sourceRef, long number) {}

    /** One step's reading of one file. */
    private record Reading(LoggedStep step, long sourceRef) {}

    /** The outcomes of the lines in one reading. The failures and the successes are each loaded on first use. */
    private static final class Outcomes {
        final BitSet written = new BitSet();
        final BitSet filtered = new BitSet();
        final Map<Long, Long> failures = new HashMap<>();
        boolean hasFailures;
        boolean hasSuccesses;
    }

    private static final String SELECT = "SELECT x.slot, x.record_position, x.source_line, x.outcome FROM ";

    /** Its parameters are the detail id and the source. */
    private static final String OF_READING = " WHERE x.detail_id = ? AND x.source_ref = ? AND x.source_line <= "
            + Integer.MAX_VALUE + " AND COALESCE(x.error_code, '') <> '" + RowMarks.NO_ROW_CHANGED + "'";

    private record Row(long slot, long position, long line, boolean isFiltered) {
        static Row of(ResultRow row) {
            return new Row(
                    row.number("slot"),
                    row.number("record_position"),
                    row.number("source_line"),
                    row.text("outcome").equals("FILTERED"));
        }
    }

    /** For each reading, the later ones of a file with the same checksum. */
    private final Map<List<Number>, List<Reading>> rereadings = new HashMap<>();

    /** Cached only for the step that is being judged, because they can be large. */
    private final Map<Reading, Outcomes> outcomes = new HashMap<>();

    private int judgedStep;

    /** The verdicts on those of a step's failures, given by position, whose lines have a later outcome. */
    Map<Long, Verdict> judge(Session session, LoggedStep step, Map<Long, Line> lines) {
        if (judgedStep != step.detailId()) {
            outcomes.clear();
            judgedStep = step.detailId();
        }
        Map<Long, Verdict> verdicts = new HashMap<>();
        lines.forEach((position, line) -> {
            for (Reading reading : rereadingsOf(session, step, line.sourceRef())) {
                Verdict verdict = verdictOf(session, reading, line.number());
                if (!verdict.isOpen()) {
                    verdicts.put(position, verdict);
                    return;
                }
            }
        });
        return verdicts;
    }

    private List<Reading> rereadingsOf(Session session, LoggedStep step, long sourceRef) {
        List<Number> own = List.of(step.detailId(), sourceRef);
        if (!rereadings.containsKey(own)) {
            List<Reading> readings = readingsOfSameFile(session, step, sourceRef);
            // If one step reads two copies of a file, each line is two records. So a reading is followed only by those
            // of later steps.
            for (int i = readings.size() - 1, next = readings.size(); i >= 0; i--) {
                Reading reading = readings.get(i);
                if (i + 1 < readings.size()
                        && !reading.step().equals(readings.get(i + 1).step())) {
                    next = i + 1;
                }
                rereadings.put(
                        List.of(reading.step().detailId(), reading.sourceRef()),
                        readings.subList(next, readings.size()));
            }
        }
        return rereadings.computeIfAbsent(own, withoutChecksum -> List.of());
    }

    /** Returns the readings of the same file in all runs of the step, earliest first. */
    private static List<Reading> readingsOfSameFile(Session session, LoggedStep step, long sourceRef) {
        return session
                .first(
                        "SELECT sha256 FROM ${s}etl_source_log WHERE detail_id = ? AND source_ref = ? AND sha256 IS NOT NULL",
                        row -> row.text("sha256"),
                        step.detailId(),
                        sourceRef)
                .map(checksum -> session.listByIndex(
                        "SELECT " + LoggedStep.COLUMNS + ", f.source_ref FROM ${s}etl_source_log f ${byChecksum}"
                                + " ${thenJoin} ${s}etl_step_log t ON t.detail_id = f.detail_id"
                                + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id"
                                + " WHERE f.sha256 = ${asVarchar:?} ORDER BY t.started_at, t.detail_id, f.source_ref",
                        row -> new Reading(LoggedStep.of(row), row.number("source_ref")),
                        checksum))
                .orElse(List.of())
                .stream()
                .filter(reading -> reading.step().isRunOfSameStep(step))
                .toList();
    }

    /** Checks the failures before the successes, because a line usually fails again and failures are few. */
    private Verdict verdictOf(Session session, Reading reading, long line) {
        LoggedStep step = reading.step();
        Outcomes lines = outcomes.computeIfAbsent(reading, each -> new Outcomes());
        if (!lines.hasFailures) {
            scan(session, reading, Schema.slotOfFailure(0), 0, row -> lines.failures.put(row.line(), row.position()));
            lines.hasFailures = true;
        }
        Long position = lines.failures.get(line);
        if (position != null) {
            return Verdict.failedAgain(step.detailId(), position);
        }
        if (!lines.hasSuccesses) {
            scanSuccesses(
                    session, reading, row -> (row.isFiltered() ? lines.filtered : lines.written).set((int) row.line()));
            lines.hasSuccesses = true;
        }
        boolean isWritten = line <= Integer.MAX_VALUE && lines.written.get((int) line);
        boolean isFiltered = line <= Integer.MAX_VALUE && lines.filtered.get((int) line);
        return isWritten || isFiltered
                ? Verdict.resolved(step.resolves(
                        isWritten ? Resolution.How.LOADED : Resolution.How.FILTERED,
                        Objects.requireNonNullElse(step.endedAt(), step.startedAt())))
                : Verdict.OPEN;
    }

    /** Scans the successes. If the dialect has no separate table for them, the first scan finds them all. */
    private static void scanSuccesses(Session session, Reading reading, Consumer<Row> action) {
        scan(session, reading, 0, Long.MAX_VALUE, action);
        int detailId = reading.step().detailId();
        if (Generations.haveOwnTable(session.sql())) {
            for (long generation : new Generations(session).ofSteps(detailId, detailId)) {
                session.listByIndex(
                                SELECT + "${successes}" + OF_READING + " AND ${inGeneration:" + generation + "}",
                                Row::of,
                                detailId,
                                reading.sourceRef())
                        .forEach(action);
            }
        }
    }

    private static void scan(Session session, Reading reading, long afterSlot, long beforeSlot, Consumer<Row> action) {
        for (long after = afterSlot; ; ) {
            List<Row> rows = session.listByIndex(
                    SELECT + "${s}etl_record_log x ${byPrimaryKey}" + OF_READING + " AND x.slot > ? AND x.slot < ?"
                            + " ORDER BY x.slot ${first:" + ROWS_A_QUERY + "}",
                    Row::of,
                    reading.step().detailId(),
                    reading.sourceRef(),
                    after,
                    beforeSlot);
            rows.forEach(action);
            if (rows.size() < ROWS_A_QUERY) {
                return;
            }
            after = rows.get(rows.size() - 1).slot();
        }
    }
}
