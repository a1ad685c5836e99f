package io.etltrail.internal.delivery;

import io.etltrail.Health;
import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.policy.Redactor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread of one log. It follows the journal, retries for ever, and delays no other log. */
final class Delivery {

    /** The pause after catching up, in which the next batch gathers. */
    private static final long LINGER = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long FIRST_BACKOFF = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_BACKOFF = TimeUnit.SECONDS.toNanos(5);
    private static final int BEST_EFFORT_ATTEMPTS = 3;

    private static final Duration FAILING_UNTIL_DOWN = Duration.ofSeconds(5);
    private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(30);
    private static final Duration LONGEST_BEST_EFFORT_ATTEMPT = Duration.ofSeconds(3);

    private final NamedLog log;
    private final Journal journal;
    private final JournalPump pump;
    private final DeadJournalDelivery deadJournals;
    private final Redactor redactor;
    private final DirectWrites directWrites;
    private final LogLosses losses;
    private final Worker thread;
    private final AtomicLong dropped = new AtomicLong();
    private volatile long failingSince;

    private final AtomicInteger waiters = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private int failuresInARow;
    private volatile @Nullable String fault;
    private volatile long attemptStarted = System.nanoTime();
    private volatile long caughtUpAt = System.nanoTime();
    private volatile boolean attempting;
    private volatile boolean stopped;

    /** The kind of thread that calls providers. */
    static final class Worker extends Thread {
        Worker(Runnable work, String name) {
            super(work, name);
            setDaemon(true);
        }
    }

    Delivery(
            NamedLog log,
            Journal journal,
            DirectWrites directWrites,
            DeadJournalDelivery deadJournals,
            DeletionNotes deletions,
            Redactor redactor) {
        this.log = log;
        this.journal = journal;
        this.deadJournals = deadJournals;
        this.directWrites = directWrites;
        this.redactor = redactor;
        pump = new JournalPump(journal.folder(), log.name(), log.provider(), new BatchSize());
        losses = new LogLosses(log, pump, deletions);
        thread = new Worker(this::work, "etltrail-" + log.name());
    }

    void start() {
        thread.start();
    }

    NamedLog log() {
        return log;
    }

    long cursor() {
        return pump.cursor();
    }

    LogPlace place() {
        return pump.place();
    }

    /** Why the last attempt failed, or null if it worked. */
    @Nullable
    String fault() {
        return fault;
    }

    Health.Log health() {
        Duration lag = cursor() >= journal.end() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - caughtUpAt);
        String ownFault = fault;
        String anyFault = ownFault != null ? ownFault : deadJournals.fault();
        return new Health.Log(
                log.name(),
                log.entry().destination(),
                isHanging() ? "It has not answered for " + attemptAge().toSeconds() + " s." : anyFault,
                lag,
                dropped.get() + pump.lostByLog());
    }

    void lookForReplacement() {
        losses.lookForReplacement();
    }

    boolean isBestEffort() {
        return log.provider().isBestEffort();
    }

    boolean isHanging() {
        return attemptAge().compareTo(isBestEffort() ? LONGEST_BEST_EFFORT_ATTEMPT : LONGEST_ATTEMPT) > 0 && attempting;
    }

    /** Whether the log has stopped, hangs, or has failed for too long for the fault to be a brief one. */
    boolean isDown() {
        return hasStopped()
                || isHanging()
                || (fault != null && System.nanoTime() - failingSince > FAILING_UNTIL_DOWN.toNanos());
    }

    void dropped(long entries) {
        dropped.addAndGet(entries);
    }

    /** Whether the log has received everything before the position, and has confirmed its cursor. */
    boolean hasReached(long position) {
        return !losses.isCursorStale()
                && (pump.isResumed() || isBestEffort())
                && cursor() >= position
                && !directWrites.areWaiting();
    }

    /** How many attempts have failed since the start. */
    int failures() {
        return failures.get();
    }

    boolean isUnreachable() {
        return fault != null && !pump.isResumed();
    }

    Duration attemptAge() {
        return Duration.ofNanos(System.nanoTime() - attemptStarted);
    }

    boolean hasDeadJournals() {
        return !deadJournals.isFinished();
    }

    void lookForDeadJournals() {
        deadJournals.lookAgain();
    }

    boolean isCurrentThread() {
        return Thread.currentThread() == thread;
    }

    /** Ends the pause after catching up, but not a back-off. */
    void wake() {
        if (fault == null) {
            LockSupport.unpark(thread);
        }
    }

    /** Cuts the pauses short, from now until {@link #relax()}. */
    void hurry() {
        waiters.incrementAndGet();
        LockSupport.unpark(thread);
    }

    void relax() {
        waiters.decrementAndGet();
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    boolean hasStopped() {
        return !thread.isAlive();
    }

    private void work() {
        while (!stopped) {
            attemptStarted = System.nanoTime();
            attempting = true;
            long pause = attempt();
            attempting = false;
            Thread.interrupted(); // A provider may leave the flag set, which would turn each pause into a spin.
            if (pause > 0 && !stopped) {
                LockSupport.parkNanos(waiters.get() > 0 ? Math.min(pause, FIRST_BACKOFF) : pause);
            }
        }
        deadJournals.release();
        Quietly.close(pump);
        Quietly.close(log.provider());
    }

    /** Returns how long to pause. */
    private long attempt() {
        try {
            long end = journal.end();
            directWrites.beforeBatch(pump, end);
            if (losses.resume()) {
                directWrites.afterLoss();
            }
            boolean caughtUp = pump.advance(end);
            if (caughtUp) {
                caughtUpAt = attemptStarted;
                losses.reportLostEntries();
                directWrites.afterCatchingUp(pump);
            }
            if (fault != null && failuresInARow > 1) {
                Notices.info("Delivery to " + log + " works again.");
            }
            fault = null;
            failuresInARow = 0;
            boolean hasDeadJournals = deadJournals.advance();
            return caughtUp && !hasDeadJournals ? LINGER : 0;
        } catch (Exception | Error e) {
            return failed(e);
        }
    }

    private long failed(Throwable e) {
        deadJournals.release();
        failingSince = fault == null ? System.nanoTime() : failingSince;
        fault = redactor.rootCause(e);
        failures.incrementAndGet();
        // One failure is routine: a deadlock, or a connection that the server closed.
        if (++failuresInARow == 2) {
            Notices.warn("Cannot write to " + log + ": " + Text.sentence(fault) + " The job goes on, and "
                    + (isBestEffort()
                            ? "this log misses entries."
                            : "its log waits in the journal. " + DeliveryPipeline.replayAdvice(journal.folder())));
        }
        if (isBestEffort() && failuresInARow >= BEST_EFFORT_ATTEMPTS) {
            Quietly.run("skip what " + log + " keeps failing", () -> dropped(pump.skip(journal.end())));
            return cursor() < journal.end() ? 0 : LINGER;
        }
        return backoff(failuresInARow);
    }

    static long backoff(int failuresInARow) {
        return Math.min(LONGEST_BACKOFF, FIRST_BACKOFF << Math.min(failuresInARow - 1, 10));
    }
}
