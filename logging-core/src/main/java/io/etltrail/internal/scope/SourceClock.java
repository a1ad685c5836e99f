package io.etltrail.internal.scope;

import io.etltrail.Watermark;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;

/** What the clock of a watermark's source shows at a moment. For local times without a zone, that is a range. */
final class SourceClock<T extends Comparable<? super T>> {

    private static final ZoneId WESTERNMOST = ZoneOffset.ofHours(-12);
    private static final ZoneId EASTERNMOST = ZoneOffset.ofHours(14);

    private final Watermark<T> watermark;

    /** The watermark must hold times. */
    SourceClock(Watermark<T> watermark) {
        this.watermark = watermark;
    }

    /** Whether a value as the store keeps it is a time that no zone has reached. */
    static boolean isInTheFuture(String stored, Instant now) {
        if (stored.endsWith("Z")) {
            return Instant.parse(stored).isAfter(now);
        }
        return stored.contains("T") && LocalDateTime.parse(stored).isAfter(LocalDateTime.ofInstant(now, EASTERNMOST));
    }

    T earliest(Instant moment) {
        return shown(moment, zoneOr(WESTERNMOST));
    }

    /** The time up to which the source is taken to have written its rows. Without a zone, the job's zone stands in. */
    T reached(Instant moment, ZoneId jobZone) {
        return shown(moment, zoneOr(jobZone));
    }

    /**
     * The highest time that it can have shown so far. In the second pass of a repeated hour, that is the hour's end.
     */
    T highestUntil(Instant moment) {
        ZoneId zone = zoneOr(EASTERNMOST);
        ZoneOffsetTransition change = zone.getRules().getTransition(LocalDateTime.ofInstant(moment, zone));
        boolean repeating = change != null && !moment.isBefore(change.getInstant());
        return shown(repeating ? Objects.requireNonNull(change).getInstant().minusNanos(1) : moment, zone);
    }

    private ZoneId zoneOr(ZoneId assumed) {
        return Objects.requireNonNullElse(watermark.zone(), assumed);
    }

    private T shown(Instant moment, ZoneId zone) {
        boolean isLocal = watermark.first() instanceof LocalDateTime;
        return watermark.parse(isLocal ? LocalDateTime.ofInstant(moment, zone).toString() : moment.toString());
    }
}
