package io.etltrail.internal.records;

import io.etltrail.Count;
import io.etltrail.Operation;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.records.TrackedRecord.Stage;
import io.etltrail.internal.scope.TimedPhase;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import io.etltrail.spi.Observer.ChunkSpan;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of one chunk, through all its transactions and retries. Callers lock its {@link StepRecords}.
 *
 * <pre>
 * IDLE → BEGUN → READING → PROCESSING ⇄ PROCESSED → WRITING → WRITE_ENDED → COMMITTING → COMMITTED → IDLE
 * </pre>
 *
 * A retry leaves out the reading, a rollback goes to IDLE from any state, and the step's end goes to CLOSED. A skip or a
 * filter is final as soon as the framework reports it. A write gets its outcome when its transaction ends.
 */
final class ChunkTracker {
    /** What the chunk's own thread is doing. The time spent in a state is added to that state's phase. */
    enum State {
        IDLE(null),
        BEGUN(null),
        READING(TimedPhase.READ),
        PROCESSING(TimedPhase.PROCESS),
        PROCESSED(TimedPhase.PROCESS),
        /** Other threads process the items, and count their own time. */
        AWAITING_PROCESSORS(null),
        WRITING(TimedPhase.WRITE),
        /** The writer has passed the records on to another thread. */
        HANDED_OVER(TimedPhase.WRITE),
        WRITE_ENDED(TimedPhase.COMMIT),
        COMMITTING(TimedPhase.COMMIT),
        COMMITTED(TimedPhase.COMMIT),
        CLOSED(null);

        private final @Nullable TimedPhase phase;

        State(@Nullable TimedPhase phase) {
            this.phase = phase;
        }
    }

    private static final RecordRow.Rejection OVERWRITTEN = new RecordRow.Rejection(
            Phase.READ, "OVERWRITTEN", "The reader filled the same object with a later record before it was written.");

    private final StepRecords step;
    private final ItemRows rows;
    private final BooleanSupplier isComplete;
    private final OpenRecords records = new OpenRecords();

    /** Write skips that are logged only at the transaction's end, since a write that threw may still have committed. */
    private final List<TrackedRecord> skipsToJudge = new ArrayList<>(0);

    private ChunkLog log;
    private ChunkWrites writes;
    private State state = State.IDLE;
    private long stateSince;
    private Transaction transaction = Transaction.unannounced();
    private StatementFate lastTransaction = StatementFate.COMMITTED;

    /** The record that was just read. If a read listener throws, the error belongs to this record. */
    private @Nullable TrackedRecord justRead;

    /** The latest failed read. It becomes a skip once the step is seen to continue. */
    private @Nullable Unreadable unreadable;

    private record Unreadable(TrackedRecord record, boolean isFaultOfSource) {}

    /**
     * The chunk's current transaction.
     *
     * @param isAnnounced whether the framework will report its end; if not, it counts as ended when the writer returns
     *     or throws
     */
    private record Transaction(Thread thread, boolean isAnnounced, ChunkSpan span) {
        static Transaction unannounced() {
            return new Transaction(Thread.currentThread(), false, (committed, written) -> {});
        }
    }

    ChunkTracker(StepRecords step, ItemRows rows, BooleanSupplier isComplete) {
        this.step = step;
        this.rows = rows;
        this.isComplete = isComplete;
        log = new ChunkLog(step.scope(), rows);
        writes = new ChunkWrites(step, rows, log);
    }

    /** Starts to follow the calling thread's transaction, unless the chunk already follows one. */
    void begin() {
        if (state == State.IDLE) {
            transaction = new Transaction(
                    Thread.currentThread(),
                    step.begin(this),
                    step.scope().spans().chunk());
            enter(State.BEGUN);
        }
    }

    // Reading

    void beforeRead() {
        begin();
        skippedInRead();
        justRead = null;
        if (state == State.BEGUN) {
            // A retry takes its items from the framework's buffer. A new read therefore means that the framework has
            // given up on the records that are left.
            step.giveUpBeforeReading(records.takeUnlogged());
        }
        enter(State.READING);
    }

    void read(Object input, RecordRow.@Nullable Origin origin, @Nullable RecordInput kept) {
        TrackedRecord record = rows.read(input, origin).keeping(kept);
        step.repairs().mark(record);
        records.add(record);
        justRead = record;
        for (TrackedRecord overwritten : records.overwrittenBy(record)) {
            log.log(overwritten, Outcome.LOST, OVERWRITTEN);
            step.warnOfReusedItem();
        }
        if (step.processesOnThreads()) {
            enter(State.AWAITING_PROCESSORS);
        }
    }

