package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.List;
import org.springframework.scheduling.support.CronExpression;

/**
 * The times of a cron expression in a time zone. Spring's {@link CronExpression} is used only with local times. Given a
 * zone, it drops a time that daylight saving skips, and returns a repeated time twice.
 */
public final class Deadlines {
    private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    private final CronExpression cron;
    private final ZoneId zone;
    private final boolean isHourly;

    /** It throws {@link IllegalArgumentException} for a wrong expression. */
    public Deadlines(String expression, ZoneId zone) {
        cron = CronExpression.parse(expression);
        this.zone = zone;
        isHourly = expression.matches("(?i)@hourly|\\S+ \\S+ (\\*|\\*/1|0/1|0-23) .*");
    }

    /** Throws unless the expression is valid and matches at least one date. */
    public static void check(String job, String expression) {
        String setting = "The job '" + job + "' cannot be due at '" + expression + "'. ";
        int fields = expression.split(" ", -1).length;
        if (fields == 5) {
            throw new EtlTrailException(
                    setting + "Spring's cron form starts with the seconds, so write '0 " + expression + "'.");
        }
        if (expression.length() > Text.NAME_LIMIT) {
            throw new EtlTrailException(setting + "It is longer than " + Text.NAME_LIMIT + " characters.");
        }
        try {
            if (new Deadlines(expression, ZoneOffset.UTC).after(Instant.EPOCH).equals(NEVER)) {
                throw new EtlTrailException(setting + "There is no such day.");
            }
        } catch (IllegalArgumentException e) {
            throw new EtlTrailException(setting + Text.sentence(String.valueOf(e.getMessage()))
                    + " The fields are second, minute, hour, day, month and weekday, as in '0 0 6 * * MON-FRI'.");
        }
    }

    /**
     * Returns the first deadline after the given time. A deadline that daylight saving skips is moved later by the
     * length of the gap. One that occurs twice counts only the second time, unless the expression matches every hour.
     */
    public Instant after(Instant time) {
        ZoneRules rules = zone.getRules();
        Instant from = time;
        ZoneOffsetTransition change = rules.nextTransition(time.minus(Duration.ofDays(1)));
        if (change == null) {
            return next(time, rules.getOffset(time));
        }
        while (true) {
            Instant byOldClock = next(from, change.getOffsetBefore());
            LocalDateTime oldClockEnds =
                    change.isOverlap() && isHourly ? change.getDateTimeBefore() : change.getDateTimeAfter();
            from = Collections.max(List.of(from, change.getInstant().minusNanos(1)));
            if (byOldClock.equals(NEVER) || byOldClock.isBefore(oldClockEnds.toInstant(change.getOffsetBefore()))) {
                return Collections.min(List.of(byOldClock, next(from, change.getOffsetAfter())));
            }
            ZoneOffset offset = change.getOffsetAfter();
            change = rules.nextTransition(change.getInstant());
            if (change == null) {
                return next(from, offset);
            }
        }
    }

    /** The first deadline at or after that time. */
    public Instant from(Instant time) {
        return after(time.minusNanos(1));
    }

    /** The last deadline before that time, or 1970. Spring only looks forward, so this is a binary search. */
    public Instant before(Instant time) {
        long low = 0;
        for (long high = time.getEpochSecond() + 1; high - low > 1; ) {
            long middle = (low + high) / 2;
            if (from(Instant.ofEpochSecond(middle)).isBefore(time)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Instant.ofEpochSecond(low);
    }

    private Instant next(Instant time, ZoneOffset offset) {
        LocalDateTime next = cron.next(LocalDateTime.ofInstant(time, offset));
        return next == null ? NEVER : next.toInstant(offset);
    }
}
