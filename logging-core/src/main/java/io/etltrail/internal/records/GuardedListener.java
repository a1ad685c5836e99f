package io.etltrail.internal.records;

import io.etltrail.integration.TransactionListener;
import io.etltrail.internal.watch.StatementFate;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Runs a transaction's callbacks through a guard that catches exceptions, which would otherwise fail the job. */
record GuardedListener(
        boolean goesFirst,
        Executor guard,
        Runnable onBeforeCommit,
        Runnable onAfterCommit,
        Consumer<StatementFate> onEnd)
        implements TransactionListener {

    static StatementFate fateOf(End end) {
        return switch (end) {
            case COMMITTED -> StatementFate.COMMITTED;
            case ROLLED_BACK -> StatementFate.ROLLED_BACK;
            case UNKNOWN -> StatementFate.UNKNOWN;
        };
    }

    @Override
    public void beforeCommit() {
        guard.execute(onBeforeCommit);
    }

    @Override
    public void afterCommit() {
        guard.execute(onAfterCommit);
    }

    @Override
    public void ended(End end) {
        guard.execute(() -> onEnd.accept(fateOf(end)));
    }
}