    /**
     * A read has thrown.
     *
     * @param isFaultOfSource whether the file or the database has failed, rather than one record in it
     */
    void readFailed(
            Exception error,
            @Nullable String key,
            RecordRow.@Nullable Origin origin,
            @Nullable RecordInput kept,
            boolean isFaultOfSource) {
        TrackedRecord record =
                justRead != null ? justRead : rows.unreadable(key, origin).keeping(kept);
        record.stage = Stage.GONE;
        record.failed(Phase.READ, error);
        unreadable = new Unreadable(record, isFaultOfSource);
    }

    /**
     * Logs the failed read as a skip. A framework may repeat this callback or omit it, so it is also called whenever
     * the step is seen to continue.
     */
    void skippedInRead() {
        if (unreadable != null) {
            skip(unreadable.record(), Count.READ_SKIPS);
            unreadable = null;
        }
    }

    // Processing, which other threads may do

    /** For the chunk's own thread only. */
    void beforeProcess() {
        begin();
        noteRetry();
        enter(State.PROCESSING);
    }

    void processed(Object input, @Nullable Object result) {
        TrackedRecord record = claim(input);
        if (record == null) {
            return;
        }
        record.forgetFailure();
        if (result == null) {
            logUnwritten(record);
            return;
        }
        record.became(result);
        if (!record.isReportedAsWritten()) {
            record.forgetReport();
        }
        if (result != input) {
            rows.describe(record, result);
        }
    }

    void processFailed(Object input, Exception error) {
        TrackedRecord record = claim(input);
        if (record != null) {
            record.failed(Phase.PROCESS, error);
        }
    }

    void skippedInProcess(Object input, Throwable error) {
        TrackedRecord record = records.toSkip(each -> each.input == input);
        if (record != null) {
            record.failed(Phase.PROCESS, error);
            skip(record, Count.PROCESS_SKIPS);
        }
    }

    // Writing

    void beforeWrite(List<?> outputs) {
        begin();
        noteRetry();
        skippedInRead();
        enter(State.WRITING);
        writes.beginAttempt(offer(outputs));
        if (step.writer().mayCommitEarly()) {
            writes.journalOffered();
        }
    }

    /**
     * The writer has returned.
     *
     * @param outputs what is in the chunk now
     * @param removedWith the items that the writer has removed with an exception, by identity
     */
    void wrote(List<?> outputs, Map<Object, Throwable> removedWith) {
        if (state != State.HANDED_OVER) {
            afterWrite(outputs, removedWith);
            writes.attempt().returned();
            for (int place = 0; place < outputs.size(); place++) {
                written(writes.attempt().records().get(place), outputs.get(place));
            }
        }
        enter(State.WRITE_ENDED);
        if (!transaction.isAnnounced()) {
            beforeCommit();
            ended(StatementFate.COMMITTED);
        }
    }

    /**
     * The writer has thrown. The error is attributed to a record only if it was the single item of the write, or if its
     * asynchronous processor threw.
     */
    void writeFailed(List<?> outputs, Map<Object, Throwable> removedWith, Exception error) {
        if (state != State.HANDED_OVER) {
            afterWrite(outputs, removedWith);
            for (int place = 0; place < outputs.size(); place++) {
                if (outputs.size() == 1 || ProcessorOutputs.failureOf(outputs.get(place)) != null) {
                    blame(writes.attempt().records().get(place), outputs.get(place), error);
                    break;
                }
            }
        }
        enter(State.WRITE_ENDED);
        if (!transaction.isAnnounced()) {
            ended(StatementFate.UNKNOWN);
        }
    }

    void skippedInWrite(Object output, Throwable error) {
        TrackedRecord record = records.toSkip(each -> each.isWrittenAs(output));
        if (record == null) {
            return;
        }
        blame(record, output, error);
        if (record.stage != Stage.OFFERED) {
            skip(record, Count.WRITE_SKIPS);
            return;
        }
        skipsToJudge.add(record);
        enter(State.WRITE_ENDED);
        if (!transaction.isAnnounced()) {
            ended(StatementFate.UNKNOWN);
        }
    }

    // Reports from user code and from EtlTrail's own writers

    /**
     * Notes whether an item was inserted, updated or deleted. After one item that is not in the chunk, as when a
     * wrapper converts the items, the rest are ignored, since each would cost a search of the whole chunk.
     */
    void operationOf(Object output, Operation operation) {
        if (writes.hasForeignItems) {
            return;
        }
        TrackedRecord record =
                records.find(each -> each.operation == null && each.stage != Stage.WRITTEN && each.isWrittenAs(output));
        if (record != null) {
            record.operation = operation;
        } else {
            writes.hasForeignItems = records.find(each -> each.isWrittenAs(output)) == null;
        }
    }

