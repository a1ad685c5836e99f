package io.etltrail.internal.journal;

import io.etltrail.internal.RowMarks;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a full segment without its least important entries, when the journal is at its quota and a log is down. Each
 * frame keeps its position, so every cursor stays valid, and gap entries say how much each step has lost. The segment
 * is read twice, once to plan and once to write, so only one frame is in memory at a time.
 */
public final class SegmentThinning {

    static final String REASON = "this log was down when the journal reached its quota";

    /** Keeps the frames of a step with very many inputs small. */
    private static final int MOST_DETAILS_MERGED = 1_000;

    /** How much a segment has been thinned. Runs, steps and errors are always kept. */
    public enum Level {
        WHOLE,
        WITHOUT_SUCCESSES,
        ERRORS_ONLY
    }

    /** The commit result of a part, and where the frame with that commit result ends. */
    record Settled(CommitResult.Kind kind, long end) {}

    private record Loss(Source source, long entries, long lastFrame) {}

    /**
     * A step's entries between one log's cursor and the next. Each stretch gets its own gap entry, so that no log is
     * told that it lost entries which it already has.
     */
    private record Stretch(UUID step, long fromCursor) {}

    private final JournalFolder folder;
    private final int number;
    private final long end;
    private final Level level;
    private final NavigableSet<Long> cursors;
    private final Map<Long, Settled> settledParts;

    /**
     * The positions of pending writes that are a single frame and have their commit result in this segment. Both are
     * dropped.
     */
    private final Set<Long> settledHere = new HashSet<>();

    private final Map<UUID, Long> lastProgress = new HashMap<>();
    private final Map<Stretch, Loss> losses = new HashMap<>();

    /** The entries of each step that were left out since the last one that was kept. */
    private final Map<UUID, NewestStep> leftOut = new HashMap<>();

    private final NavigableMap<Long, Long> dropped = new TreeMap<>();

    /**
     * Entries before the first of the {@code cursors} have reached every log, so dropping them is no loss.
     *
     * @param settledParts the pending frames that are one of several parts, or whose commit result stands in a later
     *     segment
     */
    SegmentThinning(
            JournalFolder folder,
            int number,
            Level level,
            NavigableSet<Long> cursors,
            Map<Long, Settled> settledParts) {
        this.folder = folder;
        this.number = number;
        this.level = level;
        this.cursors = cursors;
        this.settledParts = settledParts;
        end = JournalPosition.of(number + 1, 0);
    }

    /** Returns how many records and events were dropped from each cursor to the next. */
    NavigableMap<Long, Long> run() throws IOException {
        try (SegmentDraft draft = new SegmentDraft(folder)) {
            try (FrameReader frames = new FrameReader(folder)) {
                for (var at = frames.next(JournalPosition.of(number, 0), end);
                        at != null;
                        at = frames.next(at.end(), end)) {
                    plan(at, frames);
                }
                write(draft, frames);
            }
            draft.replace(number);
        }
        return dropped;
    }

    private void plan(FrameReader.Located at, FrameReader frames) throws IOException {
        CommitResult commitResult = at.frame().commitResult();
        if (commitResult != null
                && drops(commitResult.kind())
                && JournalPosition.segment(commitResult.pendingAt()) == number
                && !settledParts.containsKey(commitResult.pendingAt())) {
            settledHere.add(commitResult.pendingAt());
            PendingWrites pending = frames.pendingAt(commitResult.pendingAt(), end);
            if (pending != null && pending.logsRowsAfter(commitResult.kind())) {
                lose(pending.source(), pending.rows().size(), at);
            }
        }
        for (Entry entry : at.frame().carried() ? List.<Entry>of() : at.frame().entries()) {
            if (entry instanceof RecordsEntry records) {
                lose(
                        records.source(),
                        RowMarks.countFullRows(records.rows()) - kept(records).size(),
                        at);
            } else if (entry instanceof EventEntry event && drops(event)) {
                lose(event.source(), 1, at);
            } else if (entry instanceof StepEntry step) {
                lastProgress.put(step.source().id(), at.start());
            }
        }
    }

