package io.etltrail.internal.records;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.RowMarks;
import io.etltrail.spi.RecordRow.Rejection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction did with one record. {@link Outcome#ROLLED_BACK} stands for any record that is not in the
 * target through no fault of its own: whether it is lost depends on what the step does next.
 *
 * @param error the database's reason
 * @param remark EtlTrail's own reason, where the database gave none
 */
record TransactionOutcome(
        Outcome outcome,
        @Nullable SQLException error,
        @Nullable Rejection remark) {
    static final TransactionOutcome WRITTEN = of(Outcome.WRITTEN, null);
    static final TransactionOutcome INSERTED = of(Outcome.INSERTED, null);
    static final TransactionOutcome UPDATED = of(Outcome.UPDATED, null);
    static final TransactionOutcome DELETED = of(Outcome.DELETED, null);
    static final TransactionOutcome IN_DOUBT = of(Outcome.IN_DOUBT, null);
    static final TransactionOutcome NO_ROW_CHANGED =
            filtered(RowMarks.NO_ROW_CHANGED, "The database changed no row for it.");
    static final TransactionOutcome REMOVED = filtered("REMOVED_BY_WRITER", "The writer removed it from its chunk.");

    static TransactionOutcome of(Outcome outcome, @Nullable SQLException error) {
        return new TransactionOutcome(outcome, error, null);
    }

    static TransactionOutcome written(Outcome kind) {
        return switch (kind) {
            case INSERTED -> INSERTED;
            case UPDATED -> UPDATED;
            case DELETED -> DELETED;
            default -> WRITTEN;
        };
    }

    private static TransactionOutcome filtered(String code, String message) {
        return new TransactionOutcome(Outcome.FILTERED, null, new Rejection(Phase.WRITE, code, message));
    }
}