    void nextWriteIsFor(List<?> outputs) {
        writes.attempt().nextWriteIsFor(outputs);
    }

    /** Attaches a row that user code reported to the open record with the same key. Returns false if there is none. */
    boolean reported(RecordRow row) {
        String key = row.key();
        TrackedRecord record =
                key == null ? null : records.find(each -> each.extras().reported == null && key.equals(each.key));
        if (record != null) {
            record.extrasToChange().reported = row;
        }
        return record != null;
    }

    /** Adds a count that user code reported to the open transaction. Returns false if there is no transaction. */
    boolean reported(Count kind, long count) {
        if (state != State.IDLE) {
            writes.reported(kind, count);
        }
        return state != State.IDLE;
    }

    // Reports from the watched connections

    /**
     * Whether a statement that runs now can be the writer's. A framework may announce no write while it retries a
     * chunk item by item, and JPA may write only during the commit.
     */
    boolean isWritersTurn() {
        return state == State.WRITING
                || (isOwnThread() && (state == State.BEGUN || state == State.PROCESSED || state == State.COMMITTING));
    }

    boolean isWriting() {
        return state == State.WRITING;
    }

    /**
     * Called when more is known about the writer during a write. Journals the records as pending if the writer may
     * commit at any moment, and cancels that if it turns out to wait for the step's commit.
     */
    void writerKnowledgeChanged() {
        if (state == State.WRITING && step.writer().mayCommitEarly()) {
            writes.journalOffered();
        } else if (state == State.WRITING && isOwnThread() && !writes.attempt().hasWrites()) {
            writes.withdrawOffered();
        }
    }

    void bookkeepingOn(@Nullable Object connection) {
        if (state != State.IDLE && isOwnThread()) {
            writes.shared().bookkeepingOn(connection);
        }
    }

    void executed(SqlExecution execution) {
        if (state == State.COMMITTING && execution.kind() != SqlExecution.Kind.READ) {
            writes.shared().wroteDuringCommit(execution);
        }
        if (isOwnThread()) {
            writes.attempt().add(execution);
        } else {
            writes.attempt().addUntied(execution);
        }
    }

    void beforeLastingWrite() {
        if (state != State.COMMITTING && isOwnThread()) {
            step.writer().sawEarlyCommit();
        }
        if (state == State.WRITING) {
            writes.journalOffered();
        }
    }

    // The transaction's end

    void beforeCommit() {
        if (state == State.CLOSED) {
            return;
        }
        skippedInRead();
        noteRetry();
        enter(State.COMMITTING);
        writes.journalForCommit();
        log.flush();
    }

    void afterCommit() {
        if (state == State.COMMITTING) {
            enter(State.COMMITTED);
        }
    }

    void ended(StatementFate fate) {
        if (state == State.CLOSED) {
            return;
        }
        if (fate == StatementFate.ROLLED_BACK) {
            log.count(Count.ROLLBACKS);
        }
        long written = settle(fate);
        transaction.span().end(fate == StatementFate.COMMITTED, written);
        lastTransaction = fate;
        step.transactionEnded(this, fate, isComplete.getAsBoolean());
    }

    /** Moves the records that are being written to a chunk of their own, which another thread will finish. */
    @Nullable
    ChunkTracker handOver() {
        if (state != State.WRITING || !isOwnThread()) {
            return null;
        }
        writes.journalOffered();
        ChunkTracker other = new ChunkTracker(step, rows, () -> true);
        records.moveOffered(other.records);
        log.flush();
        other.log = log;
        other.writes = writes;
        log = new ChunkLog(step.scope(), rows);
        writes = new ChunkWrites(step, rows, log);
        enter(State.HANDED_OVER);
        return other;
    }

    /** Called on the worker's thread, before it writes the records that were handed over. */
    void workerStarts() {
        transaction = Transaction.unannounced();
        enter(State.WRITING);
    }

    void workerEnded(boolean succeeded) {
        if (succeeded) {
            writes.attempt().returned();
            for (TrackedRecord record : writes.attempt().records()) {
                written(record, record.output() != null ? record.output() : record);
            }
        }
        settle(succeeded ? StatementFate.COMMITTED : StatementFate.ROLLED_BACK);
    }

    List<TrackedRecord> takeUnlogged() {
        return records.takeUnlogged();
    }

    /**
     * Called when the step has ended. If a read failed the step, that record is rejected, unless the file or the
     * database itself failed.
     */
    void close(boolean restartReadsIt) {
        if (unreadable != null && !unreadable.isFaultOfSource()) {
            log.log(unreadable.record(), Outcome.REJECTED, rows.reasonOf(unreadable.record()));
            if (restartReadsIt) {
                step.scope().rejectIsReadAgain();
            }
        }
        log.flush();
        log.settlePending(CommitResult.Kind.VOID); // The step is ending inside an outer transaction.
        enter(State.CLOSED);
    }

