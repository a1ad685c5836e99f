package io.etltrail.batch.internal.batch6;

import io.etltrail.Status;
import io.etltrail.batch.internal.transactions.GlobalTransaction;
import io.etltrail.batch.internal.transactions.SpringTransactions;
import io.etltrail.integration.Framework;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;
import io.etltrail.integration.TrackedStep;
import io.etltrail.integration.TransactionListener;
import io.etltrail.integration.WriterTraits;
import java.sql.Connection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.ChunkContext;

/** Translates Spring Batch's item and transaction callbacks for one step execution into calls of the record tracker. */
final class StepItems implements Framework {
    /** The previous MDC of a worker thread, while it processes an item for the chunk engine. */
    private static final ThreadLocal<@Nullable Mdc> BEFORE_PROCESSING = new ThreadLocal<>();

    private final TrackedStep scope;
    private final StepShape shape;
    private final StepEvents events;
    private final BooleanSupplier hasItems;
    private final boolean hasGlobalTransactions;
    private final RepositoryTables repositoryTables = new RepositoryTables();
    private final RecordTracker records;
    private final FileLines lines;
    private final Thread stepThread = Thread.currentThread();
    private final ChunkIds chunkIds;
    private volatile boolean losesSightOfWrites;

    /** Set when the first chunk begins, and cleared when that chunk is written. */
    private volatile @Nullable Connection writersConnection;

    StepItems(
            Integration integration,
            TrackedStep scope,
            BatchStep execution,
            StepShape shape,
            StepEvents events,
            BooleanSupplier hasItems) {
        this.scope = scope;
        this.shape = shape;
        this.events = events;
        this.hasItems = hasItems;
        hasGlobalTransactions = shape.hasGlobalTransactions();
        chunkIds = new ChunkIds(execution);
        lines = new FileLines(scope, shape);
        records = integration.track(scope, this);
    }

    RecordTracker records() {
        return records;
    }

    /**
     * On the tasklet engine, a chunk keeps its {@code ChunkContext} through retries, which may run on any thread of the
     * step. So the context identifies the chunk.
     */
    void chunkBegins(ChunkContext context) {
        SpringTransactions.afterCompletion(records.enterChunk(context, context::isComplete));
        records.transactionBegins();
    }

    void beforeRead() {
        records.beforeRead();
        lines.beforeRead();
    }

    void read(Object item) {
        lines.tellRead(item, records);
    }

    void readFailed(Exception error) {
        lines.tellFailure(error, records);
    }

    void beforeProcess() {
        if (!records.beforeProcess()) {
            BEFORE_PROCESSING.set(Mdc.put(scope));
        }
    }

    /** Restores the thread's MDC, and returns the tracker to which the caller reports the result. */
    RecordTracker afterProcess() {
        Mdc before = Thread.currentThread() == stepThread ? null : BEFORE_PROCESSING.get();
        if (before != null) {
            BEFORE_PROCESSING.remove();
            before.restore();
        }
        return records;
    }

    void beforeWrite(List<?> items) {
        Connection connection = writersConnection;
        if (connection != null) {
            writersConnection = null;
            records.writesOnlyOn(connection);
        }
        records.beforeWrite(items);
        if (losesSightOfWrites) {
            // The task that this returns is never run, so the items stay in doubt.
            records.handOver(() -> {}, () -> Status.RUNNING);
        }
    }

    void stepEnds(Status status) {
        lines.close(status == Status.SUCCEEDED);
    }

    @Override
    public WriterTraits firstChunkBegins() {
        events.beforeFirstRead();
        StepWriters writers = new StepWriters(shape.writer());
        losesSightOfWrites = !LocalChunking.follow(writers.all());
        writersConnection = writers.onlyConnection();
        return writers.traits();
    }

    @Override
    public boolean join(TransactionListener listener) {
        chunkIds.transactionBegins();
        return SpringTransactions.join(scope, listener);
    }

    /**
     * Returns null where the repository cannot prove a commit. With several threads, the counts do not belong to one
     * chunk, and a JTA transaction may still commit after its process has died.
     */
    @Override
    public @Nullable String chunkId() {
        return shape.mayReadOnThreads() || hasGlobalTransactions || Thread.currentThread() != stepThread
                ? null
                : chunkIds.current();
    }

    @Override
    public boolean rereadsAfterRollback() {
        return shape.rereadsAfterRollback();
    }

    @Override
    public void chunkCommitted() {
        events.committed();
    }

    @Override
    public @Nullable Object transaction() {
        return SpringTransactions.current();
    }

    @Override
    public boolean hasItems() {
        return hasItems.getAsBoolean();
    }

    @Override
    public boolean isBookkeeping(String table) {
        return repositoryTables.isUsedByRepository(table, () -> !hasItems() || records.isWriting());
    }

    @Override
    public boolean isInListener() {
        return CallStack.isInListener();
    }

    @Override
    public void ranUncommittedStatement() {
        if (hasGlobalTransactions) {
            GlobalTransaction.wrote();
        }
    }

    @Override
    public boolean endsClosedConnection(Consumer<TransactionListener.End> connection) {
        return hasGlobalTransactions && GlobalTransaction.tellOfEnd(connection);
    }
}
