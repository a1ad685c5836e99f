package io.etltrail.internal.policy;

import io.etltrail.internal.Text;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a database error's message to text without row values. The error's codes decide what is kept, so the language
 * of the server and of the driver does not matter. A message is kept whole only if its code is known to quote no
 * values. Otherwise it is replaced by the kind of error and the names of the table, column and constraint.
 */
final class DatabaseMessage {

    private static final int CHARS_SEARCHED = 2_000;

    /** SQLStates and their classes for which PostgreSQL's primary message names only objects and limits. */
    private static final Set<String> POSTGRESQL_WITHOUT_VALUES = Set.of(
            "08", "0A", "21", "25", "26", "28", "2B", "3B", "3D", "3F", "40", "53", "54", "55", "57", "58", "22001",
            "22012", "22P05", "42501", "42701", "42702", "42703", "42704", "42710", "42803", "42804", "42809", "42883",
            "428C9", "42P01", "42P05", "42P06", "42P07", "42P10");

    /** The detail of a key violation starts with the key's columns, as in "Key (a, b)=(1, 2)". */
    private static final Pattern KEY_COLUMNS = Pattern.compile("[^(]*+\\(([\\w\", ]++)\\)=\\(");

    /** The text that drivers add to the server's message: the connection's number, the statement, and H2's build. */
    private static final Pattern ADDED_BY_DRIVER =
            Pattern.compile("(?s)^\\(conn=\\d+\\) |(?:; SQL statement:|\n).*| \\[\\d+-\\d+]$");

    private DatabaseMessage() {}

    static String safePart(SQLException error, String message, MessageOrigin origin) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        Object fields = ErrorGetters.call(error, "getServerErrorMessage");
        if (fields != null) {
            return ofPostgresql(fields, state);
        }
        String words =
                ADDED_BY_DRIVER.matcher(Text.start(message, CHARS_SEARCHED)).replaceAll("");
        VendorCodes vendor = VendorCodes.of(error, origin);
        if (vendor.isRaisedByApplication(error.getErrorCode(), message)) {
            return RowData.drop(words);
        }
        boolean aboutTheConnection =
                (state.startsWith("08") || state.startsWith("28")) && !(error instanceof BatchUpdateException);
        if (aboutTheConnection || vendor.quotesNoValues(error.getErrorCode(), words)) {
            return words;
        }
        String known = vendor.describe(error.getErrorCode(), words);
        if (known != null) {
            return known;
        }
        String kind = SqlStates.kindOf(state);
        String fixed = LibraryLiterals.of(error, words, origin);
        boolean saysNothing = fixed.replace(RowData.DROPPED, "").chars().noneMatch(Character::isLetter);
        return kind != null && saysNothing ? kind : fixed;
    }

    /** PostgreSQL sends the parts of an error as separate fields, and pgjdbc keeps them. */
    private static String ofPostgresql(Object fields, String state) {
        String primary = String.valueOf(ErrorGetters.call(fields, "getMessage"));
        if ("exec_stmt_raise".equals(ErrorGetters.call(fields, "getRoutine"))) {
            return RowData.drop(primary); // A RAISE in the application's own trigger or procedure.
        }
        if (POSTGRESQL_WITHOUT_VALUES.contains(state) || POSTGRESQL_WITHOUT_VALUES.contains(Text.start(state, 2))) {
            return primary;
        }
        Object column = ErrorGetters.call(fields, "getColumn");
        if (column == null && (state.equals("23505") || state.equals("23503"))) {
            Matcher key = KEY_COLUMNS.matcher(String.valueOf(ErrorGetters.call(fields, "getDetail")));
            column = key.lookingAt() ? key.group(1) : null;
        }
        StringJoiner names = new StringJoiner(", ", " (", ")").setEmptyValue("");
        addName(names, "table", ErrorGetters.call(fields, "getTable"));
        addName(names, "column", column);
        addName(names, "type", ErrorGetters.call(fields, "getDatatype"));
        addName(names, "constraint", ErrorGetters.call(fields, "getConstraint"));
        return Objects.requireNonNullElse(SqlStates.kindOf(state), RowData.DROPPED) + names;
    }

    private static void addName(StringJoiner names, String label, @Nullable Object name) {
        if (name != null) {
            names.add(label + " " + name);
        }
    }
}
