package io.etltrail;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a window of local times early enough that daylight saving hides no row from it. */
final class ClockChanges {

    private ClockChanges() {}

    /** Returns where the window starts. If the zone is null, that is the earliest start that any zone needs. */
    static LocalDateTime startAfter(LocalDateTime mark, Duration overlap, @Nullable ZoneId zone) {
        Stream<ZoneId> zones =
                zone == null ? ZoneId.getAvailableZoneIds().stream().map(ZoneId::of) : Stream.of(zone);
        return zones.map(each -> startInZone(mark, overlap, each.getRules()))
                .min(LocalDateTime::compareTo)
                .orElseThrow();
    }

    private static LocalDateTime startInZone(LocalDateTime mark, Duration overlap, ZoneRules rules) {
        // After a mark in a repeated hour, new rows can get any time of that hour. A window excludes its start, so it
        // starts before the hour, and by a whole second, since a driver may round anything less away.
        ZoneOffsetTransition change = rules.getTransition(mark);
        LocalDateTime settled =
                change != null && change.isOverlap() ? change.getDateTimeAfter().minusSeconds(1) : mark;

        // The overlap is elapsed time, not clock time: when clocks go forward, five minutes before 03:02 is 01:57.
        Instant start = settled.toInstant(rules.getOffset(settled)).minus(overlap);
        LocalDateTime byElapsedTime = LocalDateTime.ofInstant(start, rules.getOffset(start));
        LocalDateTime byClock = settled.minus(overlap);
        return byElapsedTime.isBefore(byClock) ? byElapsedTime : byClock;
    }
}
