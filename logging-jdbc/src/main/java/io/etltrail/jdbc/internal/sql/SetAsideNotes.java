package io.etltrail.jdbc.internal.sql;

/**
 * The notes that {@code etl_refused} stores in place of the database's error. The writer recognizes its rows by these
 * texts, so they must not change.
 */
public final class SetAsideNotes {

    public static final String UNTRIED = "Its batch was refused, and this row has not been tried apart from it yet.";
    public static final String CONTINUED = "This row holds a piece of a large entry, which goes on in the next.";

    private SetAsideNotes() {}
}
