package io.etltrail.batch.internal.tracking;

import io.etltrail.Outcome;
import io.etltrail.internal.scope.Router;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.spi.RecordRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends what user code reports to a chunk step's ledger, and for any other step to its transaction.
 *
 * @param open the run's live list of open steps
 */
record ReportRouter(List<StepTracker> open) implements Router {

    @Override
    public void count(StepScope step, Outcome outcome, long records) {
        Ledger ledger = ledgerOf(step);
        if (ledger == null) {
            TransactionalWrites.ROUTER.count(step, outcome, records);
        } else {
            ledger.reported(outcome, records);
        }
    }

    @Override
    public void record(StepScope step, RecordRow row) {
        Ledger ledger = ledgerOf(step);
        if (ledger == null) {
            TransactionalWrites.ROUTER.record(step, row);
        } else {
            ledger.reported(row);
        }
    }

    private @Nullable Ledger ledgerOf(StepScope step) {
        for (StepTracker each : open) {
            if (each.scope() == step) {
                return each.followsItems() ? each.ledger() : null;
            }
        }
        return null;
    }
}
