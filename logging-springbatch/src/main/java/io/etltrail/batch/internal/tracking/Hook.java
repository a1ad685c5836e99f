package io.etltrail.batch.internal.tracking;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;

/** The callbacks of one job or step object, or those of the public listener, which knows of neither. */
public final class Hook {

    private final Tracker tracker;
    private final @Nullable Object job;
    private final @Nullable StepShape step;

    Hook(Tracker tracker, @Nullable Object job, @Nullable StepShape step) {
        this.tracker = tracker;
        this.job = job;
        this.step = step;
    }

    public static Hook ofPublicListener(EtlTrail trail, Binding binding, DeltaLoad<?>... deltaLoads) {
        Tracker tracker = Tracker.of(trail, binding);
        if (deltaLoads.length > 0) {
            tracker.engine().requirePlaceForWatermarks();
            tracker.addDeltaLoads(() -> List.of(deltaLoads));
        }
        return new Hook(tracker, null, null);
    }

    public Tracker tracker() {
        return tracker;
    }

    /** Before every other listener, and an attached hook before the public listener's, as it knows more. */
    public int order() {
        return Ordered.HIGHEST_PRECEDENCE + (job == null && step == null ? 1 : 0);
    }

    public void beforeJob(Object execution) {
        if (job != null) {
            tracker.attachStepsOf(job);
        }
        tracker.jobStarted(new BatchJob(execution), Members.field(job, "jobRepository"));
    }

    public void afterJob(Object execution) {
        tracker.jobEnded(new BatchJob(execution));
    }

    public void beforeStep(Object execution) {
        tracker.stepStarted(new BatchStep(execution), step == null ? StepShape.unknown() : step);
    }

    public void afterStep(Object execution) {
        tracker.stepEnded(new BatchStep(execution));
    }
}
