package io.etltrail.internal.delivery;

import io.etltrail.Health;
import io.etltrail.internal.Notices;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.Store;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread of one log. It follows the journal, retries for ever, and holds up no other log. */
final class Delivery {

    /** The pause after catching up, in which the next batch gathers. Nobody who logs has to wake us. */
    private static final long LINGER = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long FIRST_BACKOFF = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_BACKOFF = TimeUnit.SECONDS.toNanos(5);
    private static final int BEATS_BEFORE_UNRESPONSIVE = 6;

    private final NamedLog log;
    private final Journal journal;
    private final Feed feed;
    private final Leftovers leftovers;
    private final Redactor redactor;
    private final Duration heartbeat;
    private final Thread thread;

    private final AtomicInteger waiters = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private long nextHeartbeat = System.nanoTime();
    private int failuresInARow;
    private volatile @Nullable String fault;
    private volatile long attemptStarted = System.nanoTime();
    private volatile long caughtUpAt = System.nanoTime();
    private volatile boolean leftoversDone;
    private volatile boolean stopped;

    Delivery(NamedLog log, Journal journal, Leftovers leftovers, Redactor redactor, Duration heartbeat) {
        this.log = log;
        this.journal = journal;
        this.leftovers = leftovers;
        this.redactor = redactor;
        this.heartbeat = heartbeat;
        feed = new Feed(journal.folder(), log.name(), log.provider());
        thread = new Thread(this::work, "etltrail-" + log.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    NamedLog log() {
        return log;
    }

    long cursor() {
        return feed.cursor();
    }

    /** Why the last attempt failed, or null if it worked. */
    @Nullable
    String fault() {
        return fault;
    }

    Health.Log health() {
        Duration lag = cursor() >= journal.end() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - caughtUpAt);
        return new Health.Log(log.name(), log.entry().destination(), fault, lag, 0);
    }

    /** Whether it has heard from its log, and has delivered all before the position. */
    boolean hasReached(long position) {
        return feed.isResumed() && cursor() >= position;
    }

    /** How many attempts have failed since the start. */
    int failures() {
        return failures.get();
    }

    boolean isUnreachable() {
        return fault != null && !feed.isResumed();
    }

    Duration attemptAge() {
        return Duration.ofNanos(System.nanoTime() - attemptStarted);
    }

    boolean hasLeftovers() {
        return !leftoversDone;
    }

    boolean isCurrentThread() {
        return Thread.currentThread() == thread;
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
            long pause = attempt();
            Thread.interrupted(); // A provider may leave the flag set, which would turn each pause into a spin.
            if (pause > 0 && !stopped) {
                LockSupport.parkNanos(waiters.get() > 0 ? Math.min(pause, FIRST_BACKOFF) : pause);
            }
        }
        leftovers.release();
        Quietly.close(feed);
        Quietly.close(log.provider());
    }

    /** Returns how long to pause. */
    private long attempt() {
        try {
            long end = journal.end();
            beatIfDue(end);
            boolean caughtUp = feed.advance(end);
            if (caughtUp) {
                caughtUpAt = attemptStarted;
            }
            if (fault != null && failuresInARow > 1) {
                Notices.info("Delivery to " + log + " works again.");
            }
            fault = null;
            failuresInARow = 0;
            leftoversDone = leftovers.advance();
            return caughtUp && leftoversDone ? LINGER : 0;
        } catch (Exception | Error e) {
            fault = redactor.rootCause(e);
            failures.incrementAndGet();
            // One failure is routine: a deadlock, or a connection that the server closed.
            if (++failuresInARow == 2) {
                Notices.warn("Cannot write to " + log + ": " + fault
                        + ". The job goes on, and its log waits in the journal. "
                        + Pipeline.replayAdvice(journal.folder()));
            }
            return Math.min(LONGEST_BACKOFF, FIRST_BACKOFF << Math.min(failuresInARow - 1, 10));
        }
    }

    /** Written directly, not through the journal: a backlog says nothing of whether we are alive. */
    private void beatIfDue(long end) throws Exception {
        if (log.provider() instanceof Store store
                && System.nanoTime() - nextHeartbeat >= 0
                && (feed.cursor() < end || journal.hasOpenWork())) {
            store.heartbeat(journal.folder().id(), heartbeat.multipliedBy(BEATS_BEFORE_UNRESPONSIVE));
            nextHeartbeat = System.nanoTime() + heartbeat.toNanos();
        }
    }
}
