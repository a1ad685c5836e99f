package io.etltrail.batch;

import io.etltrail.EtlTrail;
import io.etltrail.Step;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;

/** Gives tasklets, readers, processors, writers and listeners the step that they are running in. */
public final class CurrentStep {

    private CurrentStep() {}

    /**
     * Returns the step that is running on this thread. Writes that are reported to it count once the current
     * transaction commits.
     *
     * <p>In a chunk step, the items are counted already. There, {@code inserted(n)}, {@code updated(n)} and
     * {@code deleted(n)} say how the chunk's writes divide among those operations, and {@code record(key)} sets the
     * outcome of the chunk's item with that key. Outside a logged step, as in a unit test, it returns a step that logs
     * nothing.
     */
    public static Step get() {
        RecordTracker tracker = Integration.currentTracker();
        return tracker == null ? Untracked.STEP : tracker.step();
    }

    private static final class Untracked {
        static final Step STEP = EtlTrail.builder()
                .enabled(false)
                .open()
                .job("untracked")
                .start()
                .startStep("untracked");
    }
}
