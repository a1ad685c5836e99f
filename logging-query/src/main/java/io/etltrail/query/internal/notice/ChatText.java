package io.etltrail.query.internal.notice;

import io.etltrail.query.internal.format.Display;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Makes text safe for chat tools, so that none reads it as a mention, a link or markup. The tools have no common escape
 * syntax, and Mattermost cannot turn parsing off. So each risky character is replaced with one that looks like it.
 */
final class ChatText {
    private static final String RISKY = "<>&@*`~[]|$#\\_:.";
    private static final String LOOK_ALIKES =
            "\u2039\u203A\uFF06\uFF20\u2217\u02CB\u223C\uFF3B\uFF3D\u2223\uFF04\uFF03\u29F5\uFF3F\u2236\u2024";

    /** An underscore within a word is harmless, and so are the colons and dots of times, numbers and sentences. */
    private static final Pattern MARKUP = Pattern.compile("[<>&@*`~\\[\\]|$#\\\\]"
            + "|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])"
            + "|(?<!\\d):(?=\\S)|:(?=[^\\s\\d])"
            + "|\\.(?=\\p{L})|\\.(?=\\d+\\.\\d)");

    private ChatText() {}

    /** Each line must start with our own words, because the first characters of a line can also be markup. */
    static String of(String text) {
        return text.lines()
                .map(line -> MARKUP.matcher(line)
                        .replaceAll(found -> String.valueOf(LOOK_ALIKES.charAt(RISKY.indexOf(found.group())))))
                .map(Display::safe)
                .collect(Collectors.joining("\n"));
    }
}
