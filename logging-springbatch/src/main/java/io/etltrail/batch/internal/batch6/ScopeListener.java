package io.etltrail.batch.internal.batch6;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.core.Ordered;

/**
 * Reports the start and end of one job or step to the tracker. {@code EtlTrailListener} extends it without being bound
 * to a particular job or step.
 */
public class ScopeListener implements JobExecutionListener, StepExecutionListener, Ordered {
    private final ExecutionTracker tracker;
    private final @Nullable AbstractJob job;
    private final @Nullable StepShape step;

    ScopeListener(ExecutionTracker tracker, @Nullable AbstractJob job, @Nullable StepShape step) {
        this.tracker = tracker;
        this.job = job;
        this.step = step;
    }

    protected ScopeListener(EtlTrail trail, List<DeltaLoad<?>> deltaLoads) {
        this(ExecutionTracker.of(trail), null, null);
        if (!deltaLoads.isEmpty()) {
            tracker.integration().requirePlaceForWatermarks();
            tracker.addDeltaLoads(() -> deltaLoads);
        }
    }

    @Override
    public void beforeJob(JobExecution execution) {
        if (job != null) {
            tracker.attachStepsOf(job);
        }
        tracker.jobStarted(new BatchJob(execution), (JobRepository) PrivateField.JOB_REPOSITORY.of(job));
    }

    @Override
    public void afterJob(JobExecution execution) {
        tracker.jobEnded(new BatchJob(execution));
    }

    @Override
    public void beforeStep(StepExecution execution) {
        tracker.stepStarted(new BatchStep(execution), step == null ? StepShape.unknown() : step);
    }

    @Override
    public ExitStatus afterStep(StepExecution execution) {
        tracker.stepEnded(new BatchStep(execution));
        return execution.getExitStatus();
    }

    /**
     * Runs before every other listener. An attached listener runs before {@code EtlTrailListener}, because it knows its
     * job or step object.
     */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + (job == null && step == null ? 1 : 0);
    }
}
