package io.etltrail.integration;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers the {@link RecordTracker}'s questions about the framework that runs a step. An integration implements it.
 * Each method is called on the thread whose transaction or chunk it is about.
 */
public interface Framework {

    /**
     * Returns any object that identifies the calling thread's transaction until it ends, or null outside a transaction.
     */
    @Nullable
    Object transaction();

    /** Registers the listener with the calling thread's transaction. Returns false if there is no transaction. */
    boolean join(TransactionListener listener);

    /**
     * Returns false for a step that reads no items, such as a tasklet. The writes that its code reports then commit or
     * roll back with their transaction.
     */
    default boolean hasItems() {
        return true;
    }

    /** Describes the step's writer. Called once as the first chunk begins, when the reader and the writer are open. */
    default WriterTraits firstChunkBegins() {
        return WriterTraits.UNKNOWN;
    }

    /** Called after a chunk has been added to the step's counts, which is the moment to report progress. */
    default void chunkCommitted() {}

    /** Whether a rollback puts the items back into the source, as with a message queue, to be read anew. */
    default boolean rereadsAfterRollback() {
        return false;
    }

    /** Whether the table belongs to the framework's own bookkeeping. Statements on such tables are not logged. */
    default boolean isBookkeeping(String table) {
        return false;
    }

    /**
     * Returns an id for the chunk that is about to commit, by which {@link Recovery#settleChunks} can ask after a crash
     * whether it committed. The id is kept only if the writer's statements and the {@linkplain #isBookkeeping
     * bookkeeping} were all seen in one transaction of one connection. Return null if the bookkeeping cannot show
     * whether the chunk committed.
     */
    default @Nullable String chunkId() {
        return null;
    }

    /** Whether the thread is in one of the user's listeners, whose statements are not the writer's. */
    default boolean isInListener() {
        return false;
    }

    /** For global (JTA) transactions: called when the thread has run a statement that is not yet committed. */
    default void ranUncommittedStatement() {}

    /**
     * For global transactions: called when the thread closes a connection before the transaction has ended. Return true
     * if you will pass the transaction's result to the consumer, before any listener gets it.
     */
    default boolean endsClosedConnection(Consumer<TransactionListener.End> connection) {
        return false;
    }
}
