package io.etltrail.internal.policy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Drops the row contents that parsers and drivers quote in their messages. */
final class RowData {

    private static final String DROPPED = "[row data]";
    private static final String RAW_LINE = ", input=[";
    private static final int MOST_FIELDS = 1_000;

    /** A shorter one would match the counts and small words of the message itself. */
    private static final int SHORTEST_FIELD = 4;

    /**
     * A row can hold any delimiter, so each rule takes all up to the last place where the message goes on, or to its
     * end if it was cut.
     */
    private static final List<Rule> RULES = List.of(
            // Spring Batch, Spring and the JDK
            Rule.toEnd(", input=", ""),
            Rule.toEnd("did not update any rows: ", ""),
            Rule.toEnd("Validation failed for ", ""),
            Rule.toEnd("Args: ", "(?=\\[)"),
            Rule.toEnd("Failed to write item: ", ""),
            Rule.between("rejected value ", "(?=\\[)", "; codes \\["),
            Rule.between("for value ", "(?=[\\['])", "(?!)"),
            Rule.toEnd("For input string: ", ""),
            Rule.toEnd("Unparseable date: ", ""),
            Rule.toEnd("Unparseable number: ", ""),
            Rule.toEnd("Invalid boolean value ", ""),
            Rule.toEnd("Invalid UUID string: ", ""),
            Rule.between("Text ", "(?=')(?=.*' could not be parsed)", " could not be parsed"),
            Rule.toEnd("No enum constant ", "[\\w.$]*\\."),
            // Jackson
            Rule.between("from String ", "(?=\")", ": not "),
            Rule.between("from number ", "", ": "),
            Rule.between("Numeric value ", "(?=\\()", " out of range"),
            Rule.between("Unrecognized token ", "", ": was expecting"),
            Rule.between("Non-standard token ", "", ": enable"),
            Rule.between("from String value ", "(?=\\()", "(?!)"),
            Rule.between("[Source: (String)", "", "; line: "),
            // PostgreSQL
            Rule.between("Batch entry ", "\\d+ ", " was aborted: "),
            Rule.toEnd("Failing row contains ", ""),
            Rule.between("Key (", "[^=]*\\)=", " (?:already exists|is not present|is still referenced|conflicts with)"),
            Rule.toEnd("ERROR: ", "[^\n:]*: (?=\")"), // How it ends every message about a value.
            Rule.toEnd("invalid input ", "(?:syntax|value) for [^:]*: "),
            Rule.between("ERROR: value ", "(?=\")", " is out of range"),
            Rule.toEnd("Where: ", "(?=COPY |unnamed portal|portal |JSON data)"),
            // MariaDB and MySQL
            Rule.between("Duplicate entry ", "", " for key "),
            Rule.between("ncorrect ", "\\w+ value: ", " for column "),
            // SQL Server
            Rule.toEnd("The duplicate key value is ", ""),
            Rule.toEnd("Truncated value: ", ""),
            Rule.between("onverting the ", "\\w+ value ", " to data type "),
            Rule.between("conversion of the ", "\\w+ value ", " overflowed "),
            // H2, which the samples of Spring Boot use
            Rule.between("Value too long for column ", "\"[^\"]*\": ", "; SQL statement:"),
            Rule.between("primary key violation: ", "\"[^/]*?(?: VALUES |(?=(?:\\( )?/\\*))", "; SQL statement:"),
            Rule.between("integrity constraint violation: ", "\".*?REFERENCES [^)]*\\) ", "; SQL statement:"),
            Rule.between("Data conversion error converting ", "", "; SQL statement:"),
            Rule.between("Cannot parse ", "\"\\w+\" constant ", "; SQL statement:"));

    private RowData() {}

    static String drop(String message) {
        for (Rule rule : RULES) {
            message = rule.apply(message);
        }
        return message;
    }

    /** The raw line of a parse error, and each of its fields: whatever failed on one may quote it, in any words. */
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

    /** Drops each field where it stands as a word of its own. */
    static String drop(String message, List<String> fields) {
        for (String field : fields) {
            if (message.contains(field)) {
                message = message.replaceAll("(?<!\\w)" + Pattern.quote(field) + "(?!\\w)", DROPPED);
            }
        }
        return drop(message);
    }

    private record Rule(String lead, Pattern pattern) {

        /** Each try may scan the whole message, so a message that repeats the lead gets only so many. */
        private static final int TRIES = 20;

        String apply(String message) {
            int at = message.indexOf(lead);
            for (int tries = 0; at >= 0 && tries < TRIES; tries++, at = message.indexOf(lead, at + 1)) {
                Matcher data = pattern.matcher(message).region(at, message.length());
                if (data.lookingAt()) {
                    return message.substring(0, data.end(1)) + DROPPED + message.substring(data.end());
                }
            }
            return message;
        }

        static Rule toEnd(String lead, String kept) {
            return between(lead, kept, "(?!)");
        }

        /** The data starts after the words {@code lead} and the pattern {@code kept}, and ends before {@code until}. */
        static Rule between(String lead, String kept, String until) {
            String regex = "(" + Pattern.quote(lead) + kept + ")(?:.*(?=" + until + ")|.*)";
            return new Rule(lead, Pattern.compile(regex, Pattern.DOTALL));
        }
    }
}
