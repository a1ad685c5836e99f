package io.etltrail.jdbc.internal.write;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.ColumnValues;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets a run's counts to the sums over its steps: our own, those of workers in other processes, and those of
 * procedures.
 */
final class RunTotals {

    private static final String SUMS = Stream.of(Count.values())
            .filter(Count::isRows)
            .map(count -> "SUM(" + count.column() + ") AS " + count.column())
            .collect(Collectors.joining(", "));

    private static final List<Count> CLASSIC = List.of(Count.INSERTED, Count.UPDATED, Count.DELETED);

    private static final String SQL_DETAILS = " FROM ${s}ProcessLogDetail d ${skipLocked}"
            + " WHERE d.process_log_master_id = ? AND d.process_log_detail_id > ?"
            + " AND NOT EXISTS (SELECT 1 FROM ${s}etl_step_log t WHERE t.detail_id = d.process_log_detail_id)";

    private final Session session;

    private record Run(Status status, long detailsAfter) {}

    RunTotals(Session session) {
        this.session = session;
    }

    /** A run is new if this transaction has added it. No other process or procedure can know its master id yet. */
    void refresh(int masterId, boolean isNew) {
        if (!isNew) {
            // Lock the run's row first, so that of two processes that add steps, the second sees those of the first.
            session.update("UPDATE ${s}etl_run_log SET details_after = details_after WHERE master_id = ?", masterId);
        }
        Run run = run(masterId);
        Counts totals = session.first(
                        "SELECT " + SUMS + " FROM ${s}etl_step_log ${skipLocked} WHERE master_id = ?",
                        row -> row.counts(false),
                        masterId)
                .orElseThrow()
                .plus(isNew ? Counts.UNKNOWN : ofSqlDetails(masterId, run))
                .asTotal();
        ColumnValues companion = new ColumnValues().counts(totals, false);
        ClassicRow classic = ClassicRow.master(session).counts(totals);
        if (run.status() == Status.SUCCEEDED) {
            // A worker or a procedure can fail without the run's own process hearing of it.
            failedStep(masterId)
                    .or(() -> isNew ? Optional.empty() : failedSqlDetail(masterId))
                    .ifPresent(error -> {
                        companion.set("status", Status.COMPLETED_WITH_ERRORS).set("error_message", FreeText.of(error));
                        classic.outcome(false, error);
                    });
        }
        companion.update(session, "etl_run_log", "master_id", masterId);
        classic.update(masterId);
    }

    private Counts ofSqlDetails(int masterId, Run run) {
        String sums = CLASSIC.stream()
                .map(count -> "SUM(${asBigint:d." + count.column() + "}) AS " + count.column())
                .collect(Collectors.joining(", "));
        return session.first(
                        "SELECT " + sums + SQL_DETAILS,
                        row -> {
                            Counts counts = Counts.UNKNOWN;
                            for (Count count : CLASSIC) {
                                Long sum = row.optionalNumber(count.column());
                                if (sum != null && sum >= 0) {
                                    counts = counts.plus(count, sum).plus(Count.WRITTEN, sum);
                                }
                            }
                            return counts;
                        },
                        masterId,
                        run.detailsAfter())
                .orElseThrow();
    }

    private Optional<String> failedStep(int masterId) {
        return failure(
                "SELECT step_name AS name, error_message AS error FROM ${s}etl_step_log ${skipLocked}"
                        + " WHERE master_id = ? AND status NOT IN ('SUCCEEDED', 'RUNNING') ORDER BY detail_id",
                masterId);
    }

    private Run run(int masterId) {
        return session.first(
                        "SELECT status, details_after FROM ${s}etl_run_log WHERE master_id = ?",
                        row -> new Run(Status.valueOf(row.text("status")), row.number("details_after")),
                        masterId)
                .orElseThrow();
    }

    Optional<String> failedSqlDetail(int masterId) {
        return failure(
                "SELECT d.process_detail_name AS name, d.error_description AS error" + SQL_DETAILS
                        + " AND ${classicStatus:d} = 'FAILED' ORDER BY d.process_log_detail_id",
                masterId,
                run(masterId).detailsAfter());
    }

    private Optional<String> failure(String query, Object... values) {
        return session.first(
                query + " ${first:1}",
                row -> Objects.requireNonNullElse(
                        row.optionalText("error"), "The step '" + row.text("name") + "' did not succeed."),
                values);
    }
}
