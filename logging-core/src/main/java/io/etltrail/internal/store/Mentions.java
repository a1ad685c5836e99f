package io.etltrail.internal.store;

import java.util.regex.Pattern;

/** Finds where a text names a value: 44 is in "customer 44", but not in "440", "44.5", "A-44" or "44 rows". */
public final class Mentions {
    public static final String BLANK = "[erased]";

    private static final int DISTINCTIVE_CHARS = 6;
    private static final int DISTINCTIVE_DIGITS = 9;
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+([.,]\\d+)?");

    private static final String STARTS = "(?<![\\p{L}\\p{N}_])(?<![\\p{L}\\p{N}][-.@])";
    private static final String ENDS = "(?![\\p{L}\\p{N}_])(?![-@][\\p{L}\\p{N}])(?!\\.\\p{N})";
    /**
     * Refuses a value that goes on after a dot, as in an address with a longer domain. It is not used after a digit,
     * where the dot may start a file's extension.
     */
    private static final String NO_FURTHER_WORD = "(?!\\.\\p{L})";

    private static final String NOT_A_POSITION = "(?<!\\d[:,/])(?<!\\.\\p{L}{2,5}:)(?<![Ll]ine[ :=]{1,2})";
    private static final String NOT_A_QUANTITY =
            "(?![:/]\\d|,\\d{3}\\b| ?%| (of|more|rows?|records?|items?|lines?|ms)\\b)";

    private Mentions() {}

    /** Whether it is too long to stand in an unrelated text by chance. */
    public static boolean isDistinctive(String value) {
        return value.length() >= (NUMBER.matcher(value).matches() ? DISTINCTIVE_DIGITS : DISTINCTIVE_CHARS);
    }

    public static boolean names(String text, String value) {
        return !value.isBlank()
                && text.contains(value)
                && pattern(value).matcher(text).find();
    }

    static String blank(String text, String value) {
        return !value.isBlank() && text.contains(value)
                ? pattern(value).matcher(text).replaceAll(BLANK)
                : text;
    }

    private static Pattern pattern(String value) {
        int last = value.codePointBefore(value.length());
        String regex = (Character.isLetterOrDigit(value.codePointAt(0)) ? STARTS : "")
                + Pattern.quote(value)
                + (Character.isLetterOrDigit(last) ? ENDS : "")
                + (Character.isLetter(last) ? NO_FURTHER_WORD : "");
        boolean isSmallNumber = NUMBER.matcher(value).matches() && !isDistinctive(value);
        return Pattern.compile(isSmallNumber ? NOT_A_POSITION + regex + NOT_A_QUANTITY : regex);
    }
}
