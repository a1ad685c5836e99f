package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.policy.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers to one log what dead processes left for the same destination, a batch at a time and oldest first. It keeps
 * looking for as long as this process lives: another may die later, and a journal may be locked or fail for a while.
 */
final class DeadJournalDelivery {

    private static final long SCAN_INTERVAL = TimeUnit.SECONDS.toNanos(2);

    /** How long an exiting process waits for a journal whose delivery has just begun to fail. */
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    private final NamedLog log;
    private final Supplier<List<Path>> otherJournals;
    private final DeadJournalLocks dead;
    private final Redactor redactor;
    private final Map<Path, OtherJournal> others = new TreeMap<>();
    private final AtomicInteger scansAsked = new AtomicInteger(1);

    private @Nullable Current current;
    private int scansDone;
    private long nextScan;
    private volatile int scansFinished;
    private volatile @Nullable String fault;

    /** Another process's journal, and how our attempts at it have gone. */
    private static final class OtherJournal {

        final Path path;
        final BatchSize batchSize = new BatchSize();
        long nextAttempt = System.nanoTime();
        boolean needsNothing;
        boolean wasLocked;
        boolean hasWarned;
        int failures;
        long worthWaitingUntil = System.nanoTime();

        @Nullable
        String fault;

        OtherJournal(Path path) {
            this.path = path;
        }

        boolean isDue() {
            return !needsNothing && System.nanoTime() - nextAttempt >= 0;
        }

        boolean mayRecoverSoon() {
            return fault != null && System.nanoTime() - worthWaitingUntil < 0;
        }
    }

    private record Current(OtherJournal other, DeadJournalLocks.Adopted journal, JournalPump pump) {}

    DeadJournalDelivery(NamedLog log, Supplier<List<Path>> otherJournals, DeadJournalLocks dead, Redactor redactor) {
        this.log = log;
        this.otherJournals = otherJournals;
        this.dead = dead;
        this.redactor = redactor;
    }

    /** Why a journal cannot be delivered, or null. */
    @Nullable
    String fault() {
        return fault;
    }

    /** Requests an immediate attempt at every journal. Any thread may call it. */
    void lookAgain() {
        scansAsked.incrementAndGet();
    }

    /** Whether everything that can be delivered has been, since the last call of {@link #lookAgain}. */
    boolean isFinished() {
        return scansFinished == scansAsked.get();
    }

    /**
     * Delivers at most one batch, and returns whether more can be delivered at once. It is called only while the log
     * works.
     */
    boolean advance() {
        scanIfDue();
        OtherJournal other = current != null ? current.other() : firstDue();
        if (other != null) {
            attempt(other);
        }
        fault = others.values().stream()
                .map(each -> each.fault)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        boolean hasMore = current != null || firstDue() != null;
        if (!hasMore && others.values().stream().noneMatch(OtherJournal::mayRecoverSoon)) {
            scansFinished = scansDone;
        }
        return hasMore;
    }

    private @Nullable OtherJournal firstDue() {
        return others.values().stream().filter(OtherJournal::isDue).findFirst().orElse(null);
    }

    private void scanIfDue() {
        int asked = scansAsked.get();
        if (asked == scansDone && System.nanoTime() - nextScan < 0) {
            return;
        }
        List<Path> journals = otherJournals.get();
        others.keySet().retainAll(journals);
        for (Path path : journals) {
            OtherJournal other = others.computeIfAbsent(path, OtherJournal::new);
            if (asked != scansDone) {
                other.nextAttempt = System.nanoTime();
            }
        }
        scansDone = asked;
        nextScan = System.nanoTime() + SCAN_INTERVAL;
    }

    private void attempt(OtherJournal other) {
        try {
            if (current == null) {
                current = adopt(other);
            }
            if (current != null) {
                deliverBatch(current);
            }
            if (current != null || other.needsNothing) {
                other.fault = null;
                other.failures = 0;
            }
        } catch (Exception | Error e) {
            failed(other, e, current != null);
            release();
        }
    }

    private @Nullable Current adopt(OtherJournal other) throws IOException {
        // If the lock was held and its file is now gone, the writer may still be alive, and will recreate it.
        DeadJournalLocks.Adopted journal =
                other.wasLocked && !JournalFolder.hasLockFile(other.path) ? null : dead.adopt(other.path);
        if (journal == null) {
            other.wasLocked = true;
            other.nextAttempt = System.nanoTime() + SCAN_INTERVAL;
            return null;
        }
        JournalFolder folder = journal.folder();
        for (Manifest.Log theirs : folder.manifest().logs()) {
            if (theirs.destination().equals(log.entry().destination()) && !folder.isDelivered(theirs.name())) {
                JournalPump pump = new JournalPump(folder, theirs.name(), log.provider(), other.batchSize);
                return new Current(other, journal, pump);
            }
        }
        other.needsNothing = true;
        journal.close();
        return null;
    }

    private void deliverBatch(Current delivering) throws Exception {
        delivering.pump().resume(); // Fails early if the log is down, since sealing reads it all.
        if (delivering.pump().advance(delivering.journal().sealedEnd())) {
            delivering.pump().finishDeadJournal();
            delivering.other().needsNothing = true;
            release();
        }
    }

    private void failed(OtherJournal other, Throwable e, boolean wasOpened) {
        other.fault = "The journal " + other.path + " could not be delivered: " + redactor.rootCause(e);
        other.nextAttempt = System.nanoTime() + Delivery.backoff(++other.failures);
        if (other.failures == 1 && wasOpened) {
            other.worthWaitingUntil = System.nanoTime() + PATIENCE;
        } else if (!other.hasWarned) {
            other.hasWarned = true;
            Notices.warn(Text.sentence(other.fault) + " It is kept, and tried again for " + log + ".");
        }
    }

    /** Unlocks the journal that is being delivered, so that another process can take it. */
    void release() {
        Current finished = current;
        current = null;
        if (finished != null) {
            Quietly.close(finished.pump());
            Quietly.close(finished.journal());
        }
    }
}
