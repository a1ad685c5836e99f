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
 * What runs and steps have in common. A row that plain SQL wrote may lack even its start.
 *
 * @param elapsedMs null until it ends
 * @param msSoFar the duration, or for one that is running, the time since its start
 * @param error the root cause on the first line, then what wrapped it
 * @param times unknown for a run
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

    /** The size of the work: the rows that were read or those with an outcome, whichever are more. Null if unknown. */
    public @Nullable Long rows() {
        return rowsIn(counts);
    }

    /** As {@link #rows}, for a sum of counts. */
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
