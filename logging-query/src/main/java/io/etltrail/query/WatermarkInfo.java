package io.etltrail.query;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A watermark as it is now. Values are text, in the form of {@code Long}, {@code Instant} or {@code LocalDateTime}.
 *
 * @param kind the type of the value: "Long", "Instant" or "LocalDateTime"
 * @param nextFrom the next load starts after this value; null until a job has stated its overlap
 * @param version grows with each change
 */
public record WatermarkInfo(
        String name,
        String kind,
        String value,
        @Nullable String nextFrom,
        @Nullable String overlap,
        @Nullable String zone,
        long version,
        Instant changedAt) {}
