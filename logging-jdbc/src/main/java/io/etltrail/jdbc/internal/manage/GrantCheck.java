package io.etltrail.jdbc.internal.manage;

import io.etltrail.Finding;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Session;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.springframework.dao.DataAccessException;

/** Finds out whether the user can read and write the store's tables, without firing a trigger on them. */
final class GrantCheck {

    private static final List<String> RIGHTS = List.of("SELECT", "INSERT", "UPDATE", "DELETE");

    /** The vendor codes with which SQLite, MySQL and MariaDB refuse a write because they are read-only. */
    private static final String READ_ONLY_CODES = "8 1290 1792 1836";

    private final Session session;
    private final List<String> missing = new ArrayList<>();
    private boolean isReadOnly;

    GrantCheck(Session session) {
        this.session = session;
    }

    Finding run() {
        isReadOnly = session.expand("${isReadOnly}").isBlank()
                ? session.withConnection(Connection::isReadOnly)
                : session.number("${isReadOnly}").orElse(0L) > 0;
        DbaScript.tables(session.sql())
                .forEach((table, column) -> RIGHTS.forEach(right -> {
                    if (!isReadOnly && !has(right, table, column)) {
                        missing.add(right + " on " + table);
                    }
                }));
        if (isReadOnly) {
            return new Finding(
                    "read-only",
                    "The database takes no writes on this connection.",
                    "Connect to the primary, without a read-only option in the URL, or make the database writable.");
        }
        missing.sort(null);
        return missing.isEmpty()
                ? Finding.fine("grants", "Every table can be read and written.")
                : new Finding("grants", "This user lacks " + String.join(", ", missing) + ".", mend(session));
    }

    static String mend(Session session) {
        return "Give a DBA the grants at the end of 'etltrail schema --dialect "
                + session.dialect().id() + "'.";
    }

    /**
     * Tests a right with a statement that touches no row. Where even that would fire a trigger, the dialect has a
     * catalog query instead.
     */
    private boolean has(String right, String table, String column) {
        String question = "${hasRight:" + table + "}";
        if (!session.expand(question).isBlank()) {
            return session.number(question, right).orElse(0L) > 0;
        }
        try {
            session.execute(touchingNoRow(right, "${s}" + table, column));
            return true;
        } catch (DataAccessException refused) {
            isReadOnly = session.failedWith(READ_ONLY_CODES, refused);
            return false;
        }
    }

    private static String touchingNoRow(String right, String table, String column) {
        String select = "SELECT " + column + " FROM " + table;
        String statement = switch (right) {
            case "INSERT" -> "INSERT INTO " + table + " (" + column + ") " + select;
            case "UPDATE" -> "UPDATE " + table + " SET " + column + " = " + column;
            case "DELETE" -> "DELETE FROM " + table;
            default -> select;
        };
        return statement + " WHERE 1 = 0";
    }
}
