package io.etltrail.micrometer;

import io.etltrail.Counts;
import io.etltrail.micrometer.internal.StepMeters;
import io.etltrail.spi.Observer;
import io.etltrail.spi.State;
import org.jspecify.annotations.Nullable;

/**
 * One step in this process.
 *
 * @param run null if another process owns it
 */
record StepSpan(StepMeters meters, @Nullable RunSpan run, Trace trace) implements Observer.Span {

    @Override
    public void counted(Counts more) {
        meters.count(more);
        if (run != null) {
            run.add(more);
        }
    }

    @Override
    public void retried() {
        meters.retried();
    }

    @Override
    public void end(State state, Counts counts) {
        meters.ended(state.status(), state.elapsedMs());
        trace.end(state);
    }
}
