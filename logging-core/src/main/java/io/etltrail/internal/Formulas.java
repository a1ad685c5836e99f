package io.etltrail.internal;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a spreadsheet from running text as a formula. CSV quotes are not enough, because they count only at the start
 * of a cell. A spreadsheet that splits {@code 1,"a;=4+4"} on semicolons takes the quotes as text, and starts a new cell
 * at each semicolon and line break.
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

    /** Guards a one-line JSON object. An apostrophe would change its values, so the semicolon is escaped instead. */
    public static String guardJson(String json) {
        return json.indexOf(';') < 0 ? json : INNER.matcher(json).replaceAll("\\\\u003b");
    }

    /** Whether the field contains a character that some spreadsheets split on. Such a field should also be quoted. */
    public static boolean mayBeSplit(String text) {
        return text.indexOf(';') >= 0 || text.indexOf('\t') >= 0 || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    }

    /**
     * A pattern that finds a formula in a line, whether the line is split on the file's delimiter or on a common one.
     */
    public static Pattern inLinesWith(@Nullable String delimiter) {
        String split =
                "[,;\\t\\r\\n]" + (delimiter == null || delimiter.isEmpty() ? "" : "|" + Pattern.quote(delimiter));
        String number = "[ \"]*+[+-](?:\\d[\\d.,' ]{0,40})?[ \"]*+(?:$|" + split + ")";
        return Pattern.compile("(?:^|" + split + ")(?!" + number + ")" + START);
    }
}
