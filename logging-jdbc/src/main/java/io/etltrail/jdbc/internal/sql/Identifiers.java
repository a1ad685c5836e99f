package io.etltrail.jdbc.internal.sql;

/** Names that users give for schemas and columns. They go into SQL unquoted, so only plain ones are allowed. */
public final class Identifiers {

    private Identifiers() {}

    public static boolean isPlain(String name) {
        return name.matches("[A-Za-z_][A-Za-z0-9_]{0,59}");
    }
}
