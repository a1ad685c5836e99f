package io.etltrail.internal.records;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.internal.journal.ChunkId;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.scope.OutcomeBuffer;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.spi.RecordRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one chunk's records to the journal. A record is counted as read only when it gets its outcome, so that the
 * counts add up at every moment. Records that may reach the target are first journaled as pending, so that a kill
 * leaves them in doubt rather than missing.
 */
final class ChunkLog {
    static final List<Count> WRITE_KINDS = List.of(Count.INSERTED, Count.UPDATED, Count.DELETED);

    private final StepScope step;
    private final ItemRows rows;
    private final OutcomeBuffer outcomes;
    private @Nullable TransactionWrites pending;

    ChunkLog(StepScope step, ItemRows rows) {
        this.step = step;
        this.rows = rows;
        outcomes = step.outcomes();
    }

    /** Gives the record its outcome, unless it already has one. The next {@link #flush} writes it to the journal. */
    void log(TrackedRecord record, Outcome outcome, RecordRow.@Nullable Rejection why) {
        if (record.isLogged) {
            return;
        }
        record.isLogged = true;
        voidPendingAlone(record);
        outcomes.count(Count.READ, 1).sum(outcome, record.extras().amounts);
        RecordRow row = rows.row(record, outcome, why, step.nowMs());
        if (row == null) {
            outcomes.count(outcome, 1);
        } else {
            outcomes.add(row);
        }
    }

    void count(Count count) {
        outcomes.count(count, 1);
    }

    void flush() {
        step.log(outcomes);
    }

    /**
     * Journals the records that are judged as written, as pending writes. They replace the chunk's earlier pending
     * writes.
     *
     * @param more further counts that are added to the step if the writes commit
     */
    void journalPending(
            List<TrackedRecord> records, List<TransactionOutcome> judgements, Counts more, @Nullable ChunkId id) {
        TransactionWrites writes = step.writes().identifiedAs(id);
        long written = 0;
        boolean kindsAreKnown = true;
        for (int place = 0; place < records.size(); place++) {
            TrackedRecord record = records.get(place);
            Outcome outcome = judgements.get(place).outcome();
            if (outcome.isWritten() && !record.isLogged) {
                voidPendingAlone(record);
                add(writes, record, outcome);
                kindsAreKnown &= outcome != Outcome.WRITTEN;
                written++;
            }
        }
        if (written > 0 && kindsAreKnown) {
            WRITE_KINDS.forEach(kind -> writes.count(kind, 0));
        }
        for (Count count : Count.values()) {
            if (more.isKnown(count)) {
                writes.count(count, more.orZero(count));
            }
        }
        pending = writes.count(Count.READ, written).journalInPlaceOf(pending);
    }

    /** Journals one record as a pending write of its own, since a retry may commit each record separately. */
    void journalAlone(TrackedRecord record) {
        if (record.extras().pendingAlone == null && !record.isLogged) {
            TransactionWrites writes = step.writes().count(Count.READ, 1);
            add(writes, record, Outcome.WRITTEN);
            record.extrasToChange().pendingAlone = writes.journalPending();
        }
    }

    boolean hasPending() {
        return pending != null;
    }

    /** Removes and returns the pending writes. The caller must journal their commit result. */
    @Nullable
    TransactionWrites takePending() {
        TransactionWrites taken = pending;
        pending = null;
        return taken;
    }

    void settlePending(CommitResult.Kind result) {
        TransactionWrites taken = takePending();
        if (taken != null) {
            taken.settle(result);
        }
    }

    private void add(TransactionWrites writes, TrackedRecord record, Outcome outcome) {
        writes.sum(outcome, record.extras().amounts);
        RecordRow row = rows.row(record, outcome, null, record.readAtMs);
        if (row == null) {
            writes.count(outcome, 1);
        } else {
            writes.add(row);
        }
    }

    /** Cancels the pending write that {@link #journalAlone} made for the record, if there is one. */
    static void voidPendingAlone(TrackedRecord record) {
        TransactionWrites alone = record.extras().pendingAlone;
        if (alone != null) {
            alone.settle(CommitResult.Kind.VOID);
            record.extrasToChange().pendingAlone = null;
        }
    }
}
