package io.etltrail.batch.internal.batch6;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.integration.RecordTracker;
import io.etltrail.integration.TrackedStep;
import java.util.function.BooleanSupplier;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Counts a tasklet's transactions, and adds to each the writes that the tasklet reported to its
 * {@code StepContribution}.
 */
final class TaskletCounts {
    private final TrackedStep step;
    private final BatchStep execution;
    private final StepEvents events;
    private final RecordTracker records;
    private final BooleanSupplier hasItems;
    private volatile boolean followsTransactions;
    private long writesSeen;

    /**
     * {@code hasItems} is a supplier because a step whose item listener was registered manually turns out to have items
     * only during its first transaction.
     */
    TaskletCounts(
            TrackedStep step, BatchStep execution, StepEvents events, RecordTracker records, BooleanSupplier hasItems) {
        this.step = step;
        this.execution = execution;
        this.events = events;
        this.records = records;
        this.hasItems = hasItems;
    }

    /**
     * Synchronizations run in the order of registration. Ours is registered first, so that the contribution is added
     * before the record tracker journals the writes.
     */
    void transactionBegins() {
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            followsTransactions = true;
            TransactionSynchronizationManager.registerSynchronization(new OwnTransaction());
            records.transactionBegins();
        }
    }

    /** Logs Batch's own counts for whatever we could not count ourselves. */
    void stepEnds() {
        step.count(execution.counts(!followsTransactions));
    }

    /** Batch holds the step's lock during this call, so no other thread changes the write count. */
    private synchronized void addContribution() {
        long contributed = execution.raw().getWriteCount() - writesSeen;
        writesSeen += contributed;
        records.countWrites(contributed);
    }

    private synchronized void transactionEnded(int status) {
        if (status == TransactionSynchronization.STATUS_COMMITTED) {
            events.committed();
        } else {
            writesSeen = execution.raw().getWriteCount(); // After a failed commit, Batch takes its write count back.
        }
        step.count(Counts.UNKNOWN
                .plus(Count.COMMITS, status == TransactionSynchronization.STATUS_COMMITTED ? 1 : 0)
                .plus(Count.ROLLBACKS, status == TransactionSynchronization.STATUS_ROLLED_BACK ? 1 : 0));
    }

    private final class OwnTransaction implements TransactionSynchronization {
        private long endingSince;

        @Override
        public void beforeCommit(boolean readOnly) {
            beforeCompletion();
        }

        @Override
        public void beforeCompletion() {
            if (endingSince == 0 && !hasItems.getAsBoolean()) {
                endingSince = System.nanoTime();
                addContribution();
            }
        }

        @Override
        public void afterCompletion(int status) {
            if (!hasItems.getAsBoolean()) {
                records.addCommitTime(System.nanoTime() - endingSince);
                transactionEnded(status);
            }
        }
    }
}
