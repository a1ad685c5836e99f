package io.etltrail.internal.delivery;

import io.etltrail.internal.Jvm;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Waits for the logs for as long as they make progress. After a termination signal, all waits share one time limit. */
final class DeliveryWaiter {

    /** Leaves time to close within the 20 seconds that we promise. */
    private static final Duration AFTER_SIGNAL = Duration.ofSeconds(18);

    /** If the process is still there this long after that limit, the application's own shutdown is keeping it. */
    private static final Duration KEPT_ALIVE = Duration.ofSeconds(2);

    private static final Duration IF_KEPT_ALIVE = Duration.ofSeconds(3);
    private static final Duration FOR_DEAD_JOURNALS = Duration.ofSeconds(20);

    private static final Duration FOR_UNREACHABLE_LOG = Duration.ofSeconds(3);
    private static final Duration FOR_CLOSING = Duration.ofSeconds(10);
    private static final int FAILURES_WITHOUT_PROGRESS = 5;

    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long SIGNAL_CHECK = TimeUnit.MILLISECONDS.toNanos(250);

    private long nextSignalCheck = System.nanoTime() + SIGNAL_CHECK;
    private boolean signalled;
    private long limit;

    /** Waits until each log has reached the position or has stopped making progress. */
    void awaitPosition(List<Delivery> deliveries, long position) {
        await(deliveries, watch -> watch.delivery.hasReached(position) || watch.isStuck());
    }

    /** Waits for the journals of dead processes. They are not this job's own log, so the wait has a time limit. */
    void awaitDeadJournals(List<Delivery> deliveries) {
        long start = System.nanoTime();
        deliveries.forEach(Delivery::lookForDeadJournals);
        await(
                deliveries,
                watch -> !watch.delivery.hasDeadJournals()
                        || watch.delivery.fault() != null
                        || watch.isStuck()
                        || isOver(start, FOR_DEAD_JOURNALS));
    }

    /** Gives the providers that are not hanging the time to close. */
    void awaitStop(List<Delivery> deliveries) {
        long start = System.nanoTime();
        await(
                deliveries,
                watch -> watch.delivery.hasStopped()
                        || watch.delivery.isHanging()
                        || watch.delivery.attemptAge().compareTo(FOR_CLOSING) > 0
                        || (watch.delivery.fault() != null && isOver(start, Duration.ofMillis(500))));
    }

    private void await(List<Delivery> deliveries, Predicate<Watch> isDone) {
        List<Watch> watches = deliveries.stream().map(Watch::new).toList();
        extendIfKeptAlive();
        deliveries.forEach(Delivery::hurry);
        try {
            while (watches.stream().filter(isDone).count() < watches.size() && !isOutOfTime()) {
                pause();
            }
        } finally {
            deliveries.forEach(Delivery::relax);
        }
    }

    /** An interrupt does not cut a wait short, as that would leave a cancelled job's entries undelivered. */
    static void pause() {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(POLL);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean isOutOfTime() {
        if (!signalled && System.nanoTime() - nextSignalCheck >= 0) {
            nextSignalCheck = System.nanoTime() + SIGNAL_CHECK;
            signalled = Jvm.wasSignalled();
            limit = System.nanoTime() + AFTER_SIGNAL.toNanos();
        }
        return signalled && isOver(limit, Duration.ZERO);
    }

    /** A graceful shutdown may let a job run on for longer than our limit. The job's end must still be delivered. */
    private synchronized void extendIfKeptAlive() {
        if (signalled && isOver(limit, KEPT_ALIVE)) {
            limit = System.nanoTime() + IF_KEPT_ALIVE.toNanos();
        }
    }

    private static boolean isOver(long start, Duration limit) {
        return System.nanoTime() - start > limit.toNanos();
    }

    /** One log's progress during one wait. */
    private static final class Watch {

        private final Delivery delivery;
        private long cursor = -1;
        private long progressedAt;
        private int failuresBefore;

        Watch(Delivery delivery) {
            this.delivery = delivery;
        }

        boolean isStuck() {
            if (delivery.cursor() != cursor) {
                cursor = delivery.cursor();
                progressedAt = System.nanoTime();
                failuresBefore = delivery.failures();
            }
            return delivery.hasStopped()
                    || delivery.failures() - failuresBefore >= FAILURES_WITHOUT_PROGRESS
                    || (delivery.isUnreachable() && isOver(progressedAt, FOR_UNREACHABLE_LOG))
                    || delivery.isHanging();
        }
    }
}
