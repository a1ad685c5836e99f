package io.etltrail.query.internal.format;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways in which a key that a person typed may differ from the one that was meant. */
public final class TypedKey {

    /** Invisible characters that come along when a key is copied from a spreadsheet or an email. */
    private static final Pattern PADDING = Pattern.compile("^[\\s\\h\\p{Cf}]+|(?<![\\s\\h\\p{Cf}])[\\s\\h\\p{Cf}]+$");

    private TypedKey() {}

    /** Whether the two differ at most in letter case and in the blanks around them. */
    public static boolean areAlike(String first, String second) {
        return trimmed(first).equalsIgnoreCase(trimmed(second));
    }

    /**
     * Returns the trimmed text as it is, in upper case, in lower case and capitalized. A blank text has no spellings.
     */
    public static List<String> spellings(String typed) {
        String text = trimmed(typed);
        if (text.isEmpty()) {
            return List.of();
        }
        String lower = text.toLowerCase(Locale.ROOT);
        int second = lower.offsetByCodePoints(0, 1);
        String capitalized = lower.substring(0, second).toUpperCase(Locale.ROOT) + lower.substring(second);
        return Stream.of(text, text.toUpperCase(Locale.ROOT), lower, capitalized)
                .distinct()
                .toList();
    }

    private static String trimmed(String text) {
        return PADDING.matcher(text).replaceAll("");
    }
}
