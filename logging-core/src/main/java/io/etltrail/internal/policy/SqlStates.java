package io.etltrail.internal.policy;

import static java.util.Map.entry;

import io.etltrail.internal.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Short descriptions of SQLStates, which replace a database message that may quote values. */
final class SqlStates {

    static final String DUPLICATE = "duplicate key";
    static final String FOREIGN_KEY = "foreign key violated";
    static final String CHECK = "check constraint violated";
    static final String TOO_LONG = "value too long";
    static final String OUT_OF_RANGE = "number out of range";
    static final String WRONG_TYPE = "value does not fit its type";
    static final String SYNTAX = "syntax error";

    /** By the whole state, or by its class, which is its first two characters. */
    private static final Map<String, String> KINDS = Map.ofEntries(
            entry("02", "no row found"),
            entry("07", "wrong parameters for the statement"),
            entry("08", "connection failed"),
            entry("0A", "feature not supported"),
            entry("21", "wrong number of rows or columns"),
            entry("22", "invalid value"),
            entry("22001", TOO_LONG),
            entry("22003", OUT_OF_RANGE),
            entry("22007", "invalid date or time"),
            entry("22008", "date or time out of range"),
            entry("22012", "division by zero"),
            entry("22018", WRONG_TYPE),
            entry("22021", "character not valid in the encoding"),
            entry("22P02", WRONG_TYPE),
            entry("22P04", "malformed line for COPY"),
            entry("23", "constraint violated"),
            entry("23502", "null not allowed"),
            entry("23503", FOREIGN_KEY),
            entry("23505", DUPLICATE),
            entry("23514", CHECK),
            entry("23P01", "exclusion constraint violated"),
            entry("24", "invalid cursor state"),
            entry("25", "invalid transaction state"),
            entry("28", "login refused"),
            entry("40", "transaction rolled back"),
            entry("42", "syntax error or access denied"),
            entry("42601", SYNTAX),
            entry("42S02", "unknown table"),
            entry("42S22", "unknown column"),
            entry("44", "view's check option violated"),
            entry("HYT00", "timed out"),
            entry("P0", "error in a procedure"),
            entry("XX", "internal error of the database"));

    private SqlStates() {}

    static @Nullable String kindOf(String state) {
        return KINDS.getOrDefault(state, KINDS.get(Text.start(state, 2)));
    }
}
