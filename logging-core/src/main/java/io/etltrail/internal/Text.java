package io.etltrail.internal;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes users' text fit every log: valid Unicode, no NUL, and no longer than a stated limit. */
public final class Text {

    public static final int NAME_LIMIT = 400;
    public static final int KEY_LIMIT = 400;
    public static final int CODE_LIMIT = 100;
    public static final int VALUE_LIMIT = 4_000;
    public static final int MESSAGE_LIMIT = 16_000;

    private static final String CUT_MARK = "...[cut]";
    private static final char REPLACEMENT = '\uFFFD';

    private Text() {}

    public static String fit(String text, int limit) {
        if (text.length() <= limit) {
            return valid(text);
        }
        String mark = limit > 2 * CUT_MARK.length() ? CUT_MARK : "~";
        return valid(start(text, limit - mark.length()) + mark);
    }

    /** A key that had to be changed to fit ends in a digest of the whole, so that different keys stay different. */
    public static String key(String key) {
        String fitted = fit(key, KEY_LIMIT);
        if (fitted.equals(key)) {
            return key;
        }
        StringBuilder units = new StringBuilder();
        key.chars().forEach(unit -> units.append(unit).append(' ')); // An encoder would merge lone surrogates.
        String digest = "#" + UUID.nameUUIDFromBytes(units.toString().getBytes(StandardCharsets.US_ASCII));
        return fit(key, KEY_LIMIT - digest.length()) + digest;
    }

    /** A value as a person would type it in a query. */
    public static String of(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value.toString());
    }

    /** At most that many chars from the start, without splitting a surrogate pair. */
    public static String start(String text, int chars) {
        if (text.length() <= chars) {
            return text;
        }
        return text.substring(0, chars > 0 && Character.isHighSurrogate(text.charAt(chars - 1)) ? chars - 1 : chars);
    }

    /** Names the first few items and counts the rest, as in "a, b and 3 more". */
    public static <T> String firstFew(List<T> items, int most, Function<T, String> name) {
        return items.stream().limit(most).map(name).collect(Collectors.joining(", "))
                + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
    }

    public static String bytes(long bytes) {
        int thousands = bytes < 1024 ? 0 : Math.min(4, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
        return thousands == 0
                ? bytes + " bytes"
                : String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1024, thousands), " KMGT".charAt(thousands));
    }

    /** The text with one full stop at its end. */
    public static String sentence(String text) {
        return text.matches("(?s).*[.?!]") ? text : text + ".";
    }

    public static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    private static String valid(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0 || Character.isSurrogate(c)) {
                StringBuilder valid = new StringBuilder(text.length());
                text.codePoints().forEach(point -> valid.appendCodePoint(isStorable(point) ? point : REPLACEMENT));
                return valid.toString();
            }
        }
        return text;
    }

    private static boolean isStorable(int codePoint) {
        return codePoint != 0 && Character.getType(codePoint) != Character.SURROGATE;
    }
}
