package io.etltrail.query.internal.format;

import io.etltrail.EtlTrailException;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time: 90d, "12 hours", 1h30m, P30D. A month is 30 days and a year 365. */
public final class Ages {

    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,6})\\s*([a-zA-Z]+)\\s*,?");

    private Ages() {}

    public static Duration parse(String typed) {
        return find(typed)
                .orElseThrow(() -> new EtlTrailException("'" + typed
                        + "' is not an age. Write a whole number and a unit, such as 45min, 12h, 30d, 6mo or 2y."));
    }

    static Optional<Duration> find(String typed) {
        String text = typed.strip();
        if (text.matches("(?i)P[0-9TDHMS.]+")) {
            try {
                return Optional.of(Duration.parse(text));
            } catch (DateTimeParseException e) {
                return Optional.empty();
            }
        }
        Duration total = Duration.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            Optional<Duration> unit = unit(part.group(2));
            if (unit.isEmpty()) {
                return Optional.empty();
            }
            total = total.plus(unit.get().multipliedBy(Long.parseLong(part.group(1))));
        }
        // A bare "m" is refused: a purge with "6m" that was meant as months would delete nearly everything.
        if (text.matches("\\d+\\s*[mM]")) {
            throw new EtlTrailException("'" + typed + "' could be minutes or months. Write min or mo.");
        }
        return end > 0 && end == text.length() ? Optional.of(total) : Optional.empty();
    }

    private static Optional<Duration> unit(String word) {
        return Optional.ofNullable(
                switch (word.toLowerCase(Locale.ROOT)) {
                    case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
                    case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
                    case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
                    case "d", "day", "days" -> Duration.ofDays(1);
                    case "w", "week", "weeks" -> Duration.ofDays(7);
                    case "mo", "month", "months" -> Duration.ofDays(30);
                    case "y", "year", "years" -> Duration.ofDays(365);
                    default -> null;
                });
    }
}
