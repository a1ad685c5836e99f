package io.etltrail.batch.internal.tracking;

import io.etltrail.internal.journal.Verdict;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Questions about the transaction on this thread. */
final class Transactions {

    private Transactions() {}

    /** The chunk engine's default transaction manager rolls nothing back. */
    static boolean canRollBack() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.getResourceMap().keySet().stream()
                        .noneMatch(owner -> Members.is(owner, "ResourcelessTransactionManager"));
    }

    static Verdict.Kind verdict(int completionStatus) {
        return switch (completionStatus) {
            case TransactionSynchronization.STATUS_COMMITTED -> Verdict.Kind.COMMITTED;
            case TransactionSynchronization.STATUS_ROLLED_BACK -> Verdict.Kind.VOID;
            default -> Verdict.Kind.IN_DOUBT;
        };
    }

    /** Runs the action at once if the transaction tells nobody of its end. */
    static void afterCompletion(Runnable action) {
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            action.run();
            return;
        }
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                action.run();
            }
        });
    }
}
