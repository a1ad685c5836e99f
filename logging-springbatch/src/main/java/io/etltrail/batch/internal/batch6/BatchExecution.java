package io.etltrail.batch.internal.batch6;

import io.etltrail.Status;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * A JobExecution or StepExecution. Two are equal only if they are the same object, because the resourceless repository
 * gives all of them the same id.
 */
abstract class BatchExecution {
    static final String RELEASE_CALLBACK = "etltrail";

    abstract Object raw();

    abstract @Nullable Long id();

    abstract BatchStatus batchStatus();

    abstract ExitStatus exitStatus();

    abstract List<Throwable> failures();

    abstract @Nullable Instant startTime();

    abstract @Nullable Instant endTime();

    abstract ExecutionContext context();

    /** Marks the execution as failed. Call it from a listener, before Batch saves the execution's end. */
    abstract void fail(RuntimeException error);

    /**
     * Runs the action when Batch releases the execution's scope context. By then every listener has had its chance to
     * change the status, and it happens even when a listener throws or the repository is down. Returns whether the
     * action could be registered.
     */
    abstract boolean onRelease(Runnable action);

    /** Maps Batch's status to ours. UNKNOWN counts as a failure. */
    Status endStatus() {
        return switch (batchStatus()) {
            case COMPLETED -> Status.SUCCEEDED;
            case STOPPED, STOPPING -> Status.STOPPED;
            default -> Status.FAILED;
        };
    }

    /** The reason to log when no exception explains the end. */
    String endReason() {
        return "Spring Batch ended it as " + batchStatus() + " with the exit code "
                + exitStatus().getExitCode() + ".";
    }

    @Nullable
    Throwable failure() {
        List<Throwable> failures = failures();
        return failures.isEmpty() ? null : failures.get(0);
    }

    /**
     * Wraps the action so that it runs only when the execution has really ended. Batch also releases the context of a
     * running execution in two cases: when another execution with the same id ends, and when {@code JobOperator.stop}
     * uses the context after it has set an end time.
     */
    Runnable onlyAtTheEnd(Runnable action) {
        Thread owner = Thread.currentThread();
        return () -> {
            if (Thread.currentThread() == owner && endTime() != null && !CallStack.isInStopRequest()) {
                action.run();
            }
        };
    }

    static @Nullable Instant instant(@Nullable LocalDateTime local) {
        return local == null ? null : local.atZone(ZoneId.systemDefault()).toInstant();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof BatchExecution execution && execution.raw() == raw();
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(raw());
    }
}
