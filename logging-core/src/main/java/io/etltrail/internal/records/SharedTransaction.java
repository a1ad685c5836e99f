package io.etltrail.internal.records;

import io.etltrail.internal.journal.ChunkId;
import io.etltrail.internal.records.TrackedRecord.EarlierAttempts;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a chunk's writes commit in the same transaction as the framework's bookkeeping, such as Spring
 * Batch's job repository. Only then can the bookkeeping prove after a crash whether the writes committed.
 */
final class SharedTransaction {

    private final StepRecords step;
    private @Nullable Object connection;
    private boolean isSplit;

    SharedTransaction(StepRecords step) {
        this.step = step;
    }

    /** Notes the connection of a bookkeeping statement, which is null if the statement cannot be rolled back. */
    void bookkeepingOn(@Nullable Object other) {
        isSplit |= other == null || (connection != null && !connection.equals(other));
        connection = other;
    }

    /**
     * Notes a write that ran during the commit. This chunk already has its id, but if the write was outside the shared
     * transaction, later chunks get none.
     */
    void wroteDuringCommit(SqlExecution write) {
        if (!shares(write)) {
            step.writer().sawWriteOutsideChunk();
        }
    }

    /**
     * Returns the id by which recovery finds the chunk in the bookkeeping, or null if the bookkeeping would prove
     * nothing. Call it just before the commit.
     */
    @Nullable
    ChunkId chunkId(WriteAttempt attempt) {
        Object shared = connection;
        if (shared == null
                || isSplit
                || !step.writer().writesOnlyInChunk()
                || !attempt.hasWrites()
                || !attempt.allWrites(this::shares)
                || attempt.records().stream()
                        .anyMatch(record -> record.earlierAttempts == EarlierAttempts.MAY_BE_IN_TARGET)) {
            return null;
        }
        String name = step.chunkId();
        return name == null ? null : new ChunkId(name, step.scope().sql().tablesOnceCommitted(shared));
    }

    private boolean shares(SqlExecution write) {
        return write.fate() == StatementFate.ROLLED_BACK
                || (write.fate() == StatementFate.PENDING && write.connection().equals(connection));
    }
}
