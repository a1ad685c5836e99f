package io.etltrail.query;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.spi.PhaseTimes;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The status, times and counts of a run or step. Even the start may be null in a row that plain SQL wrote.
 *
 * @param elapsedMs null until it ends
 * @param msSoFar the duration, or for one that is running, the time since its start
 * @param error the root cause on the first line, then what wrapped it
 * @param times the time spent in each phase, which is known only for steps
 */
public record Progress(
        Status status,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Long elapsedMs,
        @Nullable Long msSoFar,
        Counts counts,
        @Nullable String error,
        @Nullable String exitCode,
        @Nullable String exitDescription,
        PhaseTimes times) {

    public long msSoFarOrZero() {
        return Objects.requireNonNullElse(msSoFar, 0L);
    }

    /**
     * Returns the number of rows read or the number of rows with an outcome, whichever is larger. Null if both are
     * unknown.
     */
    public @Nullable Long rows() {
        return rowsIn(counts);
    }

    /** Like {@link #rows}, for any counts, such as a sum over several steps. */
    public static @Nullable Long rowsIn(Counts counts) {
        boolean isKnown = counts.isKnown(Count.READ) || counts.isKnown(Count.WRITTEN) || counts.outcomes() > 0;
        return isKnown ? Math.max(counts.orZero(Count.READ), counts.outcomes()) : null;
    }

    public Progress withCounts(Counts other) {
        return new Progress(
                status, startedAt, endedAt, elapsedMs, msSoFar, other, error, exitCode, exitDescription, times);
    }

    /** The first line of the error. */
    public @Nullable String rootCause() {
        return error == null ? null : Text.firstLine(error);
    }
}
