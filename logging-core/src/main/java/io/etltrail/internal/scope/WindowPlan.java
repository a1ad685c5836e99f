package io.etltrail.internal.scope;

import io.etltrail.Watermark;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A new window, worked out from the watermark, the source's newest value and the present.
 *
 * @param nextMark where a good load moves the watermark. It is before the window's end if that is in the future, since
 *     rows with earlier times are still to come.
 * @param warning why the window ends before the source's newest value
 * @param aheadBecause why the window may start after rows that were never loaded
 */
record WindowPlan<T extends Comparable<? super T>>(
        T from,
        T to,
        T nextMark,
        @Nullable String warning,
        @Nullable String aheadBecause) {

    /** The newest value is null for an empty source. The present must have been read after that value. */
    static <T extends Comparable<? super T>> WindowPlan<T> of(
            Watermark<T> watermark, T mark, @Nullable T newest, Instant now, ZoneId jobZone) {
        T from = watermark.startAfter(mark);
        if (newest == null) {
            return new WindowPlan<>(from, mark, mark, null, null);
        }
        // Rows before the first value were left out on purpose.
        String ahead = isAfter(mark, watermark.first()) ? whyAhead(watermark, mark, from, newest, now) : null;
        if (ahead != null) {
            return new WindowPlan<>(from, mark, mark, null, ahead);
        }
        T end = newest;
        T next = newest;
        String warning = null;
        if (holdsTimes(watermark)) {
            SourceClock<T> clock = new SourceClock<>(watermark);
            Instant wholeSecond = now.truncatedTo(ChronoUnit.SECONDS);
            if (isAfter(newest, clock.highestUntil(now.plus(watermark.slack())))) {
                end = clock.highestUntil(now);
                // The newest value says nothing about the source's clock, which may also be behind ours.
                next = clock.earliest(wholeSecond.minus(watermark.slack()));
                warning = "The source of '" + watermark.name() + "' has a row dated " + newest
                        + ", which is in the future, so the window ends at the present. Correct that row, or, if the"
                        + " source's clock is that far ahead, say so with withSlack().";
            } else if (lacksZone(watermark) && isAfter(newest, clock.reached(now.plus(watermark.slack()), jobZone))) {
                // The date is wrong, or the source is further east. The row is loaded, but the watermark stays behind.
                next = clock.reached(wholeSecond.minus(watermark.slack()), jobZone);
            } else if (isAfter(newest, lacksZone(watermark) ? clock.reached(now, jobZone) : clock.highestUntil(now))) {
                next = clock.reached(wholeSecond, jobZone);
            }
        }
        return new WindowPlan<>(from, later(mark, end), later(mark, next), warning, null);
    }

    /** A watermark is ahead if the source's next row may get a value that is not after the window's start. */
    private static <T extends Comparable<? super T>> @Nullable String whyAhead(
            Watermark<T> watermark, T mark, T from, T newest, Instant now) {
        // A numeric source that was reset starts again at the first value, so it matters whether the window's start is
        // after that value, and not whether it is after the source's newest.
        boolean wentBack = !watermark.toleratesDeletes()
                && (holdsTimes(watermark)
                        ? isAfter(from, newest)
                        : isAfter(mark, newest) && isAfter(from, watermark.first()));
        if (holdsTimes(watermark)) {
            SourceClock<T> clock = new SourceClock<>(watermark);
            if (isAfter(from, clock.highestUntil(now.plus(watermark.slack())))) {
                return "it is at " + mark + ", which is in the future";
            }
            // New rows get the present time, so a start in the past misses none of them.
            wentBack &= isAfter(from, clock.earliest(now));
        }
        if (!wentBack) {
            return null;
        }
        return "it is at " + mark + " and the source's newest value is only " + newest
                + " (if the source merely deletes its newest rows, say so with toleratingDeletes()"
                + (lacksZone(watermark) ? ", or name its zone with inZone())" : ")");
    }

    private static boolean lacksZone(Watermark<?> watermark) {
        return watermark.first() instanceof LocalDateTime && watermark.zone() == null;
    }

    private static boolean holdsTimes(Watermark<?> watermark) {
        return !(watermark.first() instanceof Long);
    }

    private static <T extends Comparable<? super T>> boolean isAfter(T one, T other) {
        return one.compareTo(other) > 0;
    }

    private static <T extends Comparable<? super T>> T later(T one, T other) {
        return isAfter(other, one) ? other : one;
    }
}
