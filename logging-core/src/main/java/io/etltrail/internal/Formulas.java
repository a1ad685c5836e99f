package io.etltrail.internal;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a spreadsheet from running text as a formula. Quotes do not: they count only at the start of a cell, so one
 * that splits {@code 1,"a;=4+4"} on semicolons sees them as text, and starts a cell at each semicolon and line break.
 */
public final class Formulas {

    private static final String START = "[\\p{Zs}\"]*+[-=+@\uFF1D\uFF0B\uFF0D\uFF20]";
    private static final String SIGNS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";
    private static final Pattern NUMBER = Pattern.compile("[+-]\\d+(\\.\\d+)?");
    private static final Pattern INNER = Pattern.compile("[;\\t\\r\\n](?=" + START + ")(?![+-][\\d.]++[;\\t])");

    private Formulas() {}

    /** Puts an apostrophe before each part of a CSV field that may be run. A plain number stays a number. */
    public static String guard(String text) {
        String start = text.stripLeading();
        boolean isRisky = (!start.isEmpty() && SIGNS.indexOf(start.charAt(0)) >= 0)
                || text.startsWith("\t")
                || text.startsWith("\r");
        String guarded = mayBeSplit(text) ? INNER.matcher(text).replaceAll("$0'") : text;
        return isRisky && !NUMBER.matcher(text).matches() ? "'" + guarded : guarded;
    }

    /** The same for a JSON object on one line, whose meaning must stay: it escapes the semicolon instead. */
    public static String guardJson(String json) {
        return json.indexOf(';') < 0 ? json : INNER.matcher(json).replaceAll("\\\\u003b");
    }

    /** Whether the field has what some spreadsheets split on. Quoting it helps those that split on commas too. */
    public static boolean mayBeSplit(String text) {
        return text.indexOf(';') >= 0 || text.indexOf('\t') >= 0 || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    }

    /** Finds a formula in a file's line, whether that is split on its own delimiter or on a usual one. */
    public static Pattern inLinesWith(@Nullable String delimiter) {
        String split =
                "[,;\\t\\r\\n]" + (delimiter == null || delimiter.isEmpty() ? "" : "|" + Pattern.quote(delimiter));
        String number = "[ \"]*+[+-](?:\\d[\\d.,' ]{0,40})?[ \"]*+(?:$|" + split + ")";
        return Pattern.compile("(?:^|" + split + ")(?!" + number + ")" + START);
    }
}
