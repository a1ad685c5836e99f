package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes how one connection's database and driver behave. This class gives cautious answers for an unknown database,
 * and each subclass overrides what differs.
 */
class DriverRules {

    private static final int PING_TIMEOUT_SECONDS = 5;

    private final Connection driver;
    private final Syntax syntax;
    private final DatabaseMetaData metaData;
    private @Nullable String url;

    DriverRules(Connection driver, Syntax syntax, DatabaseMetaData metaData) {
        this.driver = driver;
        this.syntax = syntax;
        this.metaData = metaData;
    }

    static DriverRules of(Connection connection) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        String product = String.valueOf(metaData.getDatabaseProductName());
        return switch (product) {
            case "PostgreSQL" -> new PostgresRules(connection, metaData);
            case "MySQL", "MariaDB" -> new MySqlRules(connection, metaData);
            case "H2" -> new H2Rules(connection, metaData);
            case "SQLite" -> new SqliteRules(connection, metaData);
            default ->
                new DriverRules(
                        DriverApi.unwrap(connection, Connection.class.getName()),
                        product.contains("SQL Server") ? Syntax.SQL_SERVER : Syntax.STANDARD,
                        metaData);
        };
    }

    static boolean hasState(SQLException error, String prefix) {
        return error.getSQLState() != null && error.getSQLState().startsWith(prefix);
    }

    /**
     * The driver's own connection. EtlTrail's queries use it, so that a pool neither counts them nor sees their errors.
     */
    final Connection driver() {
        return driver;
    }

    final Syntax syntax() {
        return syntax;
    }

    /** The JDBC URL, which identifies the server. It may contain a password, so it must never be logged. */
    final String url() {
        try {
            if (url == null) {
                url = String.valueOf(metaData.getURL());
            }
            return url;
        } catch (SQLException closed) {
            return "";
        }
    }

    final boolean isClosed() {
        try {
            return driver.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    /** Whether the connection is dead after this error, so that the server rolls back what is open. */
    final boolean isDeadAfter(SQLException error) {
        try {
            return isClosed() || (hasState(error, "08") && !driver.isValid(PING_TIMEOUT_SECONDS));
        } catch (SQLException e) {
            return false;
        }
    }

    /** Runs the query with these parameters, and returns whether it found a row. */
    final boolean finds(String query, String... parameters) throws SQLException {
        try (PreparedStatement statement = driver.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    final void execute(String sql) throws SQLException {
        try (Statement statement = driver.createStatement()) {
            statement.execute(sql);
        }
    }

    @Nullable
    String database() throws SQLException {
        return driver.getCatalog();
    }

    @Nullable
    String schema() throws SQLException {
        return driver.getSchema();
    }

    /** The schema of a table that a statement names without one. */
    @Nullable
    String schemaOf(TableRef table) throws SQLException {
        return schema();
    }

    // Counts

    /** Whether an update count of 0 proves that nothing was written, not even by a trigger or a rule. */
    boolean zeroMeansNoChange(TableRef table, Set<Change> changes) {
        return false;
    }

    /** Whether an update's count leaves out the rows that already had their new values. */
    boolean countsOnlyDifferingRows() {
        return false;
    }

    /** Whether CREATE TABLE AS and SELECT INTO give the number of their rows. */
    boolean countsRowsOfNewTable() {
        return false;
    }

    /**
     * Corrects the count from a plain statement's {@code executeUpdate}, so that it covers only the statement's own
     * table.
     */
    long ownRows(long count) throws SQLException {
        return count;
    }

    /**
     * Returns a count or an {@link UpdateCounts} code for each set of a failed batch. JDBC lets a driver either mark
     * the sets that failed or stop at the first of them.
     */
    long[] countsOfFailedBatch(SQLException error, int sets, boolean isPreparedInsert) {
        long[] given = error instanceof BatchUpdateException batch ? batch.getLargeUpdateCounts() : null;
        if (given == null || given.length > sets) {
            return UpdateCounts.all(sets, UpdateCounts.UNKNOWN);
        }
        long[] counts = UpdateCounts.replace(Arrays.copyOf(given, sets), -1, UpdateCounts.NO_COUNT);
        if (given.length < sets) {
            // A driver that merges sets into one statement may have sent the sets for which it gives no count.
            Arrays.fill(counts, given.length, sets, runsSetsOneByOne() ? UpdateCounts.SKIPPED : UpdateCounts.UNKNOWN);
            counts[given.length] = UpdateCounts.FAILED;
        }
        long failures = Arrays.stream(counts)
                .filter(count -> count == UpdateCounts.FAILED)
                .count();
        if (failures == 0) {
            return UpdateCounts.all(sets, UpdateCounts.UNKNOWN);
        }
        boolean isExact = runsSetsOneByOne() || (failures == 1 && given.length == sets);
        return isExact ? counts : UpdateCounts.replace(counts, UpdateCounts.FAILED, UpdateCounts.UNKNOWN);
    }

    /** Whether the driver runs a batch's sets one by one, so that each set marked as failed had an error of its own. */
    boolean runsSetsOneByOne() {
        return false;
    }

    // Errors

    boolean isDuplicateKey(SQLException error) {
        int code = error.getErrorCode();
        // The codes are SQL Server's two and Oracle's.
        return hasState(error, "23505") || (hasState(error, "23") && (code == 2627 || code == 2601 || code == 1));
    }

    /** Whether the database refused the statement's text, so that its names may not be tables at all. */
    boolean isInvalidSql(SQLException error) {
        return hasState(error, "42");
    }

    /** Whether the driver may have raised the error after the statement had done its work. */
    boolean mayHaveRunDespite(SQLException error) {
        return error.getErrorCode() == 0 && !hasState(error, "2") && !hasState(error, "4");
    }

    // Transactions

    boolean hasTablesWithoutRollback() {
        return false;
    }

    boolean canRollBack(TableRef table) {
        return true;
    }

    /** Whether the driver knows of an open transaction, without asking the server; null if it cannot say. */
    @Nullable
    Boolean isInTransaction() {
        return null;
    }

    @Nullable
    Boolean isInTransactionAfterError() {
        return isInTransaction();
    }

    /**
     * Whether a commit would now roll back; null if that is not known.
     *
     * @param error the error of the latest statement, if it had one
     */
    @Nullable
    Boolean isAborted(@Nullable SQLException error) {
        // With SQL Server's XACT_ABORT, any error has ended the transaction.
        return (error != null && syntax == Syntax.SQL_SERVER) ? null : false;
    }

    /** Whether the error has surely rolled back the whole transaction, as a deadlock does on most databases. */
    boolean rollsBackTransaction(SQLException error) {
        return hasState(error, "40001");
    }

    /** Whether the error rolls back the transaction under some server settings, so that the driver has to be asked. */
    boolean mayRollBackTransaction(SQLException error) {
        return false;
    }

    boolean mayCommitImplicitly(SqlStatement statement) {
        try {
            return statement.has(Trait.DDL) && metaData.dataDefinitionCausesTransactionCommit();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Whether the statement, if it succeeds, commits both the open transaction and itself. */
    boolean surelyCommits(SqlStatement statement) {
        return false;
    }

    /** Whether the SQL alone shows how each statement of a successful script or batch affected the transaction. */
    boolean scriptsArePredictable() {
        return false;
    }

    /** The fate after a commit that threw on a connection that still works. It is PENDING if the job can try again. */
    StatementFate fateOfFailedCommit(SQLException error) {
        boolean isRefused = hasState(error, "23") || (hasState(error, "40") && !hasState(error, "40003"));
        return isRefused ? StatementFate.ROLLED_BACK : StatementFate.UNKNOWN;
    }

    /**
     * Whether closing or aborting this connection is sure to roll back. A pool other than HikariCP, or a proxy, may
     * leave the transaction open, and Oracle's driver commits it.
     *
     * @param isDirty whether HikariCP knows of uncommitted work, which it then rolls back
     */
    final boolean rollsBackOnClose(Connection connection, boolean isAbort, boolean isDirty) {
        String type = connection.getClass().getName();
        if (type.startsWith("com.zaxxer.hikari.pool.")) {
            return isDirty && !isAbort;
        }
        return type.equals(plainConnectionClass()) && !(isAbort && abortDoesNothing());
    }

    /** The class name of the driver's connection when no pool or transaction manager wraps it. */
    String plainConnectionClass() {
        return "";
    }

    boolean abortDoesNothing() {
        return false;
    }
}
