package io.etltrail.jdbc.internal.sql;

/** A search for a piece of text. Whether it ignores letter case depends on the database. */
public final class Like {
    public static final String CONDITION = " LIKE ? ESCAPE '!'";

    /** For a case-insensitive search. The caller must wrap the column in LOWER too. */
    public static final String LOWER_CASE_CONDITION = " LIKE LOWER(?) ESCAPE '!'";

    private Like() {}

    /**
     * Returns a pattern that matches any value containing the text. Brackets are escaped too, since SQL Server treats
     * them as wildcards.
     */
    public static FreeText containing(String text) {
        return new FreeText("%" + text.replaceAll("[!%_\\[]", "!$0") + "%", Integer.MAX_VALUE);
    }
}
