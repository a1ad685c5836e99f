package io.etltrail.query.internal.format;

import io.etltrail.EtlTrailException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A moment or a whole day that a person typed. It is in the machine's time zone unless the text names an offset.
 *
 * @param end for a day, the start of the next day; otherwise the same as the start
 * @param local what was typed, if it had no zone and was not relative to now
 */
public record TypedTime(
        Instant start, Instant end, @Nullable LocalDateTime local) {

    private static final Pattern TIME = Pattern.compile("(?:^|(?<=\\d)t|,? (?:at )?)(?<hour>\\d{1,2})"
            + "(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?|(?= ?[ap]m))"
            + " ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?$");
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(\\d{4})(?:[-/.](\\d{1,2})[-/.](\\d{1,2})|(\\d\\d)(\\d\\d))");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})[-/.] ?(\\d{1,2})[-/.] ?(\\d{4})");
    private static final Pattern NAMED_MONTH = Pattern.compile("(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
            + "(?:(?<day>\\d{1,2})(?:st|nd|rd|th|\\.)?[- ]?(?<month>[a-z]{3,9})|(?<monthFirst>[a-z]{3,9})\\.? (?<daySecond>\\d{1,2})(?:st|nd|rd|th)?)"
            + "[.,]?[- ]?(?<year>\\d{4})");

    public static TypedTime parse(String typed, ZonedDateTime now) {
        String text =
                typed.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h]+", " ").strip();
        Optional<Duration> ago = text.equals("now")
                ? Optional.of(Duration.ZERO)
                : Ages.find(text.replaceFirst(" ago$", "").replaceFirst("^-", ""));
        try {
            if (ago.isPresent()) {
                Instant then = now.toInstant().minus(ago.get());
                return new TypedTime(then, then, null);
            }
            Matcher time = TIME.matcher(text);
            if (!time.find()) {
                LocalDate day = date(text, now.toLocalDate(), typed);
                return new TypedTime(
                        day.atStartOfDay(now.getZone()).toInstant(),
                        day.plusDays(1).atStartOfDay(now.getZone()).toInstant(),
                        day.atStartOfDay());
            }
            LocalDateTime local = date(
                            time.start() == 0 ? "today" : text.substring(0, time.start()), now.toLocalDate(), typed)
                    .atTime(timeOfDay(time));
            String zone = time.group("zone");
            Instant moment = local.atZone(zone == null ? only(now.getZone(), local, typed) : offset(zone))
                    .toInstant();
            return new TypedTime(moment, moment, zone == null ? local : null);
        } catch (DateTimeException e) {
            throw new EtlTrailException("'" + typed + "' is no real time: " + e.getMessage() + ".");
        }
    }

    private static LocalDate date(String text, LocalDate today, String typed) {
        if (text.equals("today") || text.equals("yesterday")) {
            return text.equals("today") ? today : today.minusDays(1);
        }
        Matcher date = YEAR_FIRST.matcher(text);
        if (date.matches()) {
            int month = date.group(2) != null ? 2 : 4;
            return LocalDate.of(number(date.group(1)), number(date.group(month)), number(date.group(month + 1)));
        }
        date = YEAR_LAST.matcher(text);
        if (date.matches()) {
            return dayAndMonth(number(date.group(1)), number(date.group(2)), number(date.group(3)), typed);
        }
        date = NAMED_MONTH.matcher(text);
        if (date.matches()) {
            String name = Objects.requireNonNullElse(date.group("month"), date.group("monthFirst"))
                    .toUpperCase(Locale.ROOT);
            Optional<Month> month = Stream.of(Month.values())
                    .filter(each -> each.name().startsWith(name))
                    .findFirst();
            if (month.isPresent()) {
                int day = number(Objects.requireNonNullElse(date.group("day"), date.group("daySecond")));
                return LocalDate.of(number(date.group("year")), month.get(), day);
            }
        }
        throw new EtlTrailException(
                "'" + typed + "' is not a time. Write 2027-01-31, '2027-01-31 22:00', yesterday or 12h.");
    }

    private static LocalDate dayAndMonth(int first, int second, int year, String typed) {
        if (first <= 12 && second <= 12 && first != second) {
            throw new EtlTrailException("'" + typed + "' could be " + LocalDate.of(year, second, first) + " or "
                    + LocalDate.of(year, first, second) + ". Write the one that you mean in that form.");
        }
        return LocalDate.of(year, Math.min(first, second), Math.max(first, second));
    }

    private static LocalTime timeOfDay(Matcher time) {
        int hour = number(time.group("hour"));
        String half = time.group("half");
        if (half != null) {
            if (hour < 1 || hour > 12) {
                throw new DateTimeException("an hour with AM or PM is 1 to 12");
            }
            hour = hour % 12 + (half.equals("pm") ? 12 : 0);
        }
        String nanos = (Objects.requireNonNullElse(time.group("fraction"), "") + "000000000").substring(0, 9);
        return LocalTime.of(hour, number(time.group("minute")), number(time.group("second")), number(nanos));
    }

    private static ZoneId only(ZoneId zone, LocalDateTime local, String typed) {
        if (zone.getRules().getValidOffsets(local).size() != 1) {
            throw new EtlTrailException(
                    "The clocks in " + zone + " skip or repeat '" + typed + "'. Add its offset, as in +01:00.");
        }
        return zone;
    }

    private static ZoneOffset offset(String zone) {
        return Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
