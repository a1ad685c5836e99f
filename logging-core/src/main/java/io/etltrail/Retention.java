package io.etltrail;

import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How long the store keeps things after their run has ended. Null keeps them for as long as the run is kept.
 *
 * @param records the age for written and filtered records
 * @param rejects the age for rejected, rolled-back, lost and in-doubt records
 * @param runs the age for a run with all that it holds; null keeps runs for ever
 */
public record Retention(
        @Nullable Duration records,
        @Nullable Duration rejects,
        @Nullable Duration runs) {

    public static final Retention FOREVER = new Retention(null, null, null);

    public Retention {
        if (Stream.of(records, rejects, runs).anyMatch(age -> age != null && age.isNegative())) {
            throw new EtlTrailException("A retention age cannot be negative.");
        }
    }
}
