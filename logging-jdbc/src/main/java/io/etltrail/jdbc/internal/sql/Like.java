package io.etltrail.jdbc.internal.sql;

/** A search for a piece of text. Whether it ignores letter case depends on the database. */
public final class Like {
    public static final String CONDITION = " LIKE ? ESCAPE '!'";

    /** For a column that is given in lower case too. */
    public static final String LOWER_CASE_CONDITION = " LIKE LOWER(?) ESCAPE '!'";

    private Like() {}

    /** SQL Server also takes a bracket for a wildcard. */
    public static FreeText containing(String text) {
        return new FreeText("%" + text.replaceAll("[!%_\\[]", "!$0") + "%", Integer.MAX_VALUE);
    }
}
