package io.etltrail.internal.records;

import io.etltrail.Count;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Status;
import io.etltrail.integration.Framework;
import io.etltrail.internal.records.TrackedRecord.EarlierAttempts;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.OutcomeBuffer;
import io.etltrail.internal.scope.OutcomeRouter;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TimedPhase;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Manages the chunks of one step. It finds the chunk that a thread is working on, and logs the records that the
 * framework has given up on. It keeps only the chunks in progress, so its memory does not grow with the input.
 */
final class StepRecords implements OutcomeRouter {
    private static final RecordRow.Rejection WORKER_FAILED = new RecordRow.Rejection(
            Phase.WRITE, "WORKER_FAILED", "The worker that had its chunk failed. A restart does not read it again.");

    private final StepScope scope;
    private final Framework framework;
    private final ItemRows rows;
    private final LateCommits lateCommits;
    private final SkipWarnings skipWarnings;
    private final RepairedItems repairs = new RepairedItems();
    private final Set<ChunkTracker> chunks = new LinkedHashSet<>();
    private final Map<Thread, ChunkTracker> byThread = new HashMap<>();

    private final IdentityHashMap<Object, ChunkTracker> announced = new IdentityHashMap<>();
    private final Map<ChunkTracker, Supplier<Status>> handedOver = new HashMap<>();

    /** Records that the framework will not try again. Whether they are lost depends on whether the step goes on. */
    private final List<TrackedRecord> givenUp = new ArrayList<>();

    /** The chunk of a framework that runs one at a time and never calls {@code enter}. All threads share it. */
    private @Nullable ChunkTracker onlyChunk;

    /** Null until the first chunk begins. */
    private volatile @Nullable WriterKnowledge writer;

    /**
     * Whether any write was seen in the latest failed transaction that left records in doubt. Null if there was no such
     * transaction.
     */
    private @Nullable Boolean doubtSawWrites;

    private boolean processesOnThreads;
    private boolean closed;

    StepRecords(StepScope scope, Framework framework) {
        this.scope = scope;
        this.framework = framework;
        rows = new ItemRows(scope);
        lateCommits = new LateCommits(scope);
        skipWarnings = new SkipWarnings(scope);
    }

    /**
     * Binds the calling thread to the chunk with this key, until the returned action is run.
     *
     * @param isComplete is asked after each transaction whether the framework has finished with the chunk
     */
    synchronized Runnable enter(Object key, BooleanSupplier isComplete) {
        return enter(announced.computeIfAbsent(key, unused -> new ChunkTracker(this, rows, isComplete)));
    }

    /** Binds the calling thread to the chunk, until the returned action is run. */
    private synchronized Runnable enter(ChunkTracker chunk) {
        Thread thread = Thread.currentThread();
        ChunkTracker before = byThread.put(thread, chunk);
        return () -> guarded(() -> byThread.compute(thread, (unused, current) -> before));
    }

    synchronized boolean hasEnteredChunk() {
        return byThread.containsKey(Thread.currentThread());
    }

    /** Tells the calling thread's chunk of an event. */
    synchronized void tell(Consumer<ChunkTracker> event) {
        if (!closed) {
            event.accept(chunk());
        }
    }

    /** Adds the time for an item that was processed on a thread other than its chunk's. */
    synchronized void processedOnThread(long nanos) {
        processesOnThreads = true;
        scope.addTime(TimedPhase.PROCESS, nanos);
    }

    void retried() {
        scope.spans().tell(span -> span.retried());
    }

    /**
     * Called when the writer passes its records to a worker, whose transaction then decides their outcomes. The worker
     * must run the returned task in place of the given one, or the records stay in doubt.
     */
    synchronized Runnable handOver(Runnable task, Supplier<Status> status) {
        ChunkTracker chunk = splitOffOffered();
        if (chunk == null) {
            return task;
        }
        handedOver.put(chunk, status);
        return () -> {
            Runnable leave = enter(chunk);
            guarded(chunk::workerStarts);
            try {
                task.run();
            } finally {
                leave.run();
                workerEnded(chunk);
            }
        };
    }

    // Reports from user code

    /** The items are already counted, so a count from user code only divides them into inserts, updates and deletes. */
    @Override
    public synchronized void count(StepScope step, Outcome outcome, long count) {
        if (!outcome.isWritten()) {
            scope.warnOnce(
                    "count", "A chunk step counts its own rejects and filters. Report an item with record(key).");
        } else if (outcome != Outcome.WRITTEN && !chunk().reported(outcome.count(), count)) {
            scope.log(new OutcomeBuffer().count(outcome.count(), count));
        }
    }

    @Override
    public synchronized void record(StepScope step, RecordRow row, @Nullable Amounts amounts) {
        if (amounts != null && scope.records().totalProperties().isEmpty()) {
            scope.warnOnce("amount", "A chunk step takes its amounts from its items. Name them in records.totals.");
        }
        if (!chunk().reported(row)) {
            scope.warnOnce(
                    "record", "record(key) named no item of the current chunk. Set the step's record key to match it.");
            if (row.outcome().isWritten()) {
                count(step, row.outcome(), 1);
            }
        }
    }

