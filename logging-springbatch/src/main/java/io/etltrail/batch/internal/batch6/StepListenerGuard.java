package io.etltrail.batch.internal.batch6;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.CompositeStepExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.StepExecution;

/**
 * Wraps a step's list of listeners for two purposes. It sees an exception from an {@code afterStep}, which Batch only
 * logs and ignores. It also tells the tracker when all {@code beforeStep} listeners have run.
 */
final class StepListenerGuard extends CompositeStepExecutionListener {
    private final CompositeStepExecutionListener listeners;
    private final ExecutionTracker tracker;

    private StepListenerGuard(CompositeStepExecutionListener listeners, ExecutionTracker tracker) {
        this.listeners = listeners;
        this.tracker = tracker;
    }

    static void install(AbstractStep step, ExecutionTracker tracker) {
        if (PrivateField.STEP_LISTENERS.of(step) instanceof CompositeStepExecutionListener listeners) {
            PrivateField.STEP_LISTENERS.set(step, new StepListenerGuard(listeners, tracker));
        }
    }

    @Override
    public void setListeners(StepExecutionListener[] all) {
        listeners.setListeners(all);
    }

    @Override
    public void register(StepExecutionListener listener) {
        listeners.register(listener);
    }

    @Override
    public void beforeStep(StepExecution execution) {
        listeners.beforeStep(execution);
        tracker.stepIsPrepared(new BatchStep(execution));
    }

    @Override
    public @Nullable ExitStatus afterStep(StepExecution execution) {
        try {
            return listeners.afterStep(execution);
        } catch (RuntimeException e) {
            tracker.listenerThrew(execution, e);
            throw e;
        }
    }
}
