package io.etltrail.batch;

import io.etltrail.EtlTrail;
import io.etltrail.batch.internal.batch6.Batch6;
import io.etltrail.batch.internal.tracking.ListenerSupport;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.StepExecution;

/**
 * Logs Spring Batch 6 jobs: a job is a run, its steps are steps, and each item gets one outcome. The starter attaches it
 * by itself. Without Spring Boot, give each job to {@link #attach}. Registering it more than once logs nothing twice.
 */
public final class EtlTrailListener extends ListenerSupport implements JobExecutionListener, StepExecutionListener {

    public EtlTrailListener(EtlTrail trail, DeltaLoad<?>... deltaLoads) {
        super(trail, new Batch6(), deltaLoads);
    }

    @Override
    public void beforeJob(JobExecution execution) {
        hook().beforeJob(execution);
    }

    @Override
    public void afterJob(JobExecution execution) {
        hook().afterJob(execution);
    }

    @Override
    public void beforeStep(StepExecution execution) {
        hook().beforeStep(execution);
    }

    @Override
    public ExitStatus afterStep(StepExecution execution) {
        hook().afterStep(execution);
        return execution.getExitStatus();
    }
}
