package io.etltrail.batch.internal.batch6;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.JobContext;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** A JobExecution. */
final class BatchJob extends BatchExecution {
    private final JobExecution raw;

    BatchJob(JobExecution raw) {
        this.raw = raw;
    }

    String name() {
        return raw.getJobInstance().getJobName();
    }

    List<BatchStep> steps() {
        return List.copyOf(raw.getStepExecutions()).stream().map(BatchStep::new).toList();
    }

    /** Reads a step from the repository, which has newer counts for a remote worker than this process has. */
    @Nullable
    BatchStep reload(JobRepository repository, String stepName) {
        StepExecution step = repository.getLastStepExecution(raw.getJobInstance(), stepName);
        return step == null ? null : new BatchStep(step);
    }

    @Override
    JobExecution raw() {
        return raw;
    }

    @Override
    @Nullable
    Long id() {
        return raw.getId();
    }

    @Override
    BatchStatus batchStatus() {
        return raw.getStatus();
    }

    @Override
    ExitStatus exitStatus() {
        return raw.getExitStatus();
    }

    @Override
    List<Throwable> failures() {
        return List.copyOf(raw.getFailureExceptions());
    }

    @Override
    @Nullable
    Instant startTime() {
        return instant(raw.getStartTime());
    }

    @Override
    @Nullable
    Instant endTime() {
        return instant(raw.getEndTime());
    }

    @Override
    ExecutionContext context() {
        return raw.getExecutionContext();
    }

    @Override
    void fail(RuntimeException error) {
        raw.setStatus(BatchStatus.FAILED);
        raw.setExitStatus(ExitStatus.FAILED.addExitDescription(error));
        raw.addFailureException(error);
    }

    @Override
    boolean onRelease(Runnable action) {
        JobContext context = JobSynchronizationManager.getContext();
        if (context == null || !equals(new BatchJob(context.getJobExecution()))) {
            return false;
        }
        context.registerDestructionCallback(RELEASE_CALLBACK, onlyAtTheEnd(action));
        return true;
    }
}
