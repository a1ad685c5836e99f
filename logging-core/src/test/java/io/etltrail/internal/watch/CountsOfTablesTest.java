package io.etltrail.internal.watch;

import static io.etltrail.internal.watch.Database.H2;
import static io.etltrail.internal.watch.Database.MARIADB;
import static io.etltrail.internal.watch.Database.POSTGRESQL;
import static io.etltrail.internal.watch.Database.SQLITE;
import static io.etltrail.internal.watch.SqlExecution.Result.CHANGED;
import static io.etltrail.internal.watch.SqlExecution.Result.RAN;
import static io.etltrail.internal.watch.SqlExecution.Result.UNCHANGED;
import static io.etltrail.internal.watch.Watched.batch;
import static io.etltrail.internal.watch.Watched.results;
import static io.etltrail.internal.watch.Watched.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.spi.TableUse;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

class CountsOfTablesTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void onlyCommittedRowsCount(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder);
                Connection connection = job.begin()) {
            run(connection, "INSERT INTO a VALUES (1, 0), (2, 0), (3, 0)");
            batch(connection, "UPDATE a SET n = n + 1 WHERE id = ?", 1, 9);
            assertThat(results(job.last())).containsExactly(CHANGED, UNCHANGED);
            Savepoint savepoint = connection.setSavepoint();
            run(connection, "DELETE FROM a");
            connection.rollback(savepoint);
            run(connection, "INSERT INTO b SELECT * FROM a");
            assertThat(job.tables()).isEqualTo("a 0/0/0/0 read, b 0/0/0/0");
            assertThat(job.lastingWrites).isZero();

            connection.commit();

            assertThat(job.lastingWrites).isOne();
            assertThat(job.fates())
                    .containsExactly(
                            StatementFate.COMMITTED,
                            StatementFate.COMMITTED,
                            StatementFate.ROLLED_BACK,
                            StatementFate.COMMITTED);
            assertThat(job.tables()).isEqualTo("a 3/1/0/4 read, b 3/0/0/3");
            assertThat(job.step.counts()).hasToString("7 written (6 inserted, 1 updated)");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInsertThatSkipsDuplicatesProvesWhichRowsItSkipped(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder);
                Connection connection = job.source.getConnection()) {
            job.db.execute("INSERT INTO a VALUES (2, 0)");
            String sql = database == H2
                    ? "MERGE INTO a USING (VALUES CAST(? AS INT)) s(id) ON a.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)"
                    : database.isMySqlFamily()
                            ? "INSERT IGNORE INTO a VALUES (?, 0)"
                            : "INSERT INTO a VALUES (?, 0) ON CONFLICT DO NOTHING";
            batch(connection, sql, 1, 2, 3);

            // MariaDB's bulk protocol gives one count for the whole batch.
            if (database == MARIADB) {
                assertThat(results(job.last())).containsOnly(RAN);
                assertThat(job.tables()).isEqualTo("a ?/0/0/?");
            } else {
                assertThat(results(job.last())).containsExactly(CHANGED, UNCHANGED, CHANGED);
                assertThat(job.tables()).isEqualTo("a 2/0/0/2");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anUpsertHasATotalButNoKind(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder)) {
            job.db.execute("INSERT INTO a VALUES (2, 0)");
            String sql = database == H2
                    ? "MERGE INTO a KEY (id) VALUES (%d, 5)"
                    : "INSERT INTO a VALUES (%d, 5) "
                            + (database.isMySqlFamily()
                                    ? "ON DUPLICATE KEY UPDATE n = 5"
                                    : "ON CONFLICT (id) DO UPDATE SET n = 5");
            job.run(sql.formatted(1), sql.formatted(2));

            assertThat(job.last().kind()).isEqualTo(SqlExecution.Kind.MIXED);
            assertThat(job.tables()).isEqualTo("a ?/?/0/2");
            assertThat(job.step.counts())
                    .isEqualTo(Counts.UNKNOWN.plus(Count.WRITTEN, 2).plus(Count.DELETED, 0));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void aRewrittenBatchChangesItsRowsButGivesNoNumber(Database database) throws SQLException {
        try (Watched job =
                        new Watched(database, folder, "reWriteBatchedInserts=true", "rewriteBatchedStatements=true");
                Connection connection = job.source.getConnection()) {
            batch(connection, "INSERT INTO a VALUES (?, 0)", 1, 2, 3, 4);

            assertThat(results(job.last())).hasSize(4).containsOnly(CHANGED);
            assertThat(job.last().count(0)).isEqualTo(-1);
            assertThat(job.tables()).isEqualTo("a ?/0/0/?");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "SQLITE", "POSTGRESQL", "MARIADB"})
    void returnedRowsAreCountedEvenIfTheJobReadsOnlyTheFirst(Database database) throws SQLException {
        String form = database == H2 ? "SELECT id FROM OLD TABLE (%s)" : "%s RETURNING id";
        try (Watched job = new Watched(database, folder);
                Connection connection = job.begin()) {
            job.db.execute("INSERT INTO a VALUES (1, 0), (2, 0), (3, 0), (4, 0)");
            try (PreparedStatement statement =
                    connection.prepareStatement(form.formatted("DELETE FROM a WHERE id <= ?"))) {
                statement.setInt(1, 3);
                try (ResultSet rows = statement.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getStatement()).isSameAs(statement);
                }
                assertThat(job.last().count(0)).isEqualTo(3);
                assertThat(statement.execute()).isTrue();
                assertThat(statement.getResultSet().next()).isFalse();
                assertThat(job.last().result(0)).isEqualTo(UNCHANGED);
            }
            connection.commit();

            assertThat(job.tables()).isEqualTo("a 0/0/3/3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void truncateAndCreateTableAsGiveOnlyTheNumbersThatTheDatabaseGives(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder)) {
            job.db.execute("INSERT INTO a VALUES (1, 0), (2, 0)");
            job.run("CREATE TABLE c AS SELECT * FROM a", database == SQLITE ? "DELETE FROM a" : "TRUNCATE TABLE a");

            String copy = database == H2 || database == SQLITE ? "c ?/0/0/?" : "c 2/0/0/2";
            assertThat(job.tables()).isEqualTo(copy + (database == SQLITE ? ", a 0/0/2/2 read" : ", a 0/0/?/? read"));
        }
    }

    @Test
    void returnedRowsThatMaxRowsHasCutHaveNoNumber() throws SQLException {
        try (Watched job = new Watched(POSTGRESQL, folder);
                Connection connection = job.source.getConnection();
                PreparedStatement delete = connection.prepareStatement("DELETE FROM a RETURNING id")) {
            job.db.execute("INSERT INTO a VALUES (1, 0), (2, 0), (3, 0)");
            delete.setMaxRows(2);
            delete.executeQuery().close();

            assertThat(job.tables()).isEqualTo("a 0/0/?/?");
        }
    }

    @Test
    void aWriteWhoseCountTheDriverDoesNotGiveHasNoNumber() throws SQLException {
        try (Watched job = new Watched(POSTGRESQL, folder)) {
            job.db.execute("INSERT INTO a VALUES (1, 0), (2, 0)");
            job.run("WITH moved AS (DELETE FROM a RETURNING *) INSERT INTO b SELECT * FROM moved");
            assertThat(job.last().table()).isNull();
            assertThat(job.tables()).isEqualTo("a 0/0/?/?, b 2/0/0/2");

            job.run("BEGIN; UPDATE b SET n = 1; COMMIT; BEGIN; INSERT INTO a VALUES (1, 0); ROLLBACK");
            assertThat(job.fates())
                    .containsExactly(StatementFate.COMMITTED, StatementFate.COMMITTED, StatementFate.ROLLED_BACK);
            assertThat(job.tables()).isEqualTo("a 0/0/?/?, b 2/?/0/?");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPlainBatchCountsEachOfItsStatements(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder);
                Connection connection = job.source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.addBatch("INSERT INTO a VALUES (1, 0), (2, 0)");
            statement.addBatch("INSERT INTO b VALUES (1, 0)");
            statement.addBatch("DELETE FROM a WHERE id = 2");
            statement.executeBatch();

            assertThat(job.tables()).isEqualTo("a 2/0/1/3, b 1/0/0/1");
            assertThat(job.step.tables()).extracting(TableUse::statements).containsExactly(1L, 1L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableHasOneNameAndAnotherSchemasTableHasAnother(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder);
                Connection connection = job.source.getConnection()) {
            String own = database == SQLITE ? "main" : database.isMySqlFamily() ? connection.getCatalog() : "PUBLIC";
            String other = "other_" + Integer.toHexString(job.db.url().hashCode());
            run(
                    connection,
                    database == SQLITE ? "ATTACH ':memory:' AS " + other : "CREATE SCHEMA " + other,
                    "CREATE TABLE " + other + ".a (id INT)");
            String quoted = database == H2 ? "\"A\"" : database.isMySqlFamily() ? "`a`" : "A";
            run(
                    connection,
                    "INSERT INTO a VALUES (1, 0)",
                    "INSERT INTO " + own + "." + quoted + " VALUES (2, 0)",
                    "INSERT INTO " + other + ".a VALUES (1)");

            String name =
                    database == SQLITE ? "log.db" : connection.getCatalog().toLowerCase(Locale.ROOT);
            assertThat(job.step.tables())
                    .extracting(TableUse::database, TableUse::table, TableUse::rowsInserted)
                    .containsExactly(
                            tuple(name, "a", 2L),
                            database.isMySqlFamily() ? tuple(other, "a", 1L) : tuple(name, other + ".a", 1L));
        }
    }

    @ParameterizedTest
    @EnumSource
    void temporaryTablesAreHeardButNotCountedAndTheLogsOwnAreNeither(Database database) throws SQLException {
        try (Watched job = new Watched(database, folder)) {
            job.pool.setMaximumPoolSize(1);
            job.db.execute(
                    "CREATE TABLE etl_run_log (id INT)",
                    "CREATE TABLE ProcessLogDetail (id INT)",
                    "CREATE TABLE etl_orders (id INT)");
            job.run("CREATE " + (database == H2 ? "LOCAL " : "") + "TEMPORARY TABLE stage (id INT)");
            job.run("INSERT INTO etl_run_log VALUES (1)", "INSERT INTO ProcessLogDetail VALUES (1)", "SELECT 1");
            job.run("INSERT INTO stage VALUES (1)", "INSERT INTO etl_orders SELECT * FROM stage");
            assertThat(job.heard).extracting(SqlExecution::table).containsExactly("stage", "etl_orders");
            assertThat(job.tables()).isEqualTo("etl_orders 1/0/0/1");

            job.run("DROP TABLE stage", "CREATE TABLE stage (id INT)", "INSERT INTO stage VALUES (1)");
            assertThat(job.tables()).isEqualTo("etl_orders 1/0/0/1, stage 1/0/0/1");
        }
    }

    @Test
    void aTemporaryTableHidesARealOneOnlyWhileItLasts() throws SQLException {
        try (Watched job = new Watched(POSTGRESQL, folder);
                Connection connection = job.begin()) {
            run(
                    connection,
                    "CREATE TEMP TABLE a (LIKE a) ON COMMIT DROP",
                    "INSERT INTO a VALUES (1, 0), (2, 0)",
                    "INSERT INTO public.a SELECT * FROM a");
            connection.commit();
            run(connection, "CREATE TEMP TABLE a (LIKE a)");
            connection.rollback();
            run(connection, "DELETE FROM a WHERE id = 1");
            connection.commit();

            assertThat(job.tables()).isEqualTo("a 2/0/1/3");
        }
    }

    @Test
    void aCallIsHeardButAddsNoCounts() throws SQLException {
        try (Watched job = new Watched(POSTGRESQL, folder);
                Connection connection = job.source.getConnection()) {
            job.db.execute("CREATE PROCEDURE fill() LANGUAGE sql AS 'INSERT INTO a VALUES (1, 0)'");
            try (PreparedStatement call = connection.prepareCall("CALL fill()")) {
                call.execute();
            }

            assertThat(job.last().kind()).isEqualTo(SqlExecution.Kind.OPAQUE);
            assertThat(job.last().result(0)).isEqualTo(RAN);
            assertThat(job.lastingWrites).isOne();
            assertThat(job.step.counts()).isEqualTo(Counts.UNKNOWN);
        }
    }

    @Test
    void afterAnUnwrapAZeroIsNoLongerKnown() throws Exception {
        try (Watched job = new Watched(POSTGRESQL, folder);
                Connection connection = job.source.getConnection()) {
            job.db.execute("INSERT INTO a VALUES (1, 0)");
            run(connection, "DELETE FROM a");
            connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY a FROM STDIN", new StringReader("1\t2\n"));

            assertThat(job.wasUnwrapped).isTrue();
            assertThat(job.tables()).isEqualTo("a ?/?/1/1");
        }
    }

    @Test
    void afterAnUpdatableResultSetAZeroIsNoLongerKnown() throws Exception {
        try (Watched job = new Watched(POSTGRESQL, folder);
                Connection connection = job.source.getConnection();
                Statement query = connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
            run(connection, "INSERT INTO a VALUES (1, 0)");
            ResultSet rows = query.executeQuery("SELECT * FROM a");
            rows.next();
            rows.updateInt("n", 5);
            rows.updateRow();

            assertThat(job.tables()).isEqualTo("a 1/?/?/1 read");
        }
    }

    @Test
    void rowsThatASqliteTriggerWritesAreNotCountedAsTheStatements() throws SQLException {
        try (Watched job = new Watched(SQLITE, folder);
                Connection connection = job.source.getConnection();
                Statement statement = connection.createStatement()) {
            job.db.execute("CREATE TRIGGER audit AFTER INSERT ON a BEGIN INSERT INTO b VALUES (NEW.id, 0); END");

            assertThat(statement.executeUpdate("INSERT INTO a VALUES (1, 0)")).isEqualTo(2);
            statement.addBatch("INSERT INTO a VALUES (2, 0)");
            statement.executeBatch();
            statement.execute("INSERT INTO a VALUES (3, 0)");
            assertThat(job.tables()).isEqualTo("a 3/0/0/3");
        }
    }
}
