package io.etltrail.query;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A run compared with the job's 20 successes before it. The usual duration and row count are the medians of those
 * successes, or null if there are none.
 */
public record MeasuredRun(
        RunInfo run, @Nullable Long usualMs, @Nullable Long usualRows, List<Unusual> unusual) {

    /** A way in which a run stands out. */
    public enum Unusual {
        SLOW,
        FAST,
        MANY_ROWS,
        FEW_ROWS,
        MANY_REJECTS;

        /** In words, such as "many rows". */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }
}
