package io.etltrail.internal.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** The segments of a live journal that are no longer written: how much they take, and when they can go. */
public final class FullSegments {

    /**
     * A full segment.
     *
     * @param neededUntil the position that every log must reach before it can be deleted
     */
    public record Segment(int number, long bytes, long neededUntil, Thinning.Level level) {}

    private final JournalFolder folder;
    private final ConcurrentSkipListMap<Integer, Segment> segments = new ConcurrentSkipListMap<>();
    private final AtomicLong bytes = new AtomicLong();

    FullSegments(JournalFolder folder) {
        this.folder = folder;
    }

    public long bytes() {
        return bytes.get();
    }

    /** The oldest of those that are thinned least, unless nothing more can be taken from any. */
    public Optional<Segment> nextToThin() {
        return segments.values().stream()
                .filter(segment -> segment.level() != Thinning.Level.ERRORS_ONLY)
                .min(Comparator.comparing(Segment::level).thenComparingInt(Segment::number));
    }

    /** Returns how many entries after the position were dropped. */
    public synchronized long thin(Segment segment, long delivered) throws IOException {
        if (!segments.containsKey(segment.number())) {
            return 0;
        }
        Thinning.Level level =
                segment.level() == Thinning.Level.WHOLE ? Thinning.Level.WITHOUT_SUCCESSES : Thinning.Level.ERRORS_ONLY;
        long dropped = new Thinning(folder, segment.number(), level, delivered).run();
        long size = Files.size(folder.thinned(segment.number()));
        segments.computeIfPresent(
                segment.number(), (number, old) -> new Segment(number, size, old.neededUntil(), level));
        bytes.addAndGet(size - segment.bytes());
        return dropped;
    }

    void add(int number, long end) {
        segments.put(number, new Segment(number, Position.offset(end), end, Thinning.Level.WHOLE));
        bytes.addAndGet(Position.offset(end));
    }

    /** A verdict at this position refers back to the segment. */
    void neededUntil(int number, long position) {
        segments.computeIfPresent(number, (unused, old) -> new Segment(number, old.bytes(), position, old.level()));
    }

    /** Deletes the oldest, up to the first that a log still needs or that is not before the given number. */
    synchronized void release(long reachedByAll, int before) throws IOException {
        for (Segment oldest : segments.headMap(before).values()) {
            if (oldest.neededUntil() > reachedByAll) {
                return;
            }
            folder.release(oldest.number());
            segments.remove(oldest.number());
            bytes.addAndGet(-oldest.bytes());
        }
    }
}
