package io.etltrail.batch.internal.batch6;

import io.etltrail.Count;
import io.etltrail.Counts;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.item.ChunkOrientedTasklet;
import org.springframework.batch.core.step.job.JobStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** A StepExecution. */
final class BatchStep extends BatchExecution {
    private static final String STEP_TYPE = "batch.stepType";

    private final StepExecution raw;

    BatchStep(StepExecution raw) {
        this.raw = raw;
    }

    BatchJob job() {
        return new BatchJob(raw.getJobExecution());
    }

    String name() {
        return raw.getStepName();
    }

    /** Batch names a partition after its worker step, as in "worker:partition3". But any step may have such a name. */
    boolean isNamedLikeAPartition() {
        return name().indexOf(':') > 0;
    }

    boolean isNamedAfter(String workerStep) {
        return name().startsWith(workerStep + ":");
    }

    String nameBeforeColon() {
        return isNamedLikeAPartition() ? name().substring(0, name().indexOf(':')) : name();
    }

    /** Whether a partition manager of the same job was running when this step started. */
    boolean startedUnderAManager() {
        Instant started = Objects.requireNonNullElseGet(startTime(), Instant::now);
        return job().steps().stream()
                .anyMatch(other ->
                        !other.equals(this) && other.isOfType(PartitionStep.class) && other.wasRunningAt(started));
    }

    private boolean wasRunningAt(Instant time) {
        Instant start = startTime();
        Instant end = endTime();
        return start != null && !start.isAfter(time) && (end == null || end.isAfter(time));
    }

    /** Reads the step's class from its context, where Batch stores it when the step starts. */
    boolean isOfType(@Nullable Class<?> type) {
        return type != null && type.getName().equals(context().get(STEP_TYPE));
    }

    @SuppressWarnings({"removal", "deprecation"}) // Version 6 deprecates the tasklet engine.
    boolean isChunkOriented() {
        return isOfType(BatchVersion.chunkEngine())
                || ChunkOrientedTasklet.class.getName().equals(context().get(TaskletStep.TASKLET_TYPE_KEY));
    }

    /** Whether the step runs other steps. Its counts, if it has any, are then sums over those. */
    boolean containsSteps() {
        return isOfType(PartitionStep.class) || isOfType(FlowStep.class) || isOfType(JobStep.class);
    }

    boolean dropsItems() {
        return raw.getReadCount()
                > raw.getWriteCount() + raw.getFilterCount() + raw.getProcessSkipCount() + raw.getWriteSkipCount();
    }

    /**
     * Returns Batch's own counts, for a step whose items we could not track. Batch has zeros for a tasklet that reports
     * nothing, and those are returned as unknown.
     *
     * @param withWrites whether to include writes, commits and rollbacks, for a step whose transactions we could not
     *     track either
     */
    Counts counts(boolean withWrites) {
        Counts counts = plus(Counts.UNKNOWN, Count.READ, raw.getReadCount() + raw.getReadSkipCount());
        counts = plus(counts, Count.FILTERED, raw.getFilterCount());
        counts = plus(counts, Count.REJECTED, raw.getSkipCount());
        counts = plus(counts, Count.READ_SKIPS, raw.getReadSkipCount());
        counts = plus(counts, Count.PROCESS_SKIPS, raw.getProcessSkipCount());
        counts = plus(counts, Count.WRITE_SKIPS, raw.getWriteSkipCount());
        if (!withWrites) {
            return counts;
        }
        long rollbacks = Math.max(0, raw.getRollbackCount());
        counts = counts.plus(Count.COMMITS, Math.max(0, raw.getCommitCount())).plus(Count.ROLLBACKS, rollbacks);
        // A tasklet's write count includes writes that were rolled back.
        return isChunkOriented() || rollbacks == 0 ? plus(counts, Count.WRITTEN, raw.getWriteCount()) : counts;
    }

    private Counts plus(Counts counts, Count count, long amount) {
        return amount > 0 || isChunkOriented() ? counts.plus(count, Math.max(0, amount)) : counts;
    }

    @Override
    StepExecution raw() {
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
        StepContext context = StepSynchronizationManager.getContext();
        if (context == null || !equals(new BatchStep(context.getStepExecution()))) {
            return false;
        }
        context.registerDestructionCallback(RELEASE_CALLBACK, onlyAtTheEnd(action));
        return true;
    }
}
