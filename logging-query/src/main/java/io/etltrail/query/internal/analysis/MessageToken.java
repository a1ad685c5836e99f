package io.etltrail.query.internal.analysis;

import io.etltrail.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** A word, a quoted text or another character of an error's message. */
record MessageToken(String text, Role role) {
    enum Role {
        /** A blank or a punctuation mark. */
        SIGN,
        /** Part of the message's wording, unless many messages differ in it alone. */
        WORD,
        /** It names what is at fault, such as a column or an HTTP status. Messages that differ in it have different causes. */
        NAME,
        /**
         * A capitalized word that starts a clause and is followed by a colon. It may be a value, and is not enough by
         * itself to describe a cause.
         */
        LABEL,
        /** It comes from the record, such as a number or a quoted value. */
        VALUE,
        /** Only in patterns, where it matches any tokens except names. */
        GAP
    }

    static final String ELLIPSIS = "…";
    static final MessageToken ANY_VALUE = new MessageToken(ELLIPSIS, Role.VALUE);
    static final MessageToken GAP = new MessageToken(ELLIPSIS, Role.GAP);

    private static final int CHARS_COMPARED = 300;
    private static final Set<String> BEFORE_A_NAME =
            Set.of("column", "table", "constraint", "field", "property", "attribute", "relation", "sqlstate");
    private static final Pattern BEFORE_A_STATUS = Pattern.compile(
            ".*\\b(?:http\\S*|(?:http_?)?status_?(?:code)?|response|returned|responded with|got|error|failed"
                    + "|(?:with|unexpected|http) code)");
    private static final Set<String> BEFORE_A_CODE = Set.of("status", "response", "vendor", "error");
    private static final Pattern STATUS = Pattern.compile("[1-5]\\d\\d");
    private static final Pattern FIELD = Pattern.compile("\\p{Ll}[\\p{L}_.]{2,}\\d{0,2}");
    private static final Pattern AFTER_A_FIELD = Pattern.compile(" (?:must|cannot|may not|is required|is missing)\\b");

    /** Splits the start of a message into tokens. The rest of a long message becomes one value token. */
    static List<MessageToken> split(String message) {
        String text = Text.start(message, CHARS_COMPARED);
        List<MessageToken> tokens = new ArrayList<>();
        String before = "";
        String twoBefore = "";
        for (int start = 0, end; start < text.length(); start = end) {
            end = endOfToken(text, start);
            String piece = text.substring(start, end);
            if (end - start == 1 && !Character.isLetterOrDigit(text.charAt(start))) {
                tokens.add(new MessageToken(piece, Role.SIGN));
            } else {
                tokens.add(new MessageToken(piece, roleOf(text, start, end, twoBefore, before)));
                twoBefore = before;
                before = piece.toLowerCase(Locale.ROOT).replace("\"", "");
            }
        }
        if (text.length() < message.length()) {
            tokens.add(ANY_VALUE);
        }
        return tokens;
    }

    private static int endOfToken(String text, int start) {
        char first = text.charAt(start);
        boolean opens = first == '\'' || first == '"' || (first == '(' && text.startsWith("=", start - 1));
        int close = opens ? text.indexOf(first == '(' ? ')' : first, start + 1) : -1;
        if (close > 0) {
            return close + 1;
        }
        int end = start;
        // A sign between letters or digits is part of the word, as in O'Neill, 1.50 or A-17.
        while (end < text.length()
                && (isWordPart(text, end)
                        || (end > start && ".@-'/".indexOf(text.charAt(end)) >= 0 && isWordPart(text, end + 1))
                        || (end == start && first == '-' && isWordPart(text, end + 1)))) {
            end++;
        }
        return Math.max(end, start + 1);
    }

    private static boolean isWordPart(String text, int at) {
        char c = at < text.length() ? text.charAt(at) : ' ';
        return Character.isLetterOrDigit(c) || c == '_' || Character.isSurrogate(c);
    }

    private static Role roleOf(String text, int start, int end, String twoBefore, String before) {
        char first = text.charAt(start);
        int digits = 0;
        for (int i = start; i < end; i++) {
            digits += Character.isDigit(text.charAt(i)) ? 1 : 0;
        }
        boolean startsAClause = start == 0 || text.startsWith("; ", start - 2) || text.startsWith(": ", start - 2);
        if (digits == end - start) {
            boolean isCode = before.equals("sqlstate") || (before.equals("code") && BEFORE_A_CODE.contains(twoBefore));
            return isCode || isStatus(text, start, end, twoBefore + " " + before, startsAClause)
                    ? Role.NAME
                    : Role.VALUE;
        }
        if (BEFORE_A_NAME.contains(before)
                || (before.equals("key") && twoBefore.equals("for") && first == '\'')
                || (before.equals("failed") && twoBefore.equals("constraint"))) {
            return Role.NAME;
        }
        if (first == '\'' || first == '"' || first == '(') {
            // As in "'email' must not be null", or a key of JSON.
            boolean isField =
                    (AFTER_A_FIELD.matcher(text).region(end, text.length()).lookingAt()
                                    || (first == '"' && text.startsWith(":", end)))
                            && FIELD.matcher(text).region(start + 1, end - 1).matches();
            return isField ? Role.NAME : Role.VALUE;
        }
        if (startsAClause && text.startsWith(": ", end)) {
            // An exception's type, or the field of "amount: must be greater than 0".
            String word = text.substring(start, end);
            if (word.endsWith("Exception")
                    || word.endsWith("Error")
                    || FIELD.matcher(word).matches()) {
                return Role.NAME;
            }
            return digits > 0 ? Role.VALUE : Role.LABEL;
        }
        return digits > 0 ? Role.VALUE : Role.WORD;
    }

    /** As in "HTTP 503", or at the start of a clause in "404 Not Found". */
    private static boolean isStatus(String text, int start, int end, String wordsBefore, boolean startsAClause) {
        return end - start == 3
                && STATUS.matcher(text).region(start, end).matches()
                && (BEFORE_A_STATUS.matcher(wordsBefore).matches()
                        || (startsAClause && end + 1 < text.length() && Character.isUpperCase(text.charAt(end + 1))));
    }

    /** Returns this token as it appears in a pattern, where all values are equal. */
    MessageToken inPattern() {
        return role == Role.VALUE ? ANY_VALUE : this;
    }
}
