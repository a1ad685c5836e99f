package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL with pgjdbc. An error aborts the transaction, and a commit then rolls back without throwing. */
final class PostgresRules extends DriverRules {

    private static final String CONNECTION = "org.postgresql.jdbc.PgConnection";
    private static final Pattern FAILED_ENTRY = Pattern.compile("Batch entry (\\d[\\d,.]{0,10}) ");

    /**
     * Finds a row unless the table, or one of its partitions or children, is a view, has a rule, or has a row trigger
     * that runs before the write and may drop it. A PL/pgSQL trigger that always returns its row drops nothing. The
     * bits of tgtype are 1 for a row trigger and 2 for BEFORE.
     */
    private static final String IS_PLAIN_TABLE = """
            WITH RECURSIVE family(id) AS (
              SELECT pg_catalog.to_regclass(?)::oid
              UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = id)
            SELECT 1 FROM family LEFT JOIN pg_catalog.pg_class c ON c.oid = id
            HAVING bool_and(c.oid IS NOT NULL AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT EXISTS (
              SELECT 1 FROM pg_catalog.pg_trigger t JOIN pg_catalog.pg_proc p ON p.oid = tgfoid
                JOIN pg_catalog.pg_language l ON l.oid = prolang
              WHERE tgrelid = id AND tgtype & 3 = 3 AND tgtype & ?::int <> 0 AND (lanname <> 'plpgsql' OR prosrc ~* ?)))
            """;

    private static final String SCHEMA_OF_TABLE = """
            SELECT COALESCE((SELECT nspname FROM pg_catalog.pg_class c
              JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
              WHERE c.oid = pg_catalog.to_regclass(?)), pg_catalog.current_schema(), '')
            """;

    PostgresRules(Connection connection, DatabaseMetaData metaData) {
        super(DriverApi.unwrap(connection, CONNECTION), Syntax.POSTGRESQL, metaData);
    }

    @Override
    boolean zeroMeansNoChange(TableRef table, Set<Change> changes) {
        int events = (changes.contains(Change.INSERT) ? 4 : 0)
                | (changes.contains(Change.DELETE) ? 8 : 0)
                | (changes.contains(Change.UPDATE) ? 16 : 0);
        String row = !changes.contains(Change.DELETE) ? "new" : changes.size() == 1 ? "old" : "neither";
        String mayDropRow = "\\mreturn\\M(?!\\s+" + row + "\\s*;)";
        try {
            return hasSavepoints()
                    && inSavepoint(() -> finds(IS_PLAIN_TABLE, table.typed(), Integer.toString(events), mayDropRow));
        } catch (SQLException unanswered) {
            return false;
        }
    }

    /** Asks the server, since the table may be in any schema of the search path. */
    @Override
    @Nullable
    String schemaOf(TableRef table) throws SQLException {
        return !hasSavepoints()
                ? schema()
                : inSavepoint(() -> {
                    try (PreparedStatement query = driver().prepareStatement(SCHEMA_OF_TABLE)) {
                        query.setString(1, table.typed());
                        try (ResultSet row = query.executeQuery()) {
                            return row.next() ? row.getString(1) : "";
                        }
                    }
                });
    }

    /** False for Redshift, which has no savepoints and reports an old PostgreSQL version. */
    private boolean hasSavepoints() throws SQLException {
        return driver().getMetaData().getDatabaseMajorVersion() >= 10;
    }

    private interface CatalogQuery<T> {
        T run() throws SQLException;
    }

    /** Runs a catalog query inside a savepoint, so that its failure cannot abort the job's transaction. */
    private <T> T inSavepoint(CatalogQuery<T> query) throws SQLException {
        Boolean isOpen = isInTransaction();
        boolean needsSavepoint = isOpen != null ? isOpen : !driver().getAutoCommit();
        if (needsSavepoint) {
            execute("SAVEPOINT etltrail_question");
        }
        try {
            return query.run();
        } finally {
            if (needsSavepoint) {
                execute("ROLLBACK TO SAVEPOINT etltrail_question; RELEASE SAVEPOINT etltrail_question");
            }
        }
    }

    @Override
    boolean countsRowsOfNewTable() {
        return true;
    }

    /** The driver marks every set that was rolled back as failed. Only its message says which set caused the error. */
    @Override
    long[] countsOfFailedBatch(SQLException error, int sets, boolean isPreparedInsert) {
        long[] given = error instanceof BatchUpdateException batch ? batch.getLargeUpdateCounts() : null;
        if (given == null || given.length != sets || mayHaveRunDespite(error)) {
            return UpdateCounts.all(sets, UpdateCounts.UNKNOWN);
        }
        Matcher entry = FAILED_ENTRY.matcher(String.valueOf(error.getMessage()));
        boolean mayBeMerged = isPreparedInsert
                && !Boolean.FALSE.equals(DriverApi.get(driver(), "getQueryExecutor", "isReWriteBatchedInsertsEnabled"));
        long culprit = !mayBeMerged && entry.lookingAt()
                ? Long.parseLong(entry.group(1).replaceAll("\\D", ""))
                : sets;
        if (culprit >= sets || given[(int) culprit] != UpdateCounts.FAILED) {
            return UpdateCounts.replace(given, UpdateCounts.FAILED, UpdateCounts.UNDONE);
        }
        long[] counts = UpdateCounts.replace(given, UpdateCounts.FAILED, UpdateCounts.SKIPPED);
        counts[(int) culprit] = UpdateCounts.FAILED;
        return counts;
    }

    @Override
    boolean isInvalidSql(SQLException error) {
        return hasState(error, "42") || hasState(error, "25P02") || hasState(error, "3F");
    }

    /** The driver reports a missing or unexpected result set only after the statement has run. */
    @Override
    boolean mayHaveRunDespite(SQLException error) {
        return hasState(error, "02") || hasState(error, "01");
    }

    @Override
    @Nullable
    Boolean isInTransaction() {
        String state = transactionState();
        return state == null ? null : !state.equals("IDLE");
    }

    /**
     * Prefers the driver's transaction state, which also reflects {@code autosave} and errors that were not watched.
     */
    @Override
    @Nullable
    Boolean isAborted(@Nullable SQLException error) {
        String state = transactionState();
        if (state == null) {
            return error == null ? false : null;
        }
        return state.equals("FAILED");
    }

    private @Nullable String transactionState() {
        return DriverApi.get(driver(), "getTransactionState") instanceof Enum<?> state ? state.name() : null;
    }

    /** Even after a deadlock, the job can return to a savepoint. */
    @Override
    boolean rollsBackTransaction(SQLException error) {
        return false;
    }

    @Override
    boolean mayCommitImplicitly(SqlStatement statement) {
        return false;
    }

    @Override
    boolean scriptsArePredictable() {
        return true;
    }

    /**
     * Any error from the server counts as a rollback, since a deferred trigger can refuse a commit with any SQLState.
     * The exceptions are a shutdown (57P) and an unknown completion (40003).
     */
    @Override
    StatementFate fateOfFailedCommit(SQLException error) {
        boolean isServersAnswer = DriverApi.get(error, "getServerErrorMessage") != null;
        return isServersAnswer && !hasState(error, "57P") && !hasState(error, "40003")
                ? StatementFate.ROLLED_BACK
                : super.fateOfFailedCommit(error);
    }

    @Override
    String plainConnectionClass() {
        return CONNECTION;
    }
}
