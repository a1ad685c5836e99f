package io.etltrail.batch.internal.transactions;

import io.etltrail.integration.TransactionListener.End;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Reports the result of a JTA transaction to its connections, which are closed before it ends and never see its commit.
 * It registers with the transaction at the first write, because a connection may be closed while Spring has suspended
 * the transaction, and no synchronization can be added then.
 */
public final class GlobalTransaction implements TransactionSynchronization {
    private static final ThreadLocal<@Nullable GlobalTransaction> LAST_WRITTEN_IN = new ThreadLocal<>();

    private final List<Consumer<End>> closedConnections = new ArrayList<>();

    private GlobalTransaction() {}

    /** Call it when the thread has written on a connection that is in a transaction. */
    public static void wrote() {
        if (TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive()
                && !TransactionSynchronizationManager.hasResource(GlobalTransaction.class)) {
            GlobalTransaction joined = new GlobalTransaction();
            TransactionSynchronizationManager.registerSynchronization(joined);
            joined.resume();
        }
    }

    /**
     * Passes the transaction's result to the consumer once it ends. Returns false if the thread has not written in a
     * transaction that is still open.
     */
    public static boolean tellOfEnd(Consumer<End> connection) {
        GlobalTransaction open = LAST_WRITTEN_IN.get();
        return open != null && open.closedConnections.add(connection);
    }

    /** Runs first, so that the result of each statement is known before any record gets its outcome. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        TransactionSynchronizationManager.unbindResourceIfPossible(GlobalTransaction.class);
    }

    @Override
    public void resume() {
        TransactionSynchronizationManager.bindResource(GlobalTransaction.class, this);
        LAST_WRITTEN_IN.set(this);
    }

    @Override
    public void afterCompletion(int status) {
        suspend();
        LAST_WRITTEN_IN.remove();
        closedConnections.forEach(connection -> connection.accept(SpringTransactions.endOf(status)));
    }
}
