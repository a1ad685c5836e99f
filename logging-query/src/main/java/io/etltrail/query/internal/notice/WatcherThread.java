package io.etltrail.query.internal.notice;

import io.etltrail.internal.Jvm;
import io.etltrail.internal.Notices;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Runs a watcher's rounds on a thread, with a last round at shutdown. The deadlines are values of
 * {@link System#nanoTime}.
 */
final class WatcherThread {
    /** On a store that is slow to answer, the pause grows so that watching takes a twentieth of the time. */
    private static final int PAUSE_TO_POLL_RATIO = 20;

    private static final Duration LONGEST_EXTRA_PAUSE = Duration.ofMinutes(1);

    private final Watcher watcher;
    private final Duration interval;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    WatcherThread(Watcher watcher, Duration interval) {
        this.watcher = watcher;
        this.interval = interval;
    }

    Watcher watcher() {
        return watcher;
    }

    void start() {
        threads.add(Jvm.startDaemon("etltrail-notices", this::watch));
    }

    private void watch() {
        try {
            long previous = 0;
            long pause;
            do {
                // Use the quicker of the last two polls. One alone may be slow because it loaded classes or waited for
                // a lock.
                long took = watcher.round().toNanos();
                pause = Math.min(PAUSE_TO_POLL_RATIO * Math.min(took, previous), LONGEST_EXTRA_PAUSE.toNanos());
                previous = took;
            } while (!closing.await(Math.max(interval.toNanos(), pause), TimeUnit.NANOSECONDS));
            watcher.lastRound();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    void beginLastRound() {
        closing.countDown();
    }

    /**
     * Waits for the last round. If the store still hangs at the deadline, this process's own failures are sent without
     * it.
     */
    void awaitStore(long deadline) throws InterruptedException {
        if (!join(deadline) && watcher.isWaitingForStore()) {
            threads.set(0, Jvm.startDaemon("etltrail-notices", watcher::tellOwnDirectly));
        }
    }

    void awaitEnd(long deadline) throws InterruptedException {
        if (!join(deadline)) {
            Notices.warn(
                    "Notices to " + watcher.receiver().name() + " took too long, and are left to the next watcher.");
        }
        watcher.stop();
    }

    private boolean join(long deadline) throws InterruptedException {
        Thread thread = threads.get(0);
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        return !thread.isAlive();
    }
}
