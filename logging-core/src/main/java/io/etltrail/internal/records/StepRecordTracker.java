package io.etltrail.internal.records;

import io.etltrail.Operation;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.etltrail.integration.Framework;
import io.etltrail.integration.RecordTracker;
import io.etltrail.integration.TrackedStep;
import io.etltrail.internal.policy.FieldErrors;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.OutcomeRouter;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TimedPhase;
import io.etltrail.internal.watch.SqlWatch;
import io.etltrail.internal.watch.StepWatcher;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordRow.Origin;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes an integration's calls on to the calling thread's chunk or transaction. It catches EtlTrail's own exceptions,
 * so that they cannot fail the job.
 */
public final class StepRecordTracker implements RecordTracker, OutcomeRouter {

    /** On a thread that processes an item for another thread's chunk: the {@code nanoTime} at which it began. */
    private static final ThreadLocal<@Nullable Long> PROCESSING_SINCE = new ThreadLocal<>();

    private static final RecordInput NOTHING_READ = RecordInput.none("the reader failed without giving a line");

    private final StepScope step;
    private final Framework framework;
    private final StepRecords records;
    private final TransactionRouter transactions;
    private final StepWatcher watcher;
    private final Thread stepThread = Thread.currentThread();

    private StepRecordTracker(StepScope step, Framework framework) {
        this.step = step;
        this.framework = framework;
        records = new StepRecords(step, framework);
        transactions = new TransactionRouter(step, framework);
        watcher = new StepWatcher(step.sql(), new StepStatements(this, framework, records, transactions));
    }

    public static RecordTracker track(StepScope step, Framework framework) {
        StepRecordTracker tracker = new StepRecordTracker(step, framework);
        step.track(tracker, tracker::close);
        // User code may start steps of its own inside the framework's transactions.
        step.run().routeNewSteps(inner -> new TransactionRouter(inner, framework));
        tracker.bindThread(); // The binding ends when the step does.
        return tracker;
    }

    public static @Nullable RecordTracker current() {
        StepWatcher found = SqlWatch.current(each -> each.listener() instanceof StepStatements);
        return found == null ? null : ((StepStatements) found.listener()).tracker();
    }

    /** Adds a way to find the tracker of a thread that is not bound. Run the returned action to remove it. */
    public static Runnable findThreadsWith(Supplier<@Nullable RecordTracker> finder) {
        return SqlWatch.findUnboundThreadsWith(
                () -> finder.get() instanceof StepRecordTracker found ? found.watcher : null)::close;
    }

    @Override
    public TrackedStep step() {
        return step;
    }

    @Override
    public void beforeRead() {
        tell(ChunkTracker::beforeRead);
    }

    @Override
    public void read(Object item, @Nullable Origin origin, @Nullable RecordInput line) {
        // The copy is made now, as a processor may change the item, and outside the lock that the threads share.
        RecordInput kept = !step.keepsFailedInputs()
                ? null
                : line != null ? line : step.keptInputs().copyOf(item);
        tell(chunk -> chunk.read(item, countInputRow(origin), kept));
    }

    @Override
    public void readFailed(
            Exception error,
            @Nullable String key,
            @Nullable Origin origin,
            @Nullable RecordInput line,
            boolean isFaultOfSource) {
        RecordInput kept = step.keepsFailedInputs() ? Objects.requireNonNullElse(line, NOTHING_READ) : null;
        tell(chunk -> chunk.readFailed(error, key, countInputRow(origin), kept, isFaultOfSource));
    }

    @Override
    public void fieldsOf(Exception error, Map<String, String> fields) {
        guard(() -> FieldErrors.noteFields(error, fields));
    }

    @Override
    public void skippedInRead() {
        tell(ChunkTracker::skippedInRead);
    }

    @Override
    public void nextReadRepairs(String failure, @Nullable String key) {
        records.repairs().announce(failure, key);
    }

    @Override
    public boolean awaitsRepairedItem() {
        return records.repairs().isAnnounced();
    }

    @Override
    public boolean beforeProcess() {
        boolean isChunksThread = Thread.currentThread() == stepThread || records.hasEnteredChunk();
        if (isChunksThread) {
            tell(ChunkTracker::beforeProcess);
        } else {
            PROCESSING_SINCE.set(System.nanoTime());
        }
        return isChunksThread;
    }

