package io.etltrail.batch.internal.transactions;

import io.etltrail.integration.TrackedStep;
import io.etltrail.integration.TransactionListener;
import io.etltrail.integration.TransactionListener.End;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Listens to the transaction on the calling thread. */
public final class SpringTransactions {
    /** Early, so that a writer that flushes in its own beforeCommit finds its records journaled. */
    private static final int TRACKING_ORDER = Ordered.HIGHEST_PRECEDENCE + 1;

    private SpringTransactions() {}

    /**
     * Returns an object that identifies the current transaction, or null if there is none or its synchronization is
     * off.
     */
    public static @Nullable Object current() {
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            return null;
        }
        if (TransactionSynchronizationManager.getResource(Identity.class) instanceof Identity known) {
            return known;
        }
        Identity begun = new Identity();
        TransactionSynchronizationManager.registerSynchronization(begun);
        begun.resume();
        return begun;
    }

    /**
     * Registers the listener with the current transaction. Returns false if there is none or its synchronization is
     * off. In strict mode, lost log entries prevent the commit.
     */
    public static boolean join(TrackedStep step, TransactionListener listener) {
        return register(new TransactionSynchronization() {
            @Override
            public int getOrder() {
                return listener.goesFirst() ? TRACKING_ORDER : LOWEST_PRECEDENCE;
            }

            @Override
            public void beforeCommit(boolean readOnly) {
                listener.beforeCommit();
                UnauditedError.throwIfUnaudited(step);
            }

            @Override
            public void afterCommit() {
                listener.afterCommit();
            }

            @Override
            public void afterCompletion(int status) {
                listener.ended(endOf(status));
            }
        });
    }

    /** Runs the action after all listeners of the transaction, or at once if its synchronization is off. */
    public static void afterCompletion(Runnable action) {
        TransactionSynchronization completion = new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                action.run();
            }
        };
        if (!register(completion)) {
            action.run();
        }
    }

    static End endOf(int status) {
        return switch (status) {
            case TransactionSynchronization.STATUS_COMMITTED -> End.COMMITTED;
            case TransactionSynchronization.STATUS_ROLLED_BACK -> End.ROLLED_BACK;
            default -> End.UNKNOWN;
        };
    }

    private static boolean register(TransactionSynchronization synchronization) {
        boolean isActive = TransactionSynchronizationManager.isSynchronizationActive();
        if (isActive) {
            TransactionSynchronizationManager.registerSynchronization(synchronization);
        }
        return isActive;
    }

    /**
     * Spring exposes no object for a transaction, so this one stands for it. It is bound to the thread whenever the
     * transaction is.
     */
    private static final class Identity implements TransactionSynchronization {

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void suspend() {
            TransactionSynchronizationManager.unbindResourceIfPossible(Identity.class);
        }

        @Override
        public void resume() {
            TransactionSynchronizationManager.bindResource(Identity.class, this);
        }

        @Override
        public void afterCompletion(int status) {
            suspend();
        }
    }
}