    private boolean drops(CommitResult.Kind commitResult) {
        return level == Level.ERRORS_ONLY
                || commitResult == CommitResult.Kind.COMMITTED
                || commitResult == CommitResult.Kind.VOID;
    }

    private boolean drops(EventEntry event) {
        return level == Level.ERRORS_ONLY && !event.event().equals(EventEntry.ERROR);
    }

    private List<RecordRow> kept(RecordsEntry records) {
        return records.rows().stream()
                .filter(row -> level != Level.ERRORS_ONLY && row.outcome().isFailure())
                .toList();
    }

    private void lose(Source source, long entries, FrameReader.Located at) {
        Long cursor = cursors.lower(at.end());
        if (entries > 0 && cursor != null) {
            Stretch stretch = new Stretch(source.id(), cursor);
            Loss earlier = losses.get(stretch);
            losses.put(stretch, new Loss(source, entries + (earlier == null ? 0 : earlier.entries()), at.start()));
            dropped.merge(cursor, entries, Long::sum);
        }
    }

    private void write(SegmentDraft draft, FrameReader frames) throws IOException {
        Map<Long, List<Loss>> lossesByFrame = losses.values().stream().collect(Collectors.groupingBy(Loss::lastFrame));
        for (var at = frames.next(JournalPosition.of(number, 0), end); at != null; at = frames.next(at.end(), end)) {
            List<Entry> entries = keptEntries(at);
            for (Loss loss : lossesByFrame.getOrDefault(at.start(), List.of())) {
                entries.add(new GapEntry(loss.source(), loss.entries(), REASON));
            }
            CommitResult commitResult = at.frame().commitResult();
            boolean keepsResult = commitResult != null && !settledHere.contains(commitResult.pendingAt());
            draft.add(at, entries, keepsResult ? commitResult : null, keptWrites(at, frames));
        }
    }

    private List<Entry> keptEntries(FrameReader.Located at) {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : at.frame().entries()) {
            if (entry instanceof RecordsEntry records) {
                List<RecordRow> failures = kept(records);
                if (!failures.isEmpty()) {
                    entries.add(new RecordsEntry(records.source(), failures));
                }
            } else if (entry instanceof StepEntry step && !at.frame().carried()) {
                keepIfNewest(step, at.start(), entries);
            } else if (!(entry instanceof EventEntry event && drops(event))) {
                entries.add(entry);
            }
        }
        return entries;
    }

    /** Keeps only a step's newest entry, and merges the tables and inputs of the dropped entries into it. */
    private void keepIfNewest(StepEntry step, long frame, List<Entry> kept) {
        UUID id = step.source().id();
        NewestStep merged = leftOut.computeIfAbsent(id, unused -> new NewestStep(step));
        merged.add(step);
        if (step.state().status().hasEnded()
                || lastProgress.getOrDefault(id, frame) <= frame
                || merged.size() >= MOST_DETAILS_MERGED) {
            kept.add(merged.entry());
            leftOut.remove(id);
        }
    }

    /**
     * Returns what is kept of a frame's pending writes. If the rows are dropped but the commit result stays, the number
     * of rows is kept, and the reader reports it as a gap.
     */
    private @Nullable PendingWrites keptWrites(FrameReader.Located at, FrameReader frames) throws IOException {
        PendingWrites pending = at.frame().pending() == null || settledHere.contains(at.start())
                ? null
                : frames.pendingAt(at.start(), end);
        Settled settled = settledParts.get(at.start());
        if (pending == null || settled == null || !drops(settled.kind())) {
            return pending;
        }
        Long cursor = cursors.lower(settled.end());
        if (pending.logsRowsAfter(settled.kind())
                && cursor != null
                && !pending.rows().isEmpty()) {
            dropped.merge(cursor, (long) pending.rows().size(), Long::sum);
        }
        return pending.withRowsDropped();
    }
}
