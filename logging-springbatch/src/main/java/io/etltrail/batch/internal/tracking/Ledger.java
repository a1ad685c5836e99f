package io.etltrail.batch.internal.tracking;

import io.etltrail.Operation;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.Tally;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.AttributeAccessor;

/**
 * Gives every record that a chunk step reads one outcome. It holds only the chunks that are under way, so its memory
 * does not grow with the input.
 */
final class Ledger {

    private final StepScope step;
    private final StepShape shape;
    private final StepEvents events;
    private final ItemLog log;
    private final String laneAttribute;

    private final Set<Lane> lanes = new LinkedHashSet<>();
    private final Map<Thread, Lane> byThread = new HashMap<>();

    /** Items that Batch will not try again. Whether they are lost depends on whether the step goes on. */
    private final List<Item> givenUp = new ArrayList<>();

    /** The chunk engine's one lane, which the threads that process for it share. */
    private @Nullable Lane sharedLane;

    private @Nullable Target target;
    private boolean closed;

    Ledger(StepScope step, StepShape shape, StepEvents events) {
        this.events = events;
        this.step = step;
        this.shape = shape;
        log = new ItemLog(step);
        laneAttribute = "etltrail." + step.id();
    }

    /** On the tasklet engine a chunk keeps its context through retries, which any thread of the step may take up. */
    synchronized void enter(AttributeAccessor chunk, BooleanSupplier isComplete) {
        Lane lane =
                chunk.getAttribute(laneAttribute) instanceof Lane retried ? retried : new Lane(this, log, isComplete);
        chunk.setAttribute(laneAttribute, lane);
        Thread thread = Thread.currentThread();
        byThread.put(thread, lane);
        Transactions.afterCompletion(() -> guarded(() -> byThread.remove(thread)));
        if (shape.followsItems() || target != null) {
            lane.enlist();
        }
    }

    synchronized void onLane(Consumer<Lane> event) {
        if (!closed) {
            event.accept(lane());
        }
    }

    private Lane lane() {
        Lane lane = byThread.isEmpty() ? null : byThread.get(Thread.currentThread());
        if (lane != null) {
            return lane;
        }
        if (sharedLane == null) {
            sharedLane = new Lane(this, log, () -> false);
        }
        return sharedLane;
    }

    /** For the callbacks of a transaction, which would fail the job if they threw. */
    synchronized void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            step.run().lose("a chunk of '" + step.name() + "' could not be followed", e);
        }
    }

    ChunkTransaction begin(Lane lane) {
        if (target == null) {
            target = Target.of(shape);
            log.begin(target.certainOperation());
            events.beforeFirstRead();
        }
        lanes.add(lane);
        return new ChunkTransaction(this, lane, step, log, target.isInTransaction() && Transactions.canRollBack());
    }

    void giveUp(List<Item> items, boolean isReadingAgain) {
        if (!items.isEmpty() && !(isReadingAgain && shape.rereadsAfterRollback())) {
            givenUp.addAll(items);
        }
    }

    void ended(Lane lane, boolean isComplete, boolean committed) {
        if (isComplete) {
            giveUp(lane.takeItems(), false);
            lanes.remove(lane);
        }
        // The reader's saved place is now past them, so not even a restart would read them again.
        if (committed) {
            settleGivenUp(false, false);
            events.committed();
        }
    }

    void skipped(long position, RecordRow.Rejection why) {
        events.skipped(position, why);
    }

    void warnOfReusedItem() {
        step.warnOnce(
                "reuse",
                "Its reader returns one object with changing contents, so a chunk holds only the last of them."
                        + " The log has the keys as they were read, and the target may not. Return a new object for each record.");
    }

    void rejectIsReadAgain() {
        step.rejectIsReadAgain();
    }

    void retried() {
        step.spans().tell(span -> span.retried());
    }

    void warnOfNoRollback() {
        step.warnOnce(
                "rollback",
                "A chunk failed, and the step's transaction manager cannot roll its writer back. The target may hold some"
                        + " of the chunk's rows, or hold them twice. Give the step the transaction manager of its target.");
    }

    synchronized void classify(Object item, Operation operation) {
        lane().classify(item, operation);
    }

    /** The items are counted already, so a count from user code only says how their writes split. */
    synchronized void reported(Outcome outcome, long rows) {
        if (!outcome.isWritten()) {
            step.warnOnce("count", "A chunk step counts its own rejects and filters. Report an item with record(key).");
        } else if (outcome != Outcome.WRITTEN && !lane().addToSplit(outcome.count(), rows)) {
            step.log(new Tally().count(outcome.count(), rows));
        }
    }

    synchronized void reported(RecordRow row) {
        if (!lane().reported(row)) {
            step.warnOnce(
                    "record", "record(key) named no item of the current chunk. Set the step's record key to match it.");
            if (row.outcome().isWritten()) {
                reported(row.outcome(), 1);
            }
        }
    }

    /** Reconciles at the step's end. */
    synchronized void close(Status status, boolean batchIsUnsure) {
        closed = true;
        if (target == null) {
            log.begin(null);
        }
        for (Lane lane : lanes) {
            lane.close(status != Status.SUCCEEDED);
            step.log(lane.takeSettled());
            givenUp.addAll(lane.takeItems());
        }
        lanes.clear();
        settleGivenUp(status != Status.SUCCEEDED, batchIsUnsure);
        log.warnOfMissingProperties();
    }

    private void settleGivenUp(boolean restartReadsThem, boolean batchIsUnsure) {
        if (givenUp.isEmpty()) {
            return;
        }
        Tally tally = new Tally();
        for (Item item : givenUp) {
            Outcome outcome;
            if (item.error != null) {
                outcome = Outcome.REJECTED;
                if (restartReadsThem && item.undone) {
                    step.rejectIsReadAgain();
                }
            } else if (item.mayBeInTarget || (batchIsUnsure && item.offered)) {
                outcome = Outcome.IN_DOUBT;
            } else {
                outcome = restartReadsThem && item.undone ? Outcome.ROLLED_BACK : Outcome.LOST;
            }
            log.settle(item, outcome, tally);
        }
        givenUp.clear();
        step.log(tally);
    }
}
