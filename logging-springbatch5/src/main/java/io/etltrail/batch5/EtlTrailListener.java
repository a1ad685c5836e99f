package io.etltrail.batch5;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.internal.tracking.Hook;
import io.etltrail.batch.internal.tracking.Tracker;
import io.etltrail.batch5.internal.Batch5;
import io.etltrail.batch5.internal.ScopeListener;

/**
 * Logs Spring Batch 5.2 jobs: a job is a run, its steps are steps, and each item gets one outcome. The starter attaches it
 * by itself. Without Spring Boot, give each job to {@link #attach}. Registering it more than once logs nothing twice.
 */
public final class EtlTrailListener extends ScopeListener {

    private final Tracker tracker;

    public EtlTrailListener(EtlTrail trail, DeltaLoad<?>... deltaLoads) {
        this(Hook.ofPublicListener(trail, new Batch5(), deltaLoads));
    }

    private EtlTrailListener(Hook hook) {
        super(hook);
        tracker = hook.tracker();
    }

    /** Registers the listener on a job or a step, on every step inside it, and on their items. Returns its argument. */
    public <T> T attach(T jobOrStep) {
        tracker.attach(jobOrStep);
        return jobOrStep;
    }

    /** The item listener, to give to a step builder's {@code listener(Object)} where {@link #attach} cannot reach. */
    public Object items() {
        return tracker.itemsByHand();
    }
}
