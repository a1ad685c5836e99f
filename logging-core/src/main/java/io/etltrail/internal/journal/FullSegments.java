package io.etltrail.internal.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** Tracks the segments of a live journal that are no longer written: their sizes, and when each can be deleted. */
public final class FullSegments {

    /**
     * A full segment.
     *
     * @param neededUntil the position that every log must reach before it can be deleted
     */
    public record Segment(int number, long end, long bytes, long neededUntil, SegmentThinning.Level level) {}

    private final JournalFolder folder;
    private final ConcurrentSkipListMap<Integer, Segment> segments = new ConcurrentSkipListMap<>();
    private final ConcurrentSkipListMap<Long, SegmentThinning.Settled> settledParts = new ConcurrentSkipListMap<>();
    private final AtomicLong bytes = new AtomicLong();

    FullSegments(JournalFolder folder) {
        this.folder = folder;
    }

    long bytes() {
        return bytes.get();
    }

    /** The oldest of the least thinned segments, or empty if all are fully thinned. */
    public Optional<Segment> nextToThin() {
        return segments.values().stream()
                .filter(segment -> segment.level() != SegmentThinning.Level.ERRORS_ONLY)
                .min(Comparator.comparing(Segment::level).thenComparingInt(Segment::number));
    }

    /**
     * Thins the segment, and returns how many entries were dropped between each cursor and the next. Cursors that lose
     * nothing are left out.
     *
     * @param cursors each position from which a log that is behind may go on
     */
    public synchronized NavigableMap<Long, Long> thin(Segment segment, NavigableSet<Long> cursors) throws IOException {
        if (!segments.containsKey(segment.number())) {
            return Collections.emptyNavigableMap();
        }
        SegmentThinning.Level level = segment.level() == SegmentThinning.Level.WHOLE
                ? SegmentThinning.Level.WITHOUT_SUCCESSES
                : SegmentThinning.Level.ERRORS_ONLY;
        Map<Long, SegmentThinning.Settled> parts = new HashMap<>(settledPartsIn(segment.number()));
        // Commit results that were journaled after the caller chose this segment may not have reached the working logs
        // yet, so their writes must stay.
        parts.values().removeIf(commitResult -> commitResult.end() > segment.neededUntil());
        NavigableMap<Long, Long> dropped = new SegmentThinning(folder, segment.number(), level, cursors, parts).run();
        long size = Files.size(folder.thinned(segment.number()));
        segments.computeIfPresent(
                segment.number(),
                (number, now) -> new Segment(
                        number,
                        now.end(),
                        size,
                        now.neededUntil(),
                        now.neededUntil() == segment.neededUntil() ? level : now.level()));
        bytes.addAndGet(size - segment.bytes());
        return dropped;
    }

    /** Returns how many segments were rewritten. */
    synchronized int erase(SegmentErasure erasure) throws IOException {
        int rewritten = 0;
        for (Segment segment : List.copyOf(segments.values())) {
            if (JournalPosition.of(segment.number(), 0) < erasure.until()
                    && erasure.rewrite(folder, segment.number())) {
                long size = Files.size(folder.thinned(segment.number()));
                segments.computeIfPresent(
                        segment.number(),
                        (number, now) -> new Segment(number, now.end(), size, now.neededUntil(), now.level()));
                bytes.addAndGet(size - segment.bytes());
                rewritten++;
            }
        }
        return rewritten;
    }

    void add(int number, long end) {
        segments.put(number, new Segment(number, end, JournalPosition.offset(end), end, SegmentThinning.Level.WHOLE));
        bytes.addAndGet(JournalPosition.offset(end));
    }

    /**
     * Records that a part of a transaction has got its commit result. The part's segment is then needed until that
     * result is delivered, and can be thinned further.
     */
    void settled(long part, CommitResult.Kind kind, long commitResultEnd) {
        settledParts.put(part, new SegmentThinning.Settled(kind, commitResultEnd));
        segments.computeIfPresent(
                JournalPosition.segment(part),
                (number, old) ->
                        new Segment(number, old.end(), old.bytes(), commitResultEnd, SegmentThinning.Level.WHOLE));
    }

    private Map<Long, SegmentThinning.Settled> settledPartsIn(int number) {
        return settledParts.subMap(JournalPosition.of(number, 0), JournalPosition.of(number + 1, 0));
    }

    /**
     * Deletes the oldest segments, and stops at the first that a log still needs or whose number is not below
     * {@code before}.
     */
    synchronized void release(long reachedByAll, int before) throws IOException {
        for (Segment oldest : segments.headMap(before).values()) {
            if (oldest.neededUntil() > reachedByAll) {
                return;
            }
            folder.release(oldest.number(), oldest.end());
            segments.remove(oldest.number());
            settledPartsIn(oldest.number()).clear();
            bytes.addAndGet(-oldest.bytes());
        }
    }
}