    /** Logs the outcomes of the transaction that has ended, and returns how many records it wrote. */
    private long settle(StatementFate fate) {
        long written = writes.settle(fate);
        skipsToJudge.forEach(record -> skip(record, Count.WRITE_SKIPS));
        skipsToJudge.clear();
        log.flush();
        records.transactionEnded(fate == StatementFate.COMMITTED);
        writes = new ChunkWrites(step, rows, log);
        enter(State.IDLE);
        return written;
    }

    /**
     * Matches the attempt's records to the outputs again, since a writer may reorder or remove items. Removed records
     * go last.
     */
    private void afterWrite(List<?> outputs, Map<Object, Throwable> removedWith) {
        begin();
        List<TrackedRecord> offered = writes.attempt().records();
        if (state != State.WRITING && offered.isEmpty()) {
            noteRetry();
            // The framework did not call beforeWrite, so the time since its last callback counts as writing.
            state = State.WRITING;
        }
        boolean isUnchanged = offered.size() == outputs.size();
        for (int place = 0; isUnchanged && place < outputs.size(); place++) {
            isUnchanged = offered.get(place).isWrittenAs(outputs.get(place));
        }
        if (!isUnchanged) {
            offered.forEach(record -> record.stage = record.stage == Stage.OFFERED ? Stage.PROCESSED : record.stage);
            List<TrackedRecord> now = offer(outputs);
            for (TrackedRecord record : offered) {
                if (record.awaitsWriter()) {
                    now.add(record);
                    if (removedWith.get(record.output()) instanceof Exception error) {
                        record.failed(Phase.WRITE, error);
                    }
                }
            }
            writes.attempt().offer(now);
        }
    }

    /**
     * Finds the record of each output. An output that matches no read gets a new record, so that no row in the target
     * is missing from the log.
     */
    private List<TrackedRecord> offer(List<?> outputs) {
        List<TrackedRecord> offered = new ArrayList<>(outputs.size());
        for (Object output : outputs) {
            TrackedRecord record = records.toWrite(output);
            if (record == null) {
                record = rows.read(output, null);
                records.add(record);
            }
            record.stage = Stage.OFFERED;
            record.forgetFailure();
            offered.add(record);
        }
        return offered;
    }

    private void written(TrackedRecord record, Object output) {
        record.forgetFailure();
        Object value = ProcessorOutputs.valueOf(output);
        if (value == null
                || ProcessorOutputs.isEmpty(value)
                || (record.extras().reported != null && !record.isReportedAsWritten())) {
            logUnwritten(record);
        } else {
            record.stage = Stage.WRITTEN;
            rows.written(record, value, !writes.hasReportedKinds());
        }
    }

    private static void blame(TrackedRecord record, Object output, Throwable error) {
        record.failed(ProcessorOutputs.failureOf(output) != null ? Phase.PROCESS : Phase.WRITE, error);
    }

    private @Nullable TrackedRecord claim(Object input) {
        if (state == State.PROCESSING && isOwnThread()) {
            enter(State.PROCESSED);
        }
        TrackedRecord record = records.toProcess(input);
        if (record != null) {
            record.stage = Stage.PROCESSED;
        }
        return record;
    }

    private void skip(TrackedRecord record, Count skips) {
        RecordRow.Rejection why = rows.reasonOf(record);
        if (why != null && !record.isLogged) {
            step.skipped(record.position, why);
        }
        log.log(record, Outcome.REJECTED, why);
        log.count(skips);
        record.stage = Stage.GONE;
    }

    private void logUnwritten(TrackedRecord record) {
        RecordRow reported = record.extras().reported;
        boolean isRejected = reported != null && reported.outcome() == Outcome.REJECTED;
        log.log(
                record,
                isRejected ? Outcome.REJECTED : Outcome.FILTERED,
                reported != null && isRejected ? reported.rejection() : null);
        record.stage = Stage.GONE;
    }

    /** A transaction that follows a failed one and does not start by reading is a retry. */
    private void noteRetry() {
        if (state == State.BEGUN && lastTransaction != StatementFate.COMMITTED) {
            step.retried();
        }
    }

    private boolean isOwnThread() {
        return Thread.currentThread() == transaction.thread();
    }

    /** The clock is read only when the phase changes, which for most steps is a few times a chunk. */
    private void enter(State next) {
        if (next.phase != state.phase || state == State.IDLE) {
            long now = System.nanoTime();
            if (state.phase != null) {
                step.scope().addTime(state.phase, now - stateSince);
            }
            stateSince = now;
        }
        state = next;
    }
}