    // Reports from the watched connections

    /** Whether bound values could tie a statement to a record. */
    boolean wantsValues() {
        WriterKnowledge known = writer;
        return known != null && !known.traits().isByPlace() && rows.hasSeenKeys();
    }

    /**
     * Passes a statement to the chunk if the writer ran it. The supplier tells whether a listener ran it instead. That
     * is costly, so it is asked last.
     */
    synchronized void executed(SqlExecution execution, BooleanSupplier isFromListener) {
        if (isWritersTurn() && !isFromListener.getAsBoolean()) {
            if (execution.kind() != SqlExecution.Kind.READ && !writer().writesBySql()) {
                writer().sawWrite();
                if (execution.fate() == StatementFate.PENDING) {
                    chunk().writerKnowledgeChanged();
                }
            }
            chunk().executed(execution);
        }
    }

    /**
     * Notes that the writer uses SQL as soon as it prepares a write, since it may fail while it fills the batch and
     * never execute it.
     */
    synchronized void preparedWrite(BooleanSupplier isFromListener) {
        if (isWritersTurn() && !writer().writesBySql() && !isFromListener.getAsBoolean()) {
            writer().sawWrite();
            chunk().writerKnowledgeChanged();
        }
    }

    /** Notes that the writer writes only through a watched connection, before any statement has shown it. */
    synchronized void expectOnlySql() {
        if (writer != null) {
            writer.sawWrite();
        }
    }

    synchronized void bookkeepingOn(@Nullable Object connection) {
        if (writer != null && !closed) {
            chunk().bookkeepingOn(connection);
        }
    }

    /** Whether the writer is writing the calling thread's chunk. */
    synchronized boolean isWriting() {
        return !closed && chunk().isWriting();
    }

    synchronized void beforeLastingWrite() {
        if (isWritersTurn()) {
            chunk().beforeLastingWrite();
        }
    }

    synchronized void unwrapped() {
        if (isWritersTurn()) {
            writer().sawUnwrap();
            chunk().writerKnowledgeChanged();
        }
    }

    /** The step has ended: every record that is still open gets its outcome. */
    synchronized void close(Status status) {
        if (writer == null) {
            logZeros();
        }
        closed = true;
        // The step can end as soon as a worker has its result, which may be before that worker calls workerEnded.
        List.copyOf(handedOver.entrySet()).stream()
                .filter(each -> each.getValue().get().hasEnded())
                .forEach(each -> workerEnded(each.getKey()));
        for (ChunkTracker chunk : chunks) {
            givenUp.addAll(chunk.takeUnlogged());
            chunk.close(status != Status.SUCCEEDED);
        }
        chunks.clear();
        announced.clear();
        settleGivenUp(status != Status.SUCCEEDED);
        lateCommits.close();
        if (scope.counts().orZero(Count.WRITTEN) == 0) {
            scope.log(zeros(ChunkLog.WRITE_KINDS));
        }
        rows.warnOfMissingProperties();
        skipWarnings.stepEnds();
    }

    // Calls from the chunks

    StepScope scope() {
        return scope;
    }

    RepairedItems repairs() {
        return repairs;
    }

    WriterKnowledge writer() {
        return Objects.requireNonNull(writer);
    }

    @Nullable
    String chunkId() {
        return framework.chunkId();
    }

    boolean processesOnThreads() {
        return processesOnThreads;
    }

    /**
     * Registers the chunk and joins its transaction. Returns whether the framework will report that transaction's end.
     */
    boolean begin(ChunkTracker chunk) {
        if (writer == null) {
            writer = WriterKnowledge.of(framework.firstChunkBegins(), scope.records());
            logZeros();
        }
        chunks.add(chunk);
        return framework.join(
                new GuardedListener(true, this::guarded, chunk::beforeCommit, chunk::afterCommit, chunk::ended));
    }

    /** Takes the records that a chunk has left behind. They get no outcome if the framework will read them again. */
    void giveUpBeforeReading(List<TrackedRecord> left) {
        if (!left.isEmpty() && framework.rereadsAfterRollback()) {
            left.forEach(ChunkLog::voidPendingAlone);
        } else {
            givenUp.addAll(left);
        }
    }

    void settleOnceCommitted(@Nullable TransactionWrites writes, List<SqlExecution> uncommitted) {
        if (!uncommitted.isEmpty()) {
            writer().sawWriteOutsideChunk();
        }
        if (writes != null) {
            lateCommits.add(writes, uncommitted);
        }
    }

    void transactionEnded(ChunkTracker chunk, StatementFate fate, boolean isComplete) {
        if (isComplete) {
            givenUp.addAll(chunk.takeUnlogged());
            chunks.remove(chunk);
            announced.values().remove(chunk);
        }
        // The commit saved the reader's position past the records that were given up, so not even a restart reads them
        // again.
        if (fate == StatementFate.COMMITTED) {
            settleGivenUp(false);
            framework.chunkCommitted();
        }
    }

