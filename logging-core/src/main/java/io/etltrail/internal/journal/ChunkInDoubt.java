package io.etltrail.internal.journal;

import io.etltrail.Count;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.Ids;
import io.etltrail.internal.Jvm;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordRow.Rejection;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A chunk whose process died during its commit, with its step as it will be once the result is known. Sealing hands it
 * to the store, so that it can be settled when the journal is gone. It travels as an event that no other log gets.
 *
 * @param rowsOnCommit false in failures-only mode
 */
public record ChunkInDoubt(String chunkId, boolean rowsOnCommit, StepEntry ifCommitted, StepEntry ifRolledBack) {

    /** The code of each record starts with it, and ends with the outcome that the record has if the chunk committed. */
    private static final String MAYBE = "MAYBE_";

    private static final Rejection SETTLED =
            new Rejection(Phase.WRITE, "SETTLED", "It was in doubt, until the fate of its chunk was looked up.");

    static RecordRow inDoubt(RecordRow written, long atMs) {
        Rejection why =
                new Rejection(Phase.WRITE, MAYBE + written.outcome(), "The commit of its chunk has no known result.");
        return with(written.endedAs(Outcome.IN_DOUBT, atMs), Outcome.IN_DOUBT, why);
    }

    /**
     * The row that corrects one of the chunk's. Null for a record that is in doubt for another reason, or not at all.
     */
    public static @Nullable RecordRow settled(RecordRow row, boolean committed) {
        Rejection why = row.rejection();
        if (row.outcome() != Outcome.IN_DOUBT || why == null || !why.code().startsWith(MAYBE)) {
            return null;
        }
        return with(
                row, committed ? Outcome.valueOf(why.code().substring(MAYBE.length())) : Outcome.ROLLED_BACK, SETTLED);
    }

    public static boolean isCorrection(RecordRow row) {
        return SETTLED.equals(row.rejection());
    }

    /** The store replaces the row, so there a written record needs no sign of the correction. */
    public static RecordRow withoutReason(RecordRow correction) {
        return with(correction, correction.outcome(), null);
    }

    private static RecordRow with(RecordRow row, Outcome outcome, @Nullable Rejection why) {
        return new RecordRow(
                row.position(),
                row.key(),
                outcome,
                why,
                row.attributes(),
                row.startedAtMs(),
                row.endedAtMs(),
                row.origin(),
                row.kind());
    }

    /** The step with its right counts, in the state in which it has ended. */
    public StepEntry step(boolean committed, State end) {
        StepEntry step = committed ? ifCommitted : ifRolledBack;
        return step.with(end, step.counts(), step.details());
    }

    /** Tells every log of the correction, whatever events its settings select. */
    public EventEntry announcement(boolean committed, Instant at) {
        Source step = ifCommitted.source();
        long records = ifCommitted.counts().orZero(Count.WRITTEN)
                - ifRolledBack.counts().orZero(Count.WRITTEN);
        String message =
                "Correction: the last chunk " + (committed ? "did" : "did not") + " commit. Its records that were"
                        + " in doubt (" + records + ") are " + (committed ? "written." : "rolled back.");
        return new EventEntry(
                step,
                Set.of(),
                EventEntry.INFORMATION,
                at,
                at,
                0,
                Jvm.COMPUTER,
                Jvm.OPERATOR,
                step.name(),
                step.jobId(),
                step.runId(),
                message,
                null);
    }

    EventEntry asEvent(Instant at) {
        return new EventEntry(
                ifCommitted.source(),
                Set.of("store"),
                "ChunkInDoubt",
                at,
                at,
                rowsOnCommit ? 1 : 0,
                null,
                null,
                null,
                Ids.CHUNK_IN_DOUBT,
                null,
                chunkId,
                EntryCodec.encodeAll(List.of(ifCommitted, ifRolledBack)));
    }

    /** The event of such a chunk, as failures-only mode journals it. */
    public static EventEntry withoutRowsOnCommit(EventEntry event) {
        ChunkInDoubt chunk = of(event);
        return new ChunkInDoubt(chunk.chunkId, false, chunk.ifCommitted, chunk.ifRolledBack).asEvent(event.endedAt());
    }

    public static boolean isIn(EventEntry event) {
        return Ids.CHUNK_IN_DOUBT.equals(event.sourceId());
    }

    public static ChunkInDoubt of(EventEntry event) {
        List<Entry> steps = EntryCodec.decodeAll(Objects.requireNonNull(event.dataBytes()));
        return new ChunkInDoubt(
                Objects.requireNonNull(event.message()), event.dataCode() == 1, (StepEntry) steps.get(0), (StepEntry)
                        steps.get(1));
    }
}
