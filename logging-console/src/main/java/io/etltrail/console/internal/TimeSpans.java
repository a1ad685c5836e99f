package io.etltrail.console.internal;

import io.etltrail.query.internal.format.Display;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A period, cut at whole hours, days and so on into as many spans as a chart has room for.
 *
 * @param unit the length of a span, in words
 * @param times the period's start, each cut, and its end
 */
record TimeSpans(String unit, List<Instant> times) {

    /** A length of span. {@code start} moves the start of a day back to the start of its week, month or year. */
    private record Unit(String words, int amount, ChronoUnit of, UnaryOperator<ZonedDateTime> start) {

        Duration length() {
            return of.getDuration().multipliedBy(amount);
        }
    }

    private static final List<Unit> UNITS = List.of(
            new Unit("a minute", 1, ChronoUnit.MINUTES, day -> day),
            new Unit("15 minutes", 15, ChronoUnit.MINUTES, day -> day),
            new Unit("an hour", 1, ChronoUnit.HOURS, day -> day),
            new Unit("6 hours", 6, ChronoUnit.HOURS, day -> day),
            new Unit("a day", 1, ChronoUnit.DAYS, day -> day),
            new Unit("a week", 1, ChronoUnit.WEEKS, day -> day.with(DayOfWeek.MONDAY)),
            new Unit("a month", 1, ChronoUnit.MONTHS, day -> day.withDayOfMonth(1)),
            new Unit("a year", 1, ChronoUnit.YEARS, day -> day.withDayOfYear(1)),
            new Unit("100 years", 100, ChronoUnit.YEARS, day -> day.withDayOfYear(1)));

    static TimeSpans between(Instant since, Instant until) {
        Unit unit = UNITS.stream()
                .filter(each -> Duration.between(since, until).dividedBy(each.length()) < Chart.MOST_BARS)
                .findFirst()
                .orElseThrow();
        ZonedDateTime first = unit.start().apply(since.atZone(Display.zone()).truncatedTo(ChronoUnit.DAYS));
        Stream<Instant> cuts = LongStream.iterate(1, n -> n + 1)
                .mapToObj(n -> first.plus(n * unit.amount(), unit.of()).toInstant())
                .takeWhile(until::isAfter)
                .filter(since::isBefore)
                .distinct();
        return new TimeSpans(
                unit.words(),
                Stream.concat(Stream.concat(Stream.of(since), cuts), Stream.of(until))
                        .toList());
    }
}
