package io.etltrail.batch5.internal;

import io.etltrail.batch.internal.tracking.Hook;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.JobExecutionListener;
import org.springframework.batch.core.StepExecution;
import org.springframework.batch.core.StepExecutionListener;
import org.springframework.core.Ordered;

/** Passes the starts and ends of jobs and steps to a hook. */
public class ScopeListener implements JobExecutionListener, StepExecutionListener, Ordered {

    private final Hook hook;

    protected ScopeListener(Hook hook) {
        this.hook = hook;
    }

    @Override
    public void beforeJob(JobExecution execution) {
        hook.beforeJob(execution);
    }

    @Override
    public void afterJob(JobExecution execution) {
        hook.afterJob(execution);
    }

    @Override
    public void beforeStep(StepExecution execution) {
        hook.beforeStep(execution);
    }

    @Override
    public ExitStatus afterStep(StepExecution execution) {
        hook.afterStep(execution);
        return execution.getExitStatus();
    }

    @Override
    public int getOrder() {
        return hook.order();
    }
}
