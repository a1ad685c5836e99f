package io.etltrail.batch.internal.batch6;

import io.etltrail.batch.internal.transactions.SpringTransactions;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;
import io.etltrail.integration.TrackedStep;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.ChunkContext;

/**
 * Tracks one step execution. For a chunk step it follows the items, and for any other it logs what the tasklet reports.
 */
final class StepTracker {

    private final RunTracker run;
    private final BatchStep execution;
    private final StepShape shape;
    private final TrackedStep scope;
    private final @Nullable StepTracker outer;
    private final @Nullable String workerName;
    private final StepEvents events;
    private final StepItems items;

    private final TaskletCounts taskletCounts;

    private final ReaderPosition readerPosition;
    private final Mdc mdc;

    private volatile boolean followsItems;
    private volatile boolean endsOnRelease;
    private volatile boolean hasLocalSteps;
    private final AtomicBoolean isSettled = new AtomicBoolean();

    /** The outer step is the one that was running on this thread, which may be of another run. */
    StepTracker(
            Integration integration,
            RunTracker run,
            BatchStep execution,
            StepShape shape,
            TrackedStep scope,
            @Nullable StepTracker parent,
            @Nullable StepTracker outer) {
        this.run = run;
        this.execution = execution;
        this.shape = shape;
        this.scope = scope;
        this.outer = outer;
        if (parent != null) {
            parent.hasLocalSteps = true;
        }
        workerName = shape.workerName();
        followsItems = shape.followsItems();
        events = new StepEvents(scope, execution, shape);
        items = new StepItems(integration, scope, execution, shape, events, this::followsItems);
        taskletCounts = new TaskletCounts(scope, execution, events, items.records(), this::followsItems);
        readerPosition = new ReaderPosition(execution.context());
        mdc = Mdc.put(scope);
    }

    TrackedStep scope() {
        return scope;
    }

    RunTracker run() {
        return run;
    }

    BatchStep execution() {
        return execution;
    }

    StepShape shape() {
        return shape;
    }

    ReaderPosition readerPosition() {
        return readerPosition;
    }

    RecordTracker records() {
        return items.records();
    }

    @Nullable
    StepTracker outer() {
        return outer;
    }

    /** Null unless it is a partition manager. */
    @Nullable
    String workerName() {
        return workerName;
    }

    boolean followsItems() {
        return followsItems;
    }

    /** Only item callbacks call this, so a call proves that the step's items can be followed. */
    StepItems items() {
        if (!followsItems) {
            followsItems = true;
        }
        return items;
    }

    boolean endsOnRelease() {
        return endsOnRelease;
    }

    void endsOnRelease(boolean arranged) {
        endsOnRelease = arranged;
    }

    /** Also true for a manager whose workers run in this process but have no listener of ours. */
    boolean hasRemoteWorkers() {
        return shape.isManager() && !hasLocalSteps;
    }

    boolean isOwnThread() {
        return Thread.currentThread() == mdc.thread();
    }

    void leaveThread() {

        mdc.restore();
    }

    /** Records an exception in our own tracking as a gap in the log, so that it does not reach the job. */
    void fault(Throwable fault) {
        run.scope().lose("the step '" + scope.name() + "' could not be followed", fault);
    }

    void guard(Runnable tracking) {
        try {
            tracking.run();
        } catch (RuntimeException | Error e) {
            fault(e);
        }
    }

    /** A transaction of the tasklet engine has begun. */
    void chunkBegins(ChunkContext chunk) {
        if (!isOwnThread()) {
            SpringTransactions.afterCompletion(Mdc.put(scope)::restore);
        }
        if (followsItems) {
            items.chunkBegins(chunk);
        } else {
            taskletCounts.transactionBegins();
        }
    }

    void retried() {
        items.records().retried();
    }

    /**
     * Returns true only on the first call. A step with expectations is settled before they are checked, and must not be
     * settled again when it ends.
     */
    boolean beginSettling() {
        return !isSettled.getAndSet(true);
    }

    /**
     * Logs the remaining inputs, counts and events. Ending the step afterwards gives its open records their outcomes.
     */
    void settle() {
        if (followsItems) {
            items.stepEnds(execution.endStatus());
        } else if (!execution.containsSteps() && !shape.isManager()) {
            taskletCounts.stepEnds();
        }

        events.reportChanges();
    }
}
