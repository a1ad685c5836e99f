package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.Recovery.Death;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.partition.support.TaskExecutorPartitionHandler;

/**
 * Records in a job's context whether it has sent work to other processes, and decides after a crash whether those are
 * dead too.
 */
final class RemoteWorkers {

    /**
     * The value under each of these keys is the run's id, so that a restart can tell an inherited entry from its own.
     */
    private static final String REMOTE_STEPS = "etltrail.remote-steps";

    private static final String REMOTE_CHUNKS = "etltrail.remote-chunks";

    /**
     * Allows for a database that rounds Batch's start time. We log a step just after Batch starts it, on the same
     * clock.
     */
    private static final Duration ROUNDING = Duration.ofSeconds(1);

    private RemoteWorkers() {}

    /** Returns whether the context has changed. If so, it must be saved before the step sends out any work. */
    static boolean note(BatchJob job, StepShape shape, UUID runId) {
        Object step = shape.step().get();
        Object handler = PrivateField.PARTITION_HANDLER.of(step);
        boolean hasRemoteSteps =
                shape.isManager() ? !isLocal(handler) : isNamed(step, "org.springframework.batch.integration.");
        boolean hasRemoteChunks = isNamed(shape.writer(), "ChunkMessageChannelItemWriter");
        if (hasRemoteSteps || hasRemoteChunks) {
            job.context().put(hasRemoteSteps ? REMOTE_STEPS : REMOTE_CHUNKS, runId.toString());
        }
        return hasRemoteSteps || hasRemoteChunks;
    }

    private static boolean isLocal(@Nullable Object handler) {
        return handler instanceof TaskExecutorPartitionHandler;
    }

    /**
     * Compares class names, since Spring Batch Integration is optional. A proxy's class is named after its target's.
     */
    private static boolean isNamed(@Nullable Object object, String part) {
        return object != null && object.getClass().getName().contains(part);
    }

    /**
     * Whether every step that the repository lists as running is known to be dead. The log alone cannot tell, because
     * it lacks the workers that have not reported yet.
     */
    static boolean areDead(BatchJob job, UUID runId, Death death) {
        boolean hasRemoteSteps = runId.toString().equals(job.context().get(REMOTE_STEPS));
        // Workers of remote chunking appear in neither the log nor the repository, so only 'etltrail abandon' can
        // declare them dead.
        if (runId.toString().equals(job.context().get(REMOTE_CHUNKS)) && death.abandonedAt() == null) {
            return false;
        }
        return job.steps().stream()
                .filter(step -> step.batchStatus().isRunning())
                .allMatch(step -> isLogged(step, death)
                        || (!hasRemoteSteps && RunTracker.runsInKnownProcess(job, step))
                        || isAbandonedByOperator(step, death));
    }

    /**
     * Whether the log has this very execution of the step. If it started later than the logged step of that name,
     * another worker has received the same request.
     */
    private static boolean isLogged(BatchStep step, Death death) {
        Instant logged = death.stepStarts().get(step.name());
        Instant started = step.startTime();
        return logged != null && started != null && !started.isAfter(logged.plus(ROUNDING));
    }

    /**
     * Whether an operator has abandoned the run. That does not count for a step that was updated afterwards, since its
     * worker was evidently alive.
     */
    private static boolean isAbandonedByOperator(BatchStep step, Death death) {
        Instant updated = BatchExecution.instant(step.raw().getLastUpdated());
        Instant abandonedAt = death.abandonedAt();
        return abandonedAt != null && (updated == null || !updated.isAfter(abandonedAt));
    }
}
