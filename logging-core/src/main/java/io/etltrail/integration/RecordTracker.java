package io.etltrail.integration;

import io.etltrail.Operation;
import io.etltrail.Status;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow.Origin;
import java.sql.Connection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides the outcome of each record of one step, from the framework's calls and the database's answers. Call each
 * method on the thread where the event happens. No method throws: an internal error marks the run's log as incomplete.
 *
 * <p>After a rollback, a chunk may be processed and written again, whole or in parts. The next read tells the tracker
 * that the framework has given up on the rest of that chunk. When the step ends, every remaining record gets an
 * outcome.
 */
public interface RecordTracker {

    TrackedStep step();

    // Reading

    void beforeRead();

    /** An item was read. The origin's source must come from {@link TrackedStep#addInput}. */
    default void read(Object item, @Nullable Origin origin) {
        read(item, origin, null);
    }

    /**
     * An item was read from this {@linkplain RecordInput#line line}. If the record fails, the line is kept instead of
     * the item.
     */
    void read(Object item, @Nullable Origin origin, @Nullable RecordInput line);

    /**
     * A read has thrown. The record is rejected if the step goes on, or if it was the record's own fault.
     *
     * @param key a substitute for the record's key, such as "orders.csv:42"
     * @param isFaultOfSource whether the file or the database has failed, rather than one record in it
     */
    default void readFailed(Exception error, @Nullable String key, @Nullable Origin origin, boolean isFaultOfSource) {
        readFailed(error, key, origin, null, isFaultOfSource);
    }

    /** A read has thrown, and the text of the line that could not be read is known. */
    void readFailed(
            Exception error,
            @Nullable String key,
            @Nullable Origin origin,
            @Nullable RecordInput line,
            boolean isFaultOfSource);

    /**
     * Supplies the line's values by field name, so that the rejection can name the wrong field. Call it before
     * {@link #readFailed}.
     */
    void fieldsOf(Exception error, Map<String, String> fields);

    void skippedInRead();

    /**
     * Announces that the calling thread's next item is an attempt to load a failed record again. An integration calls
     * this through {@code Attempt.announce}.
     *
     * @param key the key to use if the item has none
     */
    void nextReadRepairs(String failure, @Nullable String key);

    /** Whether the calling thread has announced a repair's item, and no read has followed. */
    boolean awaitsRepairedItem();

    // Processing, which a step may leave out

    /**
     * An item is about to be processed. Returns false if the calling thread is only processing it for another thread's
     * chunk.
     */
    boolean beforeProcess();

    /** An item was processed. A null output means that it was filtered. */
    void processed(Object item, @Nullable Object output);

    void processFailed(Object item, Exception error);

    void skippedInProcess(Object item, Throwable error);

    // Writing

    void beforeWrite(List<?> outputs);

    /** The writer has returned. The outputs are those that it has left in the chunk. */
    default void wrote(List<?> outputs) {
        wrote(outputs, Collections.emptyMap());
    }

    /**
     * The writer has returned, after removing some outputs from the chunk with an exception. The map gives the
     * exception for each of those, and compares outputs by identity.
     */
    void wrote(List<?> outputs, Map<Object, Throwable> removedWith);

    default void writeFailed(List<?> outputs, Exception error) {
        writeFailed(outputs, Collections.emptyMap(), error);
    }

    void writeFailed(List<?> outputs, Map<Object, Throwable> removedWith, Exception error);

    void skippedInWrite(Object output, Throwable error);

    /** Counts a retry within one transaction, for the meters. A retry after a rollback is counted without this call. */
    void retried();

    /** Whether the calling thread's chunk is being written. */
    boolean isWriting();

    // Hints from a writer that the integration controls

    /** The writer's next JDBC batch has one set of parameters for each of these outputs. */
    void nextWriteIsFor(List<?> outputs);

    void wroteAs(Object output, Operation operation);

    /**
     * Declares that the writer only runs statements on this connection. If the connection is watched, a kill during the
     * very first write then leaves no record in doubt, although no statement has been seen yet.
     */
    void writesOnlyOn(Connection connection);

    // Threads

    /** Counts the calling thread's SQL for the step, until the returned action is run or the step ends. */
    Runnable bindThread();

    /**
     * Declares which chunk the calling thread works on, until the returned action is run. It is for steps that have
     * several chunks in progress at once.
     *
     * @param chunk any object that identifies the chunk through all its retries
     * @param isComplete asked after each transaction whether the framework is done with the chunk
     */
    Runnable enterChunk(Object chunk, BooleanSupplier isComplete);

    /**
     * Call this when the writer passes its records to a worker, whose transaction decides their outcome instead of the
     * step's. The worker must run the returned task in place of the given one, or the records stay in doubt.
     *
     * @param status gives RUNNING until the task has a result
     */
    Runnable handOver(Runnable task, Supplier<Status> status);

    // Transactions

    /** Joins the calling thread's transaction now. Otherwise its first read, write or report does so. */
    void transactionBegins();

    /**
     * For a step without items, reports the framework's own count of the rows written in this transaction. Call it just
     * before the transaction ends. It is ignored once the step's code has reported a write itself.
     */
    void countWrites(long rows);

    /** Adds to the commit time of a step without items, whose commits the tracker does not time. */
    void addCommitTime(long nanos);
}
