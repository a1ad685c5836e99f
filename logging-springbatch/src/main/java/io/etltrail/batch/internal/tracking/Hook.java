package io.etltrail.batch.internal.tracking;

import org.jspecify.annotations.Nullable;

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
