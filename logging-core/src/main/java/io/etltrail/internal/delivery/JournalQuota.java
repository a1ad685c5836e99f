package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.FullSegments;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.policy.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the journal within its quota. At the quota, the job waits for a log that is slow but works. A log that is down
 * loses its oldest successful records instead, once the other logs have them.
 */
final class JournalQuota {

    private static final long LARGEST_DEFAULT = 4L << 30;
    private static final int SMALLEST_SEGMENT = 64 * 1024;
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(1);

    private final Journal journal;
    private final List<Delivery> durable;
    private final long fullSegmentBytes;
    private final boolean strict;
    private boolean hasWarned;
    private boolean hasFailed;
    private long nextAttempt = System.nanoTime();

    JournalQuota(Journal journal, List<Delivery> deliveries, long bytes, boolean strict) {
        this.journal = journal;
        this.strict = strict;
        durable =
                deliveries.stream().filter(delivery -> !delivery.isBestEffort()).toList();
        // Leaves room for the segment that is being written, and for one that is being thinned.
        fullSegmentBytes = bytes - 2L * segmentBytes(bytes);
    }

    static long bytes(@Nullable Long chosen, Path folder) {
        return chosen != null
                ? chosen
                : Math.max(
                        8L * SMALLEST_SEGMENT,
                        Math.min(LARGEST_DEFAULT, folder.toFile().getUsableSpace() / 4));
    }

    static int segmentBytes(long quota) {
        return (int) Math.max(SMALLEST_SEGMENT, Math.min(Journal.SEGMENT_BYTES, quota / 16));
    }

    /** Deletes the segments that every durable log has. */
    void release() throws IOException {
        journal.release(durable.stream().mapToLong(Delivery::cursor).min().orElseThrow());
    }

    /** Returns once there is room to append. In strict mode, it throws instead of dropping entries. */
    void awaitRoom() throws IOException {
        if (journal.bytesForQuota() > fullSegmentBytes) {
            makeRoom();
        }
    }

    private synchronized void makeRoom() throws IOException {
        while (tryToShrink(this::release) && journal.bytesForQuota() > fullSegmentBytes) {
            FullSegments.Segment next = journal.full().nextToThin().orElse(null);
            List<Delivery> behind = durable.stream()
                    .filter(log -> next == null || log.cursor() < next.neededUntil())
                    .toList();
            if (behind.stream().anyMatch(log -> !log.isDown() && log.cursor() < journal.end())) {
                awaitProgress();
            } else if (next == null) {
                return; // Only runs, steps and errors are left, and those are never dropped.
            } else if (strict && !behind.isEmpty()) {
                throw new IOException(
                        "it has reached its quota while " + behind.get(0).log() + " is down");
            } else {
                tryToShrink(() -> thin(next, behind));
            }
        }
    }

    private interface Shrinking {
        void run() throws IOException;
    }

    /**
     * On Windows, a backup or a virus scanner that has a segment open keeps it from being deleted. The journal then
     * exceeds its quota for a while, since to refuse the entries would cost every log its records.
     */
    private boolean tryToShrink(Shrinking shrinking) {
        if (System.nanoTime() - nextAttempt < 0) {
            return false;
        }
        try {
            shrinking.run();
            return true;
        } catch (IOException e) {
            nextAttempt = System.nanoTime() + PAUSE_AFTER_FAILURE;
            if (!hasFailed) {
                hasFailed = true;
                Notices.warn("The journal exceeds its quota until its old segments can be changed: "
                        + Text.sentence(Redactor.PLAIN.rootCause(e)));
            }
            return false;
        }
    }

    private void awaitProgress() {
        durable.forEach(Delivery::hurry);
        DeliveryWaiter.pause();
        durable.forEach(Delivery::relax);
    }

    /**
     * Thins the segment, and counts what each log that is down loses. There may be no such log, if only an older open
     * transaction keeps the segment from being deleted.
     */
    private void thin(FullSegments.Segment segment, List<Delivery> down) throws IOException {
        Map<Delivery, LogPlace> places = new HashMap<>();
        NavigableSet<Long> cursors = new TreeSet<>();
        for (Delivery log : down) {
            LogPlace place = log.place();
            places.put(log, place);
            cursors.addAll(List.of(place.cursor(), place.batchEnd()));
        }
        NavigableMap<Long, Long> dropped = journal.full().thin(segment, cursors);
        places.forEach((log, place) -> place.reportLosses(dropped, log::dropped));
        if (!dropped.isEmpty() && !hasWarned) {
            hasWarned = true;
            Notices.warn("The journal has reached its quota, and " + down.get(0).log() + " is down. It loses its oldest"
                    + " successful records, and their runs will show as incomplete there.");
        }
    }
}
