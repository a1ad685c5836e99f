package io.etltrail.repair;

import io.etltrail.Chunk;
import io.etltrail.RecordLog;
import io.etltrail.integration.RecordTracker;
import io.etltrail.internal.scope.RepairStep;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.store.RecordCopies;
import org.jspecify.annotations.Nullable;

/** One failed record that a repair has claimed, with the item to load again. */
public final class Attempt<T> {
    private final RepairStep step;
    private final RecordInfo failure;
    private final @Nullable String key;
    private final T item;
    private final Runnable onFirstReport;
    private boolean isReported;

    Attempt(RepairStep step, RecordInfo failure, @Nullable String key, T item, Runnable onFirstReport) {
        this.step = step;
        this.failure = failure;
        this.key = key;
        this.item = item;
        this.onFirstReport = onFirstReport;
    }

    public T item() {
        return item;
    }

    /** The record's most recent failure. */
    public RecordInfo failure() {
        return failure;
    }

    /**
     * Reports the record's outcome. Use it instead of {@link Chunk#record}, with the chunk of the transaction that
     * writes the record. If the step ends without an outcome for the record, it counts as not written, and the next
     * repair takes it again.
     */
    public RecordLog record(Chunk chunk) {
        reported();
        return step.record(chunk, key, failure.original().kind(), mark(failure));
    }

    /**
     * The alternative to {@link #record} for the reader of a framework integration. Call it just before the item is
     * reported to the tracker as read.
     */
    public void announce(RecordTracker tracker) {
        reported();
        tracker.nextReadRepairs(mark(failure), key);
    }

    private void reported() {
        if (!isReported) {
            isReported = true;
            onFirstReport.run();
        }
    }

    static String mark(RecordInfo failure) {
        return RecordCopies.idOf(failure.original()).mark();
    }
}
