package io.etltrail.internal.scope;

import io.etltrail.internal.Jvm;
import io.etltrail.internal.delivery.FrameSink;
import io.etltrail.internal.store.StepRows;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Queries the store about earlier runs. Each query has a short timeout, and after a failure the store is not waited for
 * during the next minute.
 */
final class RunHistory {

    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration MORE_FOR_EACH_FILE = Duration.ofMillis(5);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);
    private static final String BEHIND = "the store has not caught up with the journal";

    private final RunScope run;
    private final @Nullable UUID restartOf;
    private @Nullable Answer<List<StepRows>> attempts;
    private @Nullable String failure;
    private long failedAt;

    /** @param doubt why the answer may be incomplete, or null */
    record Answer<T>(T found, @Nullable String doubt) {}

    RunHistory(RunScope run, @Nullable UUID restartOf) {
        this.run = run;
        this.restartOf = restartOf;
    }

    /**
     * For each checksum, the run that has loaded it. It first waits for the checksums of runs that have just ended in
     * this process.
     */
    synchronized Answer<Map<String, UUID>> loadedBefore(List<String> checksums) {
        return ask(
                () -> run.runtime.store().loadedBefore(run.name(), checksums),
                PATIENCE.plus(MORE_FOR_EACH_FILE.multipliedBy(checksums.size())),
                Map.of());
    }

    /** The steps of the runs that this one resumes, the oldest first. */
    synchronized Answer<List<StepRows>> earlierSteps() {
        UUID resumed = restartOf;
        if (resumed == null) {
            return new Answer<>(List.of(), null);
        }
        if (attempts == null || attempts.doubt() != null) {
            var stored =
                    ask(() -> run.runtime.store().stepsOfAttempts(resumed), PATIENCE, Optional.<List<StepRows>>empty());
            attempts = stored.found().isEmpty() && stored.doubt() == null
                    ? new Answer<>(List.of(), "the store lacks a run that this one resumes")
                    : new Answer<>(stored.found().orElse(List.of()), stored.doubt());
        }
        return attempts;
    }

    private <T> Answer<T> ask(Callable<T> question, Duration patience, T nothing) {
        if (run.runtime.sink() == FrameSink.NOWHERE) {
            return new Answer<>(nothing, "nothing is being logged");
        }
        boolean hasJustFailed = failure != null && System.nanoTime() - failedAt < PAUSE_AFTER_FAILURE.toNanos();
        if (hasJustFailed && !BEHIND.equals(failure)) {
            return new Answer<>(nothing, failure);
        }
        try {
            String doubt = hasJustFailed ? BEHIND : catchUp();
            return new Answer<>(within(patience, question), doubt);
        } catch (ExecutionException e) {
            return new Answer<>(
                    nothing,
                    failed("the store cannot be read: " + run.redactor().rootCause(e)));
        } catch (TimeoutException e) {
            return new Answer<>(nothing, failed("the store did not answer in " + patience.toSeconds() + " s"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Answer<>(nothing, "its thread was interrupted");
        }
    }

    /** Returns why the store may lack something, or null. */
    private @Nullable String catchUp() throws InterruptedException, ExecutionException {
        try {
            boolean hasAll = within(PATIENCE, () -> {
                run.runtime.hasher().await();
                return run.runtime.sink().flushStore();
            });
            return hasAll ? null : failed(BEHIND);
        } catch (TimeoutException e) {
            return failed(BEHIND);
        }
    }

    private String failed(String because) {
        failure = because;
        failedAt = System.nanoTime();
        return because;
    }

    private static <T> T within(Duration patience, Callable<T> work)
            throws InterruptedException, ExecutionException, TimeoutException {
        FutureTask<T> task = new FutureTask<>(work);
        Jvm.startDaemon("etltrail-expectations", task);
        return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
}
