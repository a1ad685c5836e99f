package io.etltrail.internal.scope;

import io.etltrail.Outcome;
import io.etltrail.spi.RecordRow;

/** Takes the outcomes that user code reports to a step. */
public interface Router {

    /** They are final at once. */
    Router DIRECT = new Router() {
        @Override
        public void count(StepScope step, Outcome outcome, long records) {
            step.log(new Tally().count(outcome, records));
        }

        @Override
        public void record(StepScope step, RecordRow row) {
            step.log(new Tally().add(row));
        }
    };

    void count(StepScope step, Outcome outcome, long records);

    void record(StepScope step, RecordRow row);

    /** Whether it gives a record with that outcome its end time later, so that nobody need read the clock now. */
    default boolean endsLater(Outcome outcome) {
        return false;
    }
}
