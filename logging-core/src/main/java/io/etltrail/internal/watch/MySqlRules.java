package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Action;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, each with either one's driver. DDL commits, and some storage engines cannot roll back. */
final class MySqlRules extends DriverRules {

    private static final String MARIADB_CONNECTION = "org.mariadb.jdbc.Connection";
    private static final String MYSQL_CONNECTION = "com.mysql.cj.jdbc.ConnectionImpl";

    private static final Pattern ENGINE_WITHOUT_ROLLBACK =
            Pattern.compile("(?im)^\\) (ENGINE|TYPE)=(MyISAM|MRG_MyISAM|Aria|MEMORY|CSV|ARCHIVE)\\b");

    /** A lock wait that timed out, a full lock table, and a row that changed since MariaDB's snapshot. */
    private static final Set<Integer> MAY_ROLL_BACK = Set.of(1205, 1206, 1020);

    private static final Set<Integer> DUPLICATE_KEY = Set.of(1022, 1062, 1586);

    private final boolean isMariaDbDriver;

    MySqlRules(Connection connection, DatabaseMetaData metaData) throws SQLException {
        this(connection, metaData, String.valueOf(metaData.getDriverName()).contains("MariaDB"));
    }

    private MySqlRules(Connection connection, DatabaseMetaData metaData, boolean isMariaDbDriver) {
        super(
                DriverApi.unwrap(connection, isMariaDbDriver ? MARIADB_CONNECTION : "com.mysql.cj.jdbc.JdbcConnection"),
                Syntax.MYSQL,
                metaData);
        this.isMariaDbDriver = isMariaDbDriver;
    }

    /** Either driver can be configured to report the database as the schema instead of the catalog. */
    @Override
    @Nullable
    String database() throws SQLException {
        String catalog = driver().getCatalog();
        return catalog == null || catalog.equals("def") ? driver().getSchema() : catalog;
    }

    /** In MySQL and MariaDB, a trigger can neither suppress a write nor replace it. */
    @Override
    boolean zeroMeansNoChange(TableRef table, Set<Change> changes) {
        return true;
    }

    @Override
    boolean countsOnlyDifferingRows() {
        return isMariaDbDriver
                ? !Boolean.FALSE.equals(DriverApi.get(driver(), "getContext", "getConf", "useAffectedRows"))
                : mayBeOn("useAffectedRows");
    }

    /** Whether a setting of MySQL's driver is on, or cannot be read. */
    private boolean mayBeOn(String setting) {
        if (DriverApi.get(driver(), "getProperties") instanceof Properties settings) {
            String value = settings.getProperty(setting, "false");
            return !value.equalsIgnoreCase("false") && !value.equalsIgnoreCase("no");
        }
        return true;
    }

    @Override
    boolean countsRowsOfNewTable() {
        return true;
    }

    @Override
    boolean runsSetsOneByOne() {
        return !isMariaDbDriver && !mayBeOn("rewriteBatchedStatements");
    }

    @Override
    boolean isDuplicateKey(SQLException error) {
        return DUPLICATE_KEY.contains(error.getErrorCode());
    }

    @Override
    boolean mayHaveRunDespite(SQLException error) {
        return isMariaDbDriver && error.getErrorCode() <= 0 && hasState(error, "HY");
    }

    @Override
    boolean hasTablesWithoutRollback() {
        return true;
    }

    /**
     * Uses SHOW, which unlike a query of the information schema takes no snapshot. If it fails, the job's transaction
     * is unaffected.
     */
    @Override
    boolean canRollBack(TableRef table) {
        try (Statement statement = driver().createStatement();
                ResultSet definition = statement.executeQuery("SHOW CREATE TABLE " + table.typed())) {
            return !definition.next()
                    || !ENGINE_WITHOUT_ROLLBACK.matcher(definition.getString(2)).find();
        } catch (SQLException unanswered) {
            return true;
        }
    }

    /** Reads the lowest bit of the status flags, which the server sends with each answer. */
    @Override
    @Nullable
    Boolean isInTransaction() {
        // MySQL's driver has no status until the last row of a streamed result is read.
        if (!isMariaDbDriver && DriverApi.get(driver(), "getSession", "getProtocol", "getStreamingData") != null) {
            return null;
        }
        Object status = isMariaDbDriver
                ? DriverApi.get(driver(), "getContext", "getServerStatus")
                : DriverApi.get(driver(), "getSession", "getServerSession", "getStatusFlags");
        return status instanceof Integer flags ? (flags & 1) != 0 : null;
    }

    /** The server sends no status with an error, so this runs an empty statement to get one. */
    @Override
    @Nullable
    Boolean isInTransactionAfterError() {
        try {
            execute("DO 0");
            return isInTransaction();
        } catch (SQLException unanswered) {
            return null;
        }
    }

    /** Checks the vendor code for a deadlock, because MySQL's driver gives a lock timeout the same SQLState. */
    @Override
    boolean rollsBackTransaction(SQLException error) {
        return error.getErrorCode() == 1213;
    }

    @Override
    boolean mayRollBackTransaction(SQLException error) {
        return MAY_ROLL_BACK.contains(error.getErrorCode());
    }

    @Override
    boolean mayCommitImplicitly(SqlStatement statement) {
        return surelyCommits(statement);
    }

    @Override
    boolean surelyCommits(SqlStatement statement) {
        return statement.action() == Action.BEGIN || (statement.has(Trait.DDL) && !statement.has(Trait.TEMPORARY));
    }

    @Override
    boolean scriptsArePredictable() {
        return true;
    }

    @Override
    String plainConnectionClass() {
        return isMariaDbDriver ? MARIADB_CONNECTION : MYSQL_CONNECTION;
    }
}
