package io.etltrail.internal.scope;

import io.etltrail.Outcome;
import io.etltrail.spi.RecordRow;
import org.jspecify.annotations.Nullable;

/** Takes the outcomes that user code reports to a step. */
public interface OutcomeRouter {

    /** Logs each outcome at once, as final. */
    OutcomeRouter DIRECT = new OutcomeRouter() {
        @Override
        public void count(StepScope step, Outcome outcome, long records) {
            step.log(new OutcomeBuffer().count(outcome, records));
        }

        @Override
        public void record(StepScope step, RecordRow row, @Nullable Amounts amounts) {
            step.log(new OutcomeBuffer().sum(row.outcome(), amounts).add(row));
        }
    };

    void count(StepScope step, Outcome outcome, long records);

    void record(StepScope step, RecordRow row, @Nullable Amounts amounts);

    /**
     * Whether this router sets the end time of a record with that outcome later, so that the caller need not read the
     * clock.
     */
    default boolean endsLater(Outcome outcome) {
        return false;
    }
}
