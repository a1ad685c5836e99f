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
 * A chunk whose process died during its commit, with the step's entry for each of the two possible results. Sealing the
 * journal sends it to the store, so that it can be settled after the journal is deleted. It is encoded as an event that
 * no other log gets.
 *
 * @param rowsOnCommit false in failures-only mode
 */
public record ChunkInDoubt(String chunkId, boolean rowsOnCommit, StepEntry ifCommitted, StepEntry ifRolledBack) {

    /** The code of a record in doubt is this prefix, followed by the record's outcome if the chunk committed. */
    private static final String MAYBE = "MAYBE_";

    private static final Rejection SETTLED =
            new Rejection(Phase.WRITE, "SETTLED", "It was in doubt, until the fate of its chunk was looked up.");

    static RecordRow inDoubt(RecordRow written, long atMs) {
        Rejection why =
                new Rejection(Phase.WRITE, MAYBE + written.outcome(), "The commit of its chunk has no known result.");
        return with(written.endedAs(Outcome.IN_DOUBT, atMs), Outcome.IN_DOUBT, why);
    }

    /**
     * Returns the row that corrects one of the chunk's rows, or null if that row is not in doubt because of this
     * commit.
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

    /** Removes the SETTLED reason. The store replaces the row in doubt, so a written record needs no reason there. */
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

    /** The step's entry with its corrected counts, in the state in which it ended. */
    public StepEntry step(boolean committed, State end) {
        StepEntry step = committed ? ifCommitted : ifRolledBack;
        return step.with(end, step.counts(), step.details());
    }

    /** The event that reports the correction. Every log gets it, whatever events its settings select. */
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

    /** Converts the event of a chunk in doubt to what failures-only mode would have journaled. */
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
