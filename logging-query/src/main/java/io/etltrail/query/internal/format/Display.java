package io.etltrail.query.internal.format;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats values for a terminal or a web page. An unknown value is shown as a hyphen. */
public final class Display {

    public static final String UNKNOWN = "-";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssXXX");

    private Display() {}

    public static ZoneId zone() {
        return ZoneId.systemDefault();
    }

    /** Escapes the control characters that could move the cursor, change colours or reverse the text. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            if (point == '\n' || point == '\t') {
                safe.append(point == '\n' ? "\\n" : "\\t");
            } else if (Character.isISOControl(point) || isBidiOrLineControl(point)) {
                safe.append(String.format(Locale.ROOT, "\\u%04x", point));
            } else {
                safe.appendCodePoint(point);
            }
        });
        return safe.toString();
    }

    public static String time(@Nullable Instant time) {
        return time == null ? UNKNOWN : TIME.format(time.atZone(zone()));
    }

    public static String number(@Nullable Long number) {
        return number == null ? UNKNOWN : String.format(Locale.ROOT, "%,d", number);
    }

    public static String duration(@Nullable Long ms) {
        if (ms == null) {
            return UNKNOWN;
        }
        if (ms < 1_000) {
            return ms + " ms";
        }
        if (ms < 60_000) {
            return String.format(Locale.ROOT, "%.1f s", Math.floor(ms / 100.0) / 10);
        }
        long seconds = ms / 1_000;
        return seconds < 3_600
                ? String.format(Locale.ROOT, "%dm %02ds", seconds / 60, seconds % 60)
                : String.format(Locale.ROOT, "%dh %02dm", seconds / 3_600, seconds / 60 % 60);
    }

    /** An age or an interval, rounded down to two units, such as "2 h 30 min". */
    public static String span(Duration time) {
        if (time.toHours() >= 48) {
            return twoUnits(time.toDays() + " days", time.toHoursPart(), " h");
        }
        if (time.toHours() > 0) {
            return twoUnits(time.toHours() + " h", time.toMinutesPart(), " min");
        }
        return time.toMinutes() > 0
                ? twoUnits(time.toMinutes() + " min", time.toSecondsPart(), " s")
                : time.toSeconds() + " s";
    }

    private static String twoUnits(String larger, int smaller, String unit) {
        return smaller == 0 ? larger : larger + " " + smaller + unit;
    }

    /** How many columns the text takes: East Asian letters and emoji take two, accents none. */
    public static int width(String text) {
        return text.codePoints().map(Display::width).sum();
    }

    private static int width(int point) {
        int type = Character.getType(point);
        if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = (point >= 0x2E80 && point <= 0xD7A3)
                || (point >= 0xFF00 && point <= 0xFF60)
                || (point >= 0x1F300 && point <= 0x1FAFF)
                || Character.isIdeographic(point);
        return wide ? 2 : 1;
    }

    private static boolean isBidiOrLineControl(int point) {
        return (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    }
}
