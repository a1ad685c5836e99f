package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** SQLite with the Xerial driver, whose errors have SQLite's result codes and no SQL state. */
final class SqliteRules extends DriverRules {

    private static final int ERROR = 1;
    private static final int BUSY = 5;
    private static final int CONSTRAINT = 19;

    SqliteRules(Connection connection, DatabaseMetaData metaData) {
        super(DriverApi.unwrap(connection, "org.sqlite.SQLiteConnection"), Syntax.SQLITE, metaData);
    }

    /** The file's name, without its folder. */
    @Override
    String database() {
        String path = url().substring(0, (url() + "?").indexOf('?'));
        int start = Math.max(path.lastIndexOf(':'), Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'))) + 1;
        return start == path.length() ? "main" : path.substring(start);
    }

    @Override
    String schema() {
        return "main";
    }

    /** A view is written by its INSTEAD OF triggers, and a table's trigger drops a write with RAISE(IGNORE). */
    @Override
    boolean zeroMeansNoChange(TableRef table, Set<Change> changes) {
        String schema = table.schema().isEmpty() ? "main" : table.schema().replace("\"", "\"\"");
        String objects = "(SELECT * FROM \"" + schema + "\".sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)";
        try {
            return finds(
                    "SELECT 1 FROM " + objects + " WHERE tbl_name = ? COLLATE NOCASE GROUP BY lower(tbl_name)"
                            + " HAVING NOT max(type = 'view' OR (type = 'trigger' AND sql LIKE '%raise%ignore%'))",
                    table.name());
        } catch (SQLException unanswered) {
            return false;
        }
    }

    /** For a plain statement, the driver's count includes the rows that triggers and foreign keys changed. */
    @Override
    long ownRows(long count) throws SQLException {
        if (count <= 0) {
            return count;
        }
        try (Statement statement = driver().createStatement();
                ResultSet changes = statement.executeQuery("SELECT changes()")) {
            return changes.next() ? changes.getLong(1) : UpdateCounts.NO_COUNT;
        }
    }

    @Override
    boolean isDuplicateKey(SQLException error) {
        return DriverApi.get(error, "getResultCode") instanceof Enum<?> code
                && (code.name().endsWith("_PRIMARYKEY") || code.name().endsWith("_UNIQUE"));
    }

    @Override
    boolean isInvalidSql(SQLException error) {
        return error.getErrorCode() == ERROR;
    }

    @Override
    boolean mayCommitImplicitly(SqlStatement statement) {
        return false;
    }

    /** A commit that finds the database locked, or a deferred foreign key broken, leaves the transaction open. */
    @Override
    StatementFate fateOfFailedCommit(SQLException error) {
        return error.getErrorCode() == BUSY || error.getErrorCode() == CONSTRAINT
                ? StatementFate.PENDING
                : StatementFate.UNKNOWN;
    }

    @Override
    String plainConnectionClass() {
        return "org.sqlite.jdbc4.JDBC4Connection";
    }

    @Override
    boolean abortDoesNothing() {
        return true;
    }
}
