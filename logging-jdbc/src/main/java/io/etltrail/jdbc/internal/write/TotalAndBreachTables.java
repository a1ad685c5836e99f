package io.etltrail.jdbc.internal.write;

import io.etltrail.Breach;
import io.etltrail.Total;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Source;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the tables behind {@code etl_totals} and {@code etl_breaches}. An entry carries all the rows of its run or
 * step, and replaces the stored ones.
 */
final class TotalAndBreachTables {

    private static final int MICRO_DIGITS = 6;

    private TotalAndBreachTables() {}

    static void storeTotals(Session session, int detailId, List<Total> totals) {
        if (totals.isEmpty()) {
            return;
        }
        forgetTotals(session, detailId);
        session.batch(
                "INSERT INTO ${s}etl_total_log (detail_id, total_name, outcome, amount_text, amount_micros,"
                        + " records_summed, records_left_out) VALUES (?, ?, ?, ?, ?, ?, ?)",
                totals,
                (insert, total) -> {
                    BigDecimal amount = total.amount();
                    session.bindAll(
                            insert,
                            detailId,
                            total.name(),
                            total.outcome(),
                            amount == null ? null : amount.toPlainString(),
                            amount == null ? null : micros(amount),
                            total.records(),
                            total.leftOut());
                });
    }

    static void forgetTotals(Session session, int detailId) {
        session.update("DELETE FROM ${s}etl_total_log WHERE detail_id = ?", detailId);
    }

    static void storeBreaches(Session session, Source source, List<Breach> breaches) {
        if (breaches.isEmpty()) {
            return;
        }
        session.update("DELETE FROM ${s}etl_breach_log WHERE run_id = ? AND scope_id = ?", source.runId(), source.id());
        session.batch(
                "INSERT INTO ${s}etl_breach_log (run_id, scope_id, breach_number, step_name, expectation, expected,"
                        + " actual) VALUES (?, ?, ?, ?, ?, ?, ?)",
                IntStream.range(0, breaches.size()).iterator(),
                (insert, number) -> {
                    Breach breach = breaches.get(number);
                    session.bindAll(
                            insert,
                            source.runId(),
                            source.id(),
                            number + 1,
                            breach.step(),
                            breach.expectation(),
                            FreeText.of(breach.expected()),
                            FreeText.of(breach.actual()));
                });
    }

    /**
     * Returns the amount in millionths, which SQLite can sum exactly. Null if that is not a whole number or does not
     * fit a long.
     */
    private static @Nullable Long micros(BigDecimal amount) {
        try {
            return amount.movePointRight(MICRO_DIGITS).longValueExact();
        } catch (ArithmeticException tooFineOrTooLarge) {
            return null;
        }
    }
}
