package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.Finding;
import io.etltrail.Retention;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.jdbc.internal.manage.Purge;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.testing.Db;
import io.etltrail.testing.LikeSqlServer;
import io.etltrail.testing.Product;
import io.etltrail.testing.WrappingDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The T-SQL dialect through a driver that behaves as SQL Server's does, over a real PostgreSQL. See {@link LikeSqlServer}. */
class SqlServerBehaviourTest {

    @TempDir
    Path home;

    private WrappingDriver driver;
    private Db real;
    private Db db;

    @BeforeEach
    void createTables() throws SQLException {
        driver = WrappingDriver.register(LikeSqlServer::wrap);
        real = Product.POSTGRESQL.newDatabase(home);
        Loads.withAllLogs(Loads.builder(real, home)).open().close();
        db = driver.before(real);
    }

    @AfterEach
    void closeDriver() throws SQLException {
        driver.close();
    }

    @Test
    void allThatNeedsAnUpdateCountWorksUnderNoCount() throws Exception {
        try (Connection connection = db.connect();
                Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate("UPDATE etl_schema SET server_zone = NULL"))
                    .isEqualTo(-1);
        }

        try (EtlTrail trail = open()) {
            for (long newest : List.of(5L, 9L)) {
                trail.run(
                        "job",
                        run -> run.step("load", step -> {
                            step.window(Watermark.of("ids", 0, 0), () -> newest);
                            Loads.chunk(step, 10);
                        }));
            }
        }

        assertThat(real.rows("SELECT status, log_complete FROM etl_runs"))
                .containsExactly("SUCCEEDED|1", "SUCCEEDED|1");
        assertThat(real.row("SELECT mark_value FROM etl_watermark")).isEqualTo("9");
        assertThat(real.number("SELECT COUNT(*) FROM ADF_LogsRecording")).isEqualTo(20);
        assertThat(real.number("SELECT COUNT(*) FROM sysssislog WHERE event = 'PackageEnd'"))
                .isEqualTo(2);
        assertThat(Loads.erase(db, home, Erasure.ofKey("3"))).isEqualTo(2);
        new Database(Loads.settings(db, home)).call(Database.Access.MANAGE, session -> {
            assertThat(new Purge(session, new Retention(Duration.ZERO, null, null), false, total -> true)
                            .run()
                            .records())
                    .isEqualTo(9);
            return null;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2628, 245, 8114, 8115, 220, 242, 8169, 3609, 50000})
    void anErrorThatEndsTheTransactionCostsOnlyItsOwnRow(int number) {
        real.execute("CREATE FUNCTION picky() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Msg " + number
                + "'; END $$");
        Map.of("etl_success_log", "record_key", "ADF_LogsRecording", "Itemcode", "sysssislog", "message")
                .forEach((table, column) -> real.execute("CREATE TRIGGER picky BEFORE INSERT ON " + table
                        + " FOR EACH ROW WHEN (NEW." + column + " = '38') EXECUTE FUNCTION picky()"));

        try (EtlTrail trail = open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        Loads.chunk(step, 100);
                        step.warning("38");
                    }));
        }

        assertThat(real.rows("SELECT log_name FROM etl_refused WHERE error_message LIKE '%S0001, vendor code " + number
                        + "%' ORDER BY 1"))
                .containsExactly("adf", "store", "sysssislog");
        assertThat(real.row("SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"))
                .isEqualTo("99|99");
        assertThat(real.row("SELECT COUNT(*), COUNT(DISTINCT Itemcode) FROM ADF_LogsRecording"))
                .isEqualTo("99|99");
        assertThat(real.rows("SELECT event FROM sysssislog WHERE event LIKE 'Package%' ORDER BY id"))
                .containsExactly("PackageStart", "PackageEnd");

        real.execute("DROP FUNCTION picky CASCADE");
        try (DatabaseLog store = Loads.store(db, home)) {
            assertThat(store.resend()).isOne();
        }
        assertThat(real.row("SELECT status, log_complete FROM etl_runs")).isEqualTo("SUCCEEDED|1");
    }

    /** Error 229 has the state S0001 here, like the errors of single rows. */
    @Test
    void aDeniedPermissionIsWaitedFor() {
        real.execute(
                "CREATE FUNCTION deny() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Msg 229'; END $$",
                "CREATE TRIGGER deny BEFORE INSERT ON etl_success_log EXECUTE FUNCTION deny()");
        Loads load = new Loads();

        try (DatabaseLog store = Loads.store(db, home)) {
            load.deliver(store, load.start());
            assertThatThrownBy(() -> load.deliver(store, load.rest(10)))
                    .rootCause()
                    .hasMessageContaining("Msg 229");
        }

        assertThat(real.number("SELECT COUNT(*) FROM etl_refused")).isZero();
    }

    @Test
    void aReadThatLosesADeadlockIsRepeatedUnlessItsCallersTransactionIsLostToo() throws SQLException {
        real.execute(
                "CREATE SEQUENCE reads",
                "CREATE FUNCTION victim() RETURNS int LANGUAGE plpgsql AS $$ BEGIN IF nextval('reads') % 3 > 0"
                        + " THEN RAISE 'Msg 1205'; END IF; RETURN 7; END $$");
        Function<Session, Optional<Long>> read = session -> session.number("SELECT victim()");

        try (ReadSessions own = ReadSessions.of(Loads.settings(db, home))) {
            assertThat(own.read(read)).contains(7L);
        }
        try (Connection connection = db.connect();
                ReadSessions borrowed = ReadSessions.of(new SingleConnectionDataSource(connection, true), null)) {
            connection.setAutoCommit(false);
            assertThatThrownBy(() -> borrowed.read(read)).hasMessageContaining("1205");
        }
    }

    @Test
    void tablesThatAreHiddenFromAUserAreNotCalledMissing() {
        String name = "etl_" + UUID.randomUUID().toString().substring(0, 8);
        real.execute("CREATE USER " + name + " PASSWORD 'Only-for-this-test-1'");

        assertThat(Loads.faults(new Db(db.product(), db.url(), name, "Only-for-this-test-1"), home))
                .singleElement()
                .asString()
                .contains("vendor code 229", "the grants");
    }

    @Test
    void doctorKnowsAReadOnlyDatabase() {
        real.execute(
                "ALTER DATABASE " + real.row("SELECT current_database()") + " SET default_transaction_read_only = on");

        assertThat(Loads.faults(db, home)).extracting(Finding::topic).containsExactly("read-only");
    }

    private EtlTrail open() {
        real.execute("DROP PROCEDURE sp_ssis_addlogentry");
        return Loads.withAllLogs(Loads.builder(db, home))
                .schemaMode(SchemaMode.VALIDATE)
                .open();
    }
}
