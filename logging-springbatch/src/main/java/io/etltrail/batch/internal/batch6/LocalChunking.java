package io.etltrail.batch.internal.batch6;

import io.etltrail.Status;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;
import io.etltrail.internal.policy.ItemProperty;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.core.task.TaskExecutor;

/**
 * Tracks the chunks that Batch 6's {@code ChunkTaskExecutorItemWriter} gives to worker threads. No callback says which
 * chunk a worker has, so this wraps the writer's executor.
 */
record LocalChunking(TaskExecutor executor) implements TaskExecutor {
    private static final ItemProperty CONTRIBUTION = ItemProperty.named("stepContribution");

    /** Returns false if one of the writers hands its chunks to workers and cannot be followed. */
    static synchronized boolean follow(List<Object> writers) {
        boolean followsAll = true;
        for (Object writer : writers) {
            Object executor = PrivateField.LOCAL_CHUNKING_EXECUTOR.of(writer);
            if (executor instanceof TaskExecutor own && !(own instanceof LocalChunking)) {
                PrivateField.LOCAL_CHUNKING_EXECUTOR.set(writer, new LocalChunking(own));
            }
            followsAll &= executor != null || !PrivateField.LOCAL_CHUNKING_EXECUTOR.belongsTo(writer);
        }
        return followsAll;
    }

    @Override
    public void execute(Runnable task) {
        RecordTracker records = Integration.currentTracker();
        if (records == null) {
            executor.execute(task);
            return;
        }
        Runnable followed = records.handOver(task, () -> statusOf(task));
        executor.execute(() -> {
            Mdc before = Mdc.put(records.step());
            try {
                followed.run();
            } finally {
                before.restore();
            }
        });
    }

    /** The task's result is the worker's contribution, which 6.0 wraps in a response. */
    private static Status statusOf(Runnable task) {
        if (!(task instanceof Future<?> future) || !future.isDone()) {
            return Status.RUNNING;
        }
        try {
            Object result = future.get();
            Object contribution =
                    result == null || result instanceof StepContribution ? result : CONTRIBUTION.read(result);
            return contribution instanceof StepContribution counted
                            && !counted.getExitStatus().getExitCode().equals(ExitStatus.FAILED.getExitCode())
                    ? Status.SUCCEEDED
                    : Status.FAILED;
        } catch (ExecutionException | CancellationException e) {
            return Status.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Status.FAILED;
        }
    }
}
