package io.etltrail.internal.records;

import io.etltrail.Outcome;
import io.etltrail.integration.Framework;
import io.etltrail.integration.WriterTraits;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.OutcomeRouter;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.spi.RecordRow;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * In a step without items, passes each write that user code reports to the current transaction, which may be one that
 * the code began itself. A write that is reported outside a transaction is logged directly.
 */
final class TransactionRouter implements OutcomeRouter {

    private final StepScope step;
    private final Framework framework;
    private final WriterKnowledge writer;
    private final LateCommits lateCommits;
    private final Map<Object, ReportingTransaction> open = Collections.synchronizedMap(new IdentityHashMap<>(2));
    private volatile boolean reportsItsOwnWrites;

    TransactionRouter(StepScope step, Framework framework) {
        this.step = step;
        this.framework = framework;
        writer = WriterKnowledge.of(WriterTraits.UNKNOWN, step.records());
        lateCommits = new LateCommits(step);
    }

    @Override
    public void count(StepScope reportedTo, Outcome outcome, long count) {
        ReportingTransaction transaction = outcome.isWritten() ? current() : null;
        if (transaction != null && transaction.takesReports()) {
            transaction.count(outcome, count);
        } else {
            DIRECT.count(reportedTo, outcome, count);
        }
    }

    @Override
    public void record(StepScope reportedTo, RecordRow row, @Nullable Amounts amounts) {
        ReportingTransaction transaction = row.outcome().isWritten() ? current() : null;
        if (transaction != null && transaction.takesReports()) {
            transaction.add(row, amounts);
        } else {
            DIRECT.record(reportedTo, row, amounts);
        }
    }

    /**
     * Adds the framework's write count, unless the step's code reports its own writes, which would then count twice.
     */
    void countUnlessReported(long rows) {
        tell(transaction -> {
            if (transaction.hasReports()) {
                reportsItsOwnWrites = true;
            }
        });
        if (rows > 0 && !reportsItsOwnWrites) {
            count(step, Outcome.WRITTEN, rows);
        }
    }

    void tell(Consumer<ReportingTransaction> event) {
        ReportingTransaction transaction = current();
        if (transaction != null) {
            event.accept(transaction);
        }
    }

    void unwrapped() {
        writer.sawUnwrap();
    }

    void close() {
        lateCommits.close();
    }

    /**
     * Returns the calling thread's transaction, and joins it on first use. Null if there is none, or if it cannot be
     * joined.
     */
    @Nullable
    ReportingTransaction current() {
        Object key = framework.transaction();
        if (key == null) {
            return null;
        }
        ReportingTransaction known = open.get(key);
        if (known != null) {
            return known;
        }
        ReportingTransaction begun = new ReportingTransaction(step, writer, lateCommits);
        if (!framework.join(new GuardedListener(false, this::guarded, begun::beforeCommit, () -> {}, fate -> {
            open.remove(key);
            begun.ended(fate);
        }))) {
            return null;
        }
        open.put(key, begun);
        return begun;
    }

    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            step.run().lose("a transaction could not be followed", e);
        }
    }
}
