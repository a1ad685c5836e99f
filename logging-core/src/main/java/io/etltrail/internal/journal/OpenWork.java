package io.etltrail.internal.journal;

import io.etltrail.Status;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableUse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the runs and steps that have not ended, and the writes that have no commit result. The journal's writer uses
 * it to repeat the open runs and steps at the start of each segment. Sealing rebuilds it from the frames, to end what a
 * dead process left open.
 */
final class OpenWork {

    private final Map<UUID, RunEntry> runs = new LinkedHashMap<>();
    private final Map<UUID, StepEntry> steps = new LinkedHashMap<>();
    /** The steps that the exit hook has ended. Their threads may still begin a commit. */
    private final Map<UUID, StepEntry> abandonedSteps = new LinkedHashMap<>();

    /** The runs that the exit hook has ended. Their steps may go on for as long as the application's shutdown takes. */
    private final Map<UUID, RunEntry> abandonedRuns = new LinkedHashMap<>();

    private final OpenTransactions transactions = new OpenTransactions();
    private long lastHeardMs;

    void apply(Frame frame, long position, long end) {
        CommitResult commitResult = frame.commitResult();
        if (commitResult != null) {
            transactions.settle(commitResult);
            heard(commitResult.atMs());
        }
        PendingWrites writes = frame.pending();
        if (writes != null) {
            transactions.add(writes, position, (int) (end - position));
        }
        if (frame.carried()) {
            runs.clear();
            steps.clear();
        }
        for (Entry entry : frame.entries()) {
            apply(entry);
        }
    }

    private void apply(Entry entry) {
        if (entry instanceof StepEntry step) {
            track(steps, step.source().id(), NewestStep.withoutChanges(step), step.state());
            if (step.state().status() == Status.ABANDONED && !step.details().late()) {
                abandonedSteps.put(step.source().id(), NewestStep.withoutChanges(step));
            }
        } else if (entry instanceof RecordsEntry records) {
            List<RecordRow> rows = records.rows();
            heard(rows.isEmpty() ? 0 : rows.get(rows.size() - 1).endedAtMs());
        } else if (entry instanceof RunEntry run) {
            track(runs, run.source().id(), run, run.state());
            abandonedRuns.compute(
                    run.source().id(), (id, before) -> run.state().status() == Status.ABANDONED ? run : null);
        } else if (entry instanceof EventEntry event) {
            heard(event.endedAt().toEpochMilli());
        } else if (entry instanceof GapEntry gap && gap.source() == null) {
            runs.replaceAll((id, run) -> run.with(run.state(), false));
        }
    }

    private <T> void track(Map<UUID, T> open, UUID id, T entry, State state) {
        Instant endedAt = state.endedAt();
        heard((endedAt == null ? state.startedAt() : endedAt).toEpochMilli());
        if (state.status().hasEnded()) {
            open.remove(id);
        } else {
            open.put(id, entry);
        }
    }

    void heard(long atMs) {
        lastHeardMs = Math.max(lastHeardMs, atMs);
    }

    boolean isEmpty() {
        return runs.isEmpty() && steps.isEmpty() && transactions.oldest() == Long.MAX_VALUE;
    }

    OpenTransactions transactions() {
        return transactions;
    }

    Frame carried() {
        List<Entry> entries = new ArrayList<>(runs.values());
        entries.addAll(steps.values());
        return new Frame(entries, null, null, true, null);
    }

    /** The commit result of the oldest transaction that a dead process left open, with its step's new counts. */
    @Nullable
    Frame settleOldest() {
        OpenTransactions.Ending ending = transactions.endingOfOldest();
        if (ending == null) {
            return null;
        }
        PendingWrites writes = ending.writes();
        StepEntry step = steps.getOrDefault(
                writes.source().id(), abandonedSteps.get(writes.source().id()));
        List<Entry> entries = new ArrayList<>();
        if (step != null) {
            entries.add(after(step, writes, ending.kind(), List.of(), false));
            ChunkId chunk = writes.chunkId();
            if (chunk != null && ending.kind() == CommitResult.Kind.IN_DOUBT) {
                entries.add(new ChunkInDoubt(
                                chunk.name(),
                                writes.rowsOnCommit(),
                                after(step, writes, CommitResult.Kind.COMMITTED, chunk.tables(), true),
                                after(step, writes, CommitResult.Kind.ROLLED_BACK, List.of(), true))
                        .asEvent(Instant.ofEpochMilli(lastHeardMs)));
            }
        }
        return new Frame(entries, new CommitResult(ending.lastPart(), ending.kind(), lastHeardMs), null);
    }

    private static StepEntry after(
            StepEntry step, PendingWrites writes, CommitResult.Kind result, List<TableUse> tables, boolean late) {
        return step.with(
                step.state(),
                step.counts().plus(writes.countsAfter(result)),
                new StepDetails(step.details().times(), tables, List.of(), late));
    }

    /** Ends every open step, innermost first, and then every open run, except for the spared runs. */
    Frame abandonment(String reason, Set<UUID> spared) {
        List<Entry> entries = new ArrayList<>();
        for (StepEntry step : steps.values()) {
            if (!spared.contains(step.source().runId())) {
                entries.add(0, step.with(abandoned(step.state(), reason), step.counts(), step.details()));
            }
        }
        Map<UUID, RunEntry> ending = new LinkedHashMap<>(runs);
        // A run whose step went on after the exit began is ended again, so that it does not end before its step.
        steps.values().forEach(step -> ending.computeIfAbsent(step.source().runId(), abandonedRuns::get));
        for (RunEntry run : ending.values()) {
            if (!spared.contains(run.source().runId())) {
                entries.add(run.with(abandoned(run.state(), reason), run.logComplete()));
            }
        }
        return Frame.of(entries);
    }

    private State abandoned(State state, String reason) {
        Instant lastHeard = Instant.ofEpochMilli(lastHeardMs);
        long elapsedMs = Duration.between(state.startedAt(), lastHeard).toMillis();
        return new State(Status.ABANDONED, state.startedAt(), lastHeard, elapsedMs, reason);
    }
}
