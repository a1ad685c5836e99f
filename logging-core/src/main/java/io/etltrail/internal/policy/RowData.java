package io.etltrail.internal.policy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Removes row contents from the application's own text, where it has copied a library's message without passing on the
 * exception. The author of each word is then unknown, so this can only look for the patterns of well-known messages. A
 * library's exception never relies on these patterns: see {@link LibraryMessage}.
 */
final class RowData {

    static final String DROPPED = "[row data]";

    private static final String RAW_LINE = ", input=[";
    private static final int MOST_FIELDS = 1_000;

    /** A shorter field would also match the numbers and short words of the message itself. */
    private static final int SHORTEST_FIELD = 4;

    /**
     * Matches a database's message up to its first quote, colon, parenthesis or line break, but skips quoted names of
     * objects.
     */
    private static final String UNTIL_A_VALUE =
            "(?:(?i:constraint|column|relation|table) [\"'»«][\\w.]++[\"'»«]" + "|[^\"'`»«„“「(:\n])*+(?:: )?";

    private static final String START_OF_A_STATEMENT =
            "(?i)\\b(?:insert into|update|delete from|merge into|call) [\\w.\"]++ ?";

    /** How PostgreSQL's translations say "ERROR:". The application may use the English word too. */
    private static final List<String> TRANSLATED_SEVERITIES = List.of(
            "FEHLER:",
            "ERREUR:",
            "ERRORE:",
            "ERRO:",
            "FEL:",
            "HATA:",
            "BŁĄD:",
            "CHYBA:",
            "ОШИБКА:",
            "ПОМИЛКА:",
            "错误:",
            "錯誤:",
            "오류:");

    /** Each pattern ends where the values start. They can contain any delimiter, so all the rest is dropped. */
    private static final List<MessagePattern> PATTERNS = List.of(
            // Text that drivers add in every language: pgjdbc's for a batch and for any error, then MariaDB's, then
            // H2's
            new MessagePattern("getNextException", START_OF_A_STATEMENT),
            new MessagePattern("Batch entry ", "Batch entry \\S++ " + START_OF_A_STATEMENT),
            new MessagePattern("ERROR: ", "\\bERROR: ++(?![A-Z])" + UNTIL_A_VALUE),
            new MessagePattern(
                    TRANSLATED_SEVERITIES,
                    Pattern.compile("(?:" + String.join("|", TRANSLATED_SEVERITIES) + ") ++" + UNTIL_A_VALUE)),
            new MessagePattern("(conn=", "\\(conn=\\d++\\) " + UNTIL_A_VALUE),
            new MessagePattern("; SQL statement:", "^(?:(?i:column|table) \"[\\w.]++\"|[^\"\n])*+"),
            // A printed stack trace, which Spring Batch makes the exit description of a failed step
            new MessagePattern("\tat ", "\\w(?:Exception|Error)(?:\\$[\\w$]{1,200}+)?: |\\w\\.[A-Z][\\w$]*+: "),
            // A key in PostgreSQL, and an entity's id in Hibernate
            new MessagePattern(")=(", "\\)=(?=\\()"),
            new MessagePattern("#", "\\[(?:\\w++\\.){0,20}+[A-Z][\\w$]*+#"),
            new MessagePattern(" with id ", "(?:Unable to find |\\[)(?:\\w++\\.){1,20}+[A-Z][\\w$]*+ with id "),
            // Spring and Spring Batch
            new MessagePattern("SQL ", "SQL (?:grammar )?\\[[^'\\[\\]]*+(?=')"),
            new MessagePattern(RAW_LINE, ", input=(?=\\[)"),
            MessagePattern.after("did not update any rows: "),
            new MessagePattern(
                    List.of("rror in object '", " is not supported by validator"),
                    Pattern.compile("Validation failed for ")),
            MessagePattern.after("Failed to write item: "),
            new MessagePattern("Args: [", "Args: "),
            new MessagePattern(" value ", "(?:': rejected|] for|Numeric) value (?=[\\['(])|Invalid boolean value "),
            // The JDK and Jackson
            MessagePattern.after("For input string: "),
            MessagePattern.after("Value out of range. Value:"),
            MessagePattern.after("Invalid UUID string: "),
            new MessagePattern("Unparseable ", "Unparseable (?:date|number): "),
            new MessagePattern("' could not be parsed", "Text (?=')"),
            new MessagePattern("No enum constant ", "No enum constant (?:[a-z]\\w*+\\.)*+[\\w$]++\\."),
            new MessagePattern("(attempted merging ", "Duplicate key "),
            new MessagePattern("Cannot ", "(?<=`) from (?:String|number) |from String value "),
            new MessagePattern(" token '", "(?:Unrecognized|Non-standard) token "),
            MessagePattern.after("[Source: (String)"),
            // MySQL and SQL Server, whose drivers add nothing
            new MessagePattern("' for key ", "Duplicate entry (?=')"),
            MessagePattern.after("The duplicate key value is "),
            new MessagePattern(
                    " value",
                    "(?:ncorrect \\w++|Truncated) value: (?=')|(?:onverting|conversion of) the \\w++ value (?=')"),
            new MessagePattern(" near '", "(?:syntax|to use) near "));

    private static final WordSearch HINTS =
            new WordSearch(PATTERNS.stream().map(MessagePattern::hints).toList());

    /** MySQL and MariaDB end a message with the key or column that refused the value. */
    private static final Pattern NAME_AT_THE_END =
            Pattern.compile("(?<=') for (?:key|column) ['`][\\w.`]{1,200}+'?(?: at row \\d++)?$");

    private RowData() {}

    static String drop(String text) {
        int cut = text.length();
        for (long candidates = HINTS.groupsIn(text); candidates != 0; candidates &= candidates - 1) {
            Matcher beforeValues = PATTERNS.get(Long.numberOfTrailingZeros(candidates))
                    .pattern()
                    .matcher(text);
            cut = beforeValues.find() ? Math.min(cut, beforeValues.end()) : cut;
        }
        if (cut == text.length()) {
            return text;
        }
        Matcher name = NAME_AT_THE_END.matcher(text);
        return text.substring(0, cut) + DROPPED + (name.find(cut) ? name.group() : "");
    }

    /**
     * Returns the raw line of a parse error and each of its fields, since any exception in the chain may quote them.
     */
    static List<String> fieldsOfRawLine(String message) {
        int start = message.indexOf(RAW_LINE);
        if (start < 0 || !message.endsWith("]")) {
            return List.of();
        }
        String line = message.substring(start + RAW_LINE.length(), message.length() - 1);
        return Stream.concat(Stream.of(line), Stream.of(line.split("[,;|\t\"]| {2,}", MOST_FIELDS)))
                .map(String::strip)
                .filter(field -> field.length() >= SHORTEST_FIELD)
                .toList();
    }

    /** Replaces each field with the marker wherever it occurs as a whole word. */
    static String dropFields(String message, List<String> fields) {
        for (String field : fields) {
            if (message.contains(field)) {
                message = message.replaceAll("(?<!\\w)" + Pattern.quote(field) + "(?!\\w)", DROPPED);
            }
        }
        return message;
    }

    /**
     * A pattern that ends where a message's values start.
     *
     * @param hints the pattern is tried only if the text contains one of these, which most messages do not
     */
    private record MessagePattern(List<String> hints, Pattern pattern) {

        MessagePattern(String hint, String regex) {
            this(List.of(hint), Pattern.compile(regex));
        }

        static MessagePattern after(String words) {
            return new MessagePattern(words, Pattern.quote(words));
        }
    }
}