    void skipped(long position, RecordRow.Rejection why) {
        skipWarnings.skipped(position, why);
    }

    void warnOfReusedItem() {
        scope.warnOnce(
                "reuse",
                "Its reader returns one object with changing contents, so a chunk holds only the last of them, and the"
                        + " others are lost. Return a new object for each record.");
    }

    void warnOfEarlyCommit() {
        scope.warnOnce(
                "rollback",
                "A chunk failed after some of its writes had committed, which the step cannot roll back. A retry or a"
                        + " restart may write them twice. Give the step the transaction manager of its target.");
    }

    /**
     * Notes that a failed transaction left records in doubt. A retry may resolve that, so the warning is logged now
     * only if the writer's work cannot be rolled back.
     */
    void noteDoubt(boolean sawWrites) {
        doubtSawWrites = sawWrites;
        if (writer().cannotBeRolledBack()) {
            warnOfDoubt();
        }
    }

    void warnOfDoubt() {
        if (doubtSawWrites != null && !scope.hasWarned("rollback")) {
            scope.warnOnce("rollback", writer().whyInDoubt(doubtSawWrites));
        }
    }

    private @Nullable ChunkTracker splitOffOffered() {
        ChunkTracker chunk = closed ? null : chunk().handOver();
        if (chunk != null) {
            chunks.add(chunk);
        }
        return chunk;
    }

    private boolean isWritersTurn() {
        return writer != null && !closed && chunk().isWritersTurn();
    }

    private ChunkTracker chunk() {
        ChunkTracker chunk = byThread.isEmpty() ? null : byThread.get(Thread.currentThread());
        if (chunk != null) {
            return chunk;
        }
        if (onlyChunk == null) {
            onlyChunk = new ChunkTracker(this, rows, () -> false);
        }
        return onlyChunk;
    }

    /**
     * Logs a worker's records. If some were not written, it holds the watermarks, because the reader has moved past
     * them and a restart will not read them again.
     */
    private void workerEnded(ChunkTracker chunk) {
        guarded(() -> {
            Supplier<Status> status = handedOver.remove(chunk);
            if (status != null && chunks.remove(chunk)) {
                chunk.workerEnded(status.get() == Status.SUCCEEDED);
                List<TrackedRecord> left = chunk.takeUnlogged();
                if (!left.isEmpty()) {
                    scope.run().holdWatermarks("a worker of the step '" + scope.name() + "' failed");
                    left.forEach(record -> record.extrasToChange().undoneBecause = WORKER_FAILED);
                    settle(left, true);
                }
            }
        });
    }

    private void settleGivenUp(boolean restartReadsThem) {
        if (!givenUp.isEmpty()) {
            settle(givenUp, restartReadsThem);
            givenUp.clear();
        }
    }

    private void settle(List<TrackedRecord> left, boolean stepHasFailed) {
        ChunkLog log = new ChunkLog(scope, rows);
        for (TrackedRecord record : left) {
            boolean isReadAgain = stepHasFailed && record.earlierAttempts != EarlierAttempts.NONE;
            // An interrupt, as in a shutdown, says nothing about the record that was in hand.
            if (record.hasFailed() && !(isReadAgain && record.wasInterrupted())) {
                log.log(record, Outcome.REJECTED, rows.reasonOf(record));
                if (isReadAgain) {
                    scope.rejectIsReadAgain();
                }
            } else if (record.earlierAttempts == EarlierAttempts.MAY_BE_IN_TARGET) {
                log.log(record, Outcome.IN_DOUBT, record.extras().undoneBecause);
                warnOfDoubt();
            } else if (record.extras().wasRemoved && !isReadAgain) {
                log.log(record, Outcome.FILTERED, TransactionOutcome.REMOVED.remark());
            } else {
                log.log(record, isReadAgain ? Outcome.ROLLED_BACK : Outcome.LOST, record.extras().undoneBecause);
            }
        }
        log.flush();
    }

    /** Logs zeros, so that the step's counts show as 0 rather than as unknown. */
    private void logZeros() {
        List<Count> known = new ArrayList<>(List.of(Count.values()));
        if (scope.records().declaredOperation() == null) {
            known.removeAll(ChunkLog.WRITE_KINDS);
        }
        scope.log(zeros(known));
    }

    private static OutcomeBuffer zeros(List<Count> counts) {
        OutcomeBuffer zeros = new OutcomeBuffer();
        counts.forEach(count -> zeros.count(count, 0));
        return zeros;
    }

    /** Runs a callback of a transaction or a worker, and catches its exceptions, which would otherwise fail the job. */
    private synchronized void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            scope.run().lose("a chunk of '" + scope.name() + "' could not be followed", e);
        }
    }
}