    @Override
    public void processed(Object item, @Nullable Object output) {
        afterProcess();
        tell(chunk -> chunk.processed(item, output));
    }

    @Override
    public void processFailed(Object item, Exception error) {
        afterProcess();
        tell(chunk -> chunk.processFailed(item, error));
    }

    @Override
    public void skippedInProcess(Object item, Throwable error) {
        tell(chunk -> chunk.skippedInProcess(item, error));
    }

    @Override
    public void beforeWrite(List<?> outputs) {
        tell(chunk -> chunk.beforeWrite(outputs));
    }

    @Override
    public void wrote(List<?> outputs, Map<Object, Throwable> removedWith) {
        tell(chunk -> chunk.wrote(outputs, removedWith));
    }

    @Override
    public void writeFailed(List<?> outputs, Map<Object, Throwable> removedWith, Exception error) {
        tell(chunk -> chunk.writeFailed(outputs, removedWith, error));
    }

    @Override
    public void skippedInWrite(Object output, Throwable error) {
        tell(chunk -> chunk.skippedInWrite(output, error));
    }

    @Override
    public void retried() {
        records.retried();
    }

    @Override
    public boolean isWriting() {
        return records.isWriting();
    }

    @Override
    public void nextWriteIsFor(List<?> outputs) {
        if (framework.hasItems()) {
            tell(chunk -> chunk.nextWriteIsFor(outputs));
        }
    }

    @Override
    public void wroteAs(Object output, Operation operation) {
        if (framework.hasItems()) {
            tell(chunk -> chunk.operationOf(output, operation));
        } else {
            guard(() -> transactions.count(step, operation.outcome(), 1));
        }
    }

    @Override
    public void writesOnlyOn(Connection connection) {
        if (SqlWatch.isWatched(connection)) {
            records.expectOnlySql();
        }
    }

    @Override
    public Runnable bindThread() {
        return step.sql().bind(watcher.listener())::close;
    }

    @Override
    public Runnable enterChunk(Object chunk, BooleanSupplier isComplete) {
        return records.enter(chunk, isComplete);
    }

    @Override
    public Runnable handOver(Runnable task, Supplier<Status> status) {
        try {
            Runnable followed = records.handOver(task, status);
            return () -> {
                Runnable unbind = bindThread();
                try {
                    followed.run();
                } finally {
                    unbind.run();
                }
            };
        } catch (RuntimeException | Error e) {
            fault(e);
            return task;
        }
    }

    @Override
    public void transactionBegins() {
        if (framework.hasItems()) {
            tell(ChunkTracker::begin);
        } else {
            guard(transactions::current);
        }
    }

    @Override
    public void countWrites(long rows) {
        guard(() -> transactions.countUnlessReported(rows));
    }

    @Override
    public void addCommitTime(long nanos) {
        step.addTime(TimedPhase.COMMIT, nanos);
    }

    @Override
    public void count(StepScope reportedTo, Outcome outcome, long count) {
        router().count(reportedTo, outcome, count);
    }

    @Override
    public void record(StepScope reportedTo, RecordRow row, @Nullable Amounts amounts) {
        router().record(reportedTo, row, amounts);
    }

    private OutcomeRouter router() {
        return framework.hasItems() && !step.status().hasEnded() ? records : transactions;
    }

    private void close(Status status) {
        guard(() -> {
            if (framework.hasItems()) {
                records.close(status);
            }
            transactions.close();
        });
    }

    private @Nullable Origin countInputRow(@Nullable Origin origin) {
        if (origin != null) {
            step.inputs().countRow(origin.source());
        } else {
            step.inputs().countRowsOfCurrent(1);
        }
        return origin;
    }

    private void afterProcess() {
        Long since = Thread.currentThread() == stepThread ? null : PROCESSING_SINCE.get();
        if (since != null) {
            PROCESSING_SINCE.remove();
            records.processedOnThread(System.nanoTime() - since);
        }
    }

    private void tell(Consumer<ChunkTracker> event) {
        try {
            records.tell(event);
        } catch (RuntimeException | Error e) {
            fault(e);
        }
    }

    private void guard(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            fault(e);
        }
    }

    private void fault(Throwable fault) {
        step.run().lose("the step '" + step.name() + "' could not be followed", fault);
    }
}
