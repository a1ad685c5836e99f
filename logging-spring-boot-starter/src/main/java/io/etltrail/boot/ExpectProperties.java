package io.etltrail.boot;

import io.etltrail.ExpectSettings;
import io.etltrail.OnBreach;
import org.jspecify.annotations.Nullable;

/**
 * The expectations that a run or step must meet.
 *
 * @param minRows Minimum number of rows that the run must read, or the step if it is set for a step.
 * @param maxRejectPercent Maximum percentage of a step's rows that may be rejected, from 0 to 100.
 * @param percentFromRows Minimum number of rows in a step for max-reject-percent to apply. Defaults to 1.
 * @param newInput Whether each input file must differ from every file that a successful run of the job has loaded.
 * @param onBreach Whether a breach flags the run as COMPLETED_WITH_ERRORS or fails the step. Defaults to flag.
 */
record ExpectProperties(
        @Nullable Long minRows,
        @Nullable Double maxRejectPercent,
        @Nullable Long percentFromRows,
        @Nullable Boolean newInput,
        @Nullable OnBreach onBreach) {

    void applyTo(ExpectSettings settings) {
        if (minRows != null) {
            settings.minRows(minRows);
        }
        if (maxRejectPercent != null) {
            settings.maxRejectPercent(maxRejectPercent);
        }
        if (percentFromRows != null) {
            settings.percentFromRows(percentFromRows);
        }
        if (newInput != null) {
            settings.newInput(newInput);
        }
        if (onBreach != null) {
            settings.onBreach(onBreach);
        }
    }
}
