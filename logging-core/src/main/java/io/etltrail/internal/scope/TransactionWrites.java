package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.internal.journal.ChunkId;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.journal.EntrySize;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.journal.PendingWrites;
import io.etltrail.spi.RecordRow;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction. They are journaled in parts as they come, so their number does not affect the heap. No
 * log sees any of them until {@link #settle}, which should always be called. If the process dies before
 * {@link #journalPending}, none of them is logged, and if it dies after that, all are IN_DOUBT. Not thread-safe.
 */
public final class TransactionWrites {

    /** Bounds the memory for the inputs, and the one frame that has them. */
    private static final int MOST_RETAINED_CHARS = 2_000_000;

    private static final int CHARS_A_ROW = 200;

    private final StepScope step;

    /** With keep-failed, all the rows with their inputs, which are journaled only if they fail. Null if too many. */
    private @Nullable List<RecordRow> retained;

    private long retainedChars;

    /** The counts of all the writes, and the rows that are not yet in the journal. */
    private final OutcomeBuffer buffer = new OutcomeBuffer(full -> spill());

    private long firstPart = PendingWrites.FIRST;
    private long lastPart = RunScope.NOT_JOURNALED;
    private boolean settled;
    private @Nullable ChunkId chunkId;

    /**
     * Whether the writes are pending or settled. It is a separate object so that {@link #voidWhenForgotten} can read it
     * after this one has been garbage-collected.
     */
    private final AtomicBoolean hasEnding = new AtomicBoolean();

    /** Holds the cleaner, so that its thread starts only with the first large transaction. */
    private static final class Forgotten {
        static final Cleaner CLEANER = Cleaner.create();
    }

    TransactionWrites(StepScope step) {
        this.step = step;
        retained = step.keepsFailedInputs() ? new ArrayList<>() : null;
    }

    /**
     * Lets a later start settle the writes, should the process die during their commit. Call it before the first row.
     */
    public TransactionWrites identifiedAs(@Nullable ChunkId id) {
        chunkId = id;
        return this;
    }

    /** Takes a row with the outcome that it has if the transaction commits. */
    public TransactionWrites add(RecordRow row) {
        if (retained != null) {
            retained.add(row);
            retainedChars += CHARS_A_ROW + EntrySize.of(row);
            retained = retainedChars > MOST_RETAINED_CHARS ? null : retained;
        }
        buffer.add(row.withInput(null));
        return this;
    }

    /** Sums a record's amounts. Call it before the record is added or counted. */
    public TransactionWrites sum(Outcome outcome, @Nullable Amounts amounts) {
        buffer.sum(outcome, amounts);
        return this;
    }

    /** Adds records that get no row. */
    public TransactionWrites count(Outcome outcome, long records) {
        buffer.count(outcome, records);
        return this;
    }

    /** Without a commit, only the counts of what was read and written reach the step. */
    public TransactionWrites count(Count count, long amount) {
        buffer.count(count, amount);
        return this;
    }

    public TransactionWrites count(Counts more) {
        buffer.count(more);
        return this;
    }

    /** What they add to the step if they commit. */
    public Counts counts() {
        return buffer.counts();
    }

    public boolean isEmpty() {
        return buffer.isEmpty();
    }

    /** Call it just before the commit. */
    public TransactionWrites journalPending() {
        return journalInPlaceOf(null);
    }

    /** Journals these writes and voids the earlier ones, in one frame, so that a kill finds one or the other. */
    public TransactionWrites journalInPlaceOf(@Nullable TransactionWrites earlier) {
        CommitResult voided = null;
        if (earlier != null && !earlier.settled) {
            earlier.settled = true;
            earlier.hasEnding.set(true);
            voided = earlier.result(CommitResult.Kind.VOID, step.nowMs());
        }
        hasEnding.set(true);
        if (append(voided, true)) {
            buffer.takeRows(); // If the append failed, they are tried again with the commit result.
        }
        return this;
    }

    /** Logs the writes with their outcome, whether or not they were pending. Only the first call counts. */
    public void settle(CommitResult.Kind kind) {
        if (settled) {
            return;
        }
        settled = true;
        hasEnding.set(true);
        boolean isJournaled = lastPart != RunScope.NOT_JOURNALED;
        if (kind == CommitResult.Kind.VOID && !isJournaled) {
            return;
        }
        if (retained != null && (kind == CommitResult.Kind.ROLLED_BACK || kind == CommitResult.Kind.IN_DOUBT)) {
            // The rows with their inputs take the place of the pending ones, in one frame.
            long now = step.nowMs();
            PendingWrites all = part(retained, false);
            step.journal(all.countsAfter(kind), all.rowsAfter(kind, now), result(CommitResult.Kind.VOID, now));
            return;
        }
        if (kind != CommitResult.Kind.VOID && isJournaled && buffer.hasRows()) {
            spill(); // So that a kill during the result finds every row.
        }
        long now = step.nowMs();
        PendingWrites rest = part(buffer.takeRows(), false);
        step.journal(rest.countsAfter(kind), rest.rowsAfter(kind, now), result(kind, now));
    }

    /** Journals the buffered rows as one part. If that fails, they are dropped, and the run counts the loss. */
    private void spill() {
        boolean isFirst = firstPart == PendingWrites.FIRST;
        if (append(null, false) && isFirst) {
            voidWhenForgotten();
        }
        buffer.takeRows();
    }

    /**
     * Voids the journaled parts if the chunk is garbage-collected without being closed. They would otherwise keep their
     * segments, and all later ones, from being deleted.
     */
    private void voidWhenForgotten() {
        RunScope run = step.run();
        Frame voided = new Frame(List.of(), result(CommitResult.Kind.VOID, step.nowMs()), null);
        AtomicBoolean ended = hasEnding;
        Forgotten.CLEANER.register(this, () -> {
            if (!ended.get() && !run.runtime.isClosed()) {
                run.append(voided);
            }
        });
    }

    private boolean append(@Nullable CommitResult onEarlier, boolean commitIsNext) {
        long position = step.run().append(new Frame(List.of(), onEarlier, part(buffer.rows(), commitIsNext)));
        if (position == RunScope.NOT_JOURNALED) {
            return false;
        }
        firstPart = firstPart == PendingWrites.FIRST ? position : firstPart;
        lastPart = position;
        return true;
    }

    private PendingWrites part(List<RecordRow> rows, boolean commitIsNext) {
        return new PendingWrites(
                step.source, counts(), step.logsSuccesses(), firstPart, commitIsNext, 0, rows, chunkId);
    }

    private @Nullable CommitResult result(CommitResult.Kind kind, long atMs) {
        return lastPart == RunScope.NOT_JOURNALED ? null : new CommitResult(lastPart, kind, atMs);
    }
}
