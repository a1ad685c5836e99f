package io.etltrail.internal.delivery;

import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.store.Store;
import java.time.Duration;

/**
 * Writes two things to the store without the journal: heartbeats, which must not wait behind a backlog, and the runs
 * and steps that could not be journaled.
 */
final class DirectStoreWrites implements DirectWrites {

    private static final int BEATS_BEFORE_UNRESPONSIVE = 6;

    private final Store store;
    private final Journal journal;
    private final UnjournaledEntries unjournaled;
    private final Duration heartbeat;
    private long nextHeartbeat = System.nanoTime();

    DirectStoreWrites(Store store, Journal journal, UnjournaledEntries unjournaled, Duration heartbeat) {
        this.store = store;
        this.journal = journal;
        this.unjournaled = unjournaled;
        this.heartbeat = heartbeat;
    }

    @Override
    public void beforeBatch(JournalPump pump, long end) throws Exception {
        if (System.nanoTime() - nextHeartbeat >= 0
                && (pump.cursor() < end
                        || journal.hasOpenWork()
                        || journal.hasAbandoned()
                        || unjournaled.fault() != null)) {
            store.heartbeat(journal.folder().id(), heartbeat.multipliedBy(BEATS_BEFORE_UNRESPONSIVE));
            nextHeartbeat = System.nanoTime() + heartbeat.toNanos();
            if (pump.cursor() >= end) {
                pump.forgetCursor(); // With no batch to write, only this detects a dropped store.
            }
        }
    }

    @Override
    public void afterCatchingUp(JournalPump pump) throws Exception {
        UnjournaledEntries.States states = unjournaled.forStore();
        if (states != null) {
            pump.deliverUnjournaled(states.entries());
            unjournaled.stored(states);
        }
    }

    @Override
    public void afterLoss() {
        nextHeartbeat = System.nanoTime(); // The store has lost the last heartbeat too.
    }

    @Override
    public boolean areWaiting() {
        return unjournaled.forStore() != null;
    }
}
