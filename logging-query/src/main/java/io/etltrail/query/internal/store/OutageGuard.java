package io.etltrail.query.internal.store;

import io.etltrail.internal.Jvm;
import io.etltrail.query.StoreUnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a web page from hanging on a store that does not answer, and from showing live jobs as dead just after an
 * outage.
 *
 * <p>A plain timeout would also fail queries that are merely slow. So a slow query is given up only if the store does
 * not answer a trivial probe either.
 */
final class OutageGuard {
    private static final Duration BEFORE_PROBE = Duration.ofSeconds(2);
    private static final Duration FOR_PROBE = Duration.ofSeconds(6);

    /** Longer than a job's longest pause between its attempts to reach the store. */
    private static final Duration FOR_HEARTBEATS = Duration.ofSeconds(10);

    /**
     * If the last failed query is older than this, the outage may have ended long ago, so there is no wait for
     * heartbeats.
     */
    private static final Duration RECENT_FAILURE = Duration.ofMinutes(1);

    private static final Executor THREADS = Executors.newCachedThreadPool(work -> Jvm.daemon("etltrail-read", work));

    private final String destination;
    private final Predicate<Duration> heartbeatLapsedWithin;

    private @Nullable CompletableFuture<?> probe;
    private long probedAt;
    private volatile boolean isSilent;

    private long answeredAt = System.nanoTime();
    private @Nullable Long failedAt;
    private @Nullable Long backAt;

    /** The predicate asks the store whether a running job's heartbeat has expired within the given time before now. */
    OutageGuard(String destination, Predicate<Duration> heartbeatLapsedWithin) {
        this.destination = destination;
        this.heartbeatLapsedWithin = heartbeatLapsedWithin;
    }

    <T> T ask(Supplier<T> question) {
        Duration outage = recentOutage();
        boolean awaitsHeartbeats;
        try {
            awaitsHeartbeats = outage != null && whileStoreAnswers(() -> heartbeatLapsedWithin.test(outage));
            if (!awaitsHeartbeats || hasWaitedEnough()) {
                T answer = whileStoreAnswers(question);
                answered();
                return answer;
            }
        } catch (StoreUnavailableException e) {
            failed();
            throw e;
        }
        // No job could send a heartbeat during the outage, so each would look dead until it has reconnected.
        throw new StoreUnavailableException(
                "The store (" + destination + ") is back. Running jobs are given a few seconds to report.", null);
    }

    private <T> T whileStoreAnswers(Supplier<T> question) {
        // Without this, each request to a frozen store would leave a thread and a connection behind.
        if (isSilent && !isDoneWithin(probe(), BEFORE_PROBE)) {
            throw silence();
        }
        CompletableFuture<T> answer = CompletableFuture.supplyAsync(question, THREADS);
        while (!isDoneWithin(answer, BEFORE_PROBE)) {
            if (!isDoneWithin(CompletableFuture.anyOf(answer, probe()), FOR_PROBE)) {
                isSilent = true;
                throw silence();
            }
        }
        isSilent = false;
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /**
     * All waiting queries share one probe. A probe that hangs is replaced, because only its own connection may be dead.
     */
    private synchronized CompletableFuture<?> probe() {
        if (probe == null || probe.isDone() || since(probedAt).compareTo(FOR_PROBE) > 0) {
            probe = CompletableFuture.supplyAsync(() -> heartbeatLapsedWithin.test(Duration.ZERO), THREADS);
            probedAt = System.nanoTime();
        }
        return probe;
    }

    /** An exception also counts as done: either the store has answered, or the query is about to fail by itself. */
    private static boolean isDoneWithin(CompletableFuture<?> work, Duration limit) {
        try {
            work.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return work.isDone();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The wait for the store was interrupted.", e);
        }
    }

    private StoreUnavailableException silence() {
        return new StoreUnavailableException(
                "The store (" + destination + ") does not answer. It may be frozen, locked or out of reach.", null);
    }

    /** How long ago the store last answered, if it has failed since. */
    private synchronized @Nullable Duration recentOutage() {
        return failedAt != null && since(failedAt).compareTo(RECENT_FAILURE) < 0 ? since(answeredAt) : null;
    }

    private synchronized boolean hasWaitedEnough() {
        backAt = backAt == null ? System.nanoTime() : backAt;
        return since(backAt).compareTo(FOR_HEARTBEATS) > 0;
    }

    private synchronized void answered() {
        answeredAt = System.nanoTime();
        failedAt = null;
        backAt = null;
    }

    private synchronized void failed() {
        failedAt = System.nanoTime();
        backAt = null;
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
