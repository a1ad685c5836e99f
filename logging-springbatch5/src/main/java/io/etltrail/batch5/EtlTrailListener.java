package io.etltrail.batch5;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.internal.tracking.ListenerSupport;
import io.etltrail.batch5.internal.Batch5;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.JobExecutionListener;
import org.springframework.batch.core.StepExecution;
import org.springframework.batch.core.StepExecutionListener;

/**
 * Logs Spring Batch 5.2 jobs: a job is a run, its steps are steps, and each item gets one outcome. The starter attaches it
 * by itself. Without Spring Boot, give each job to {@link #attach}. Registering it more than once logs nothing twice.
 */
public final class EtlTrailListener extends ListenerSupport implements JobExecutionListener, StepExecutionListener {

    public EtlTrailListener(EtlTrail trail, DeltaLoad<?>... deltaLoads) {
        super(trail, new Batch5(), deltaLoads);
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
