package io.etltrail.batch;

import io.etltrail.EtlTrail;
import io.etltrail.batch.internal.BatchIntegration;
import io.etltrail.batch.internal.batch6.ExecutionTracker;
import io.etltrail.batch.internal.batch6.ScopeListener;
import java.util.List;

/**
 * Logs Spring Batch 6 jobs: each job execution becomes a run with its steps, and each item gets one outcome. The Spring
 * Boot starter attaches the listener automatically. Without Spring Boot, pass each job to {@link #attach}. Registering
 * the listener more than once logs nothing twice.
 */
public final class EtlTrailListener extends ScopeListener {

    private final ExecutionTracker tracker;

    public EtlTrailListener(EtlTrail trail, DeltaLoad<?>... deltaLoads) {
        super(trail, List.of(deltaLoads));
        tracker = ExecutionTracker.of(trail);
    }

    /**
     * Registers the listener on a job or a step, on every step inside it, and on their items. For a job, it also starts
     * crash recovery: it settles the last chunk of a killed run and, if {@code batchRecover} is on, marks that run's
     * execution as failed. Returns its argument.
     */
    public <T> T attach(T jobOrStep) {
        tracker.attach(jobOrStep);
        tracker.recover(jobOrStep);
        return jobOrStep;
    }

    /**
     * Wraps a {@code JobOperator} or {@code JobLauncher}. The wrapper attaches each job before it launches it. If
     * Spring Batch refuses a launch because an execution is still marked as running, the wrapper logs what to do.
     */
    @SuppressWarnings("unchecked") // The proxy is the launcher itself, or of a subclass.
    public <T> T launchingWith(T launcher) {
        return (T) BatchIntegration.advised(launcher, tracker::launch);
    }

    /**
     * Returns the item listener. Pass it to a step builder's {@code listener(Object)} for a step that {@link #attach}
     * cannot reach.
     */
    public Object items() {
        return tracker.manualItemListener();
    }
}
