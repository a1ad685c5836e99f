package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.EtlTrail;
import io.etltrail.Outcome;
import io.etltrail.Run;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.Batch;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import io.etltrail.testing.WrappingDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An entry that is refused is set aside, whatever the error's code. A database that is out of order is waited for. */
class RefusalOrOutageTest extends OnEachDatabase {

    private static final String KEYS = "SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records";

    private final Loads load = new Loads();

    @Test
    void noEntryBlocksAnyLog() {
        Loads.withAllLogs(builder()).open().close();
        Triggers.failWhen(db, db.successTable(), "INSERT", "NEW.record_key IN ('1', '37', '38', '300')");
        Triggers.failWhen(db, "etl_event_log", "INSERT", "NEW.message = 'bad'");
        Triggers.failWhen(db, "ADF_LogsRecording", "INSERT", "NEW.Itemcode = '37'");
        Triggers.failWhen(db, "sysssislog", "INSERT", "NEW.message = 'bad'");

        try (EtlTrail trail = Loads.withAllLogs(builder()).open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        step.warning("bad");
                        Loads.chunk(step, 300);
                        step.warning("good");
                    }));
        }

        assertThat(db.rows("SELECT log_name, record_key FROM etl_refused"))
                .containsExactlyInAnyOrder(
                        "store|null", "store|1", "store|37", "store|38", "store|300", "adf|37", "sysssislog|null");
        assertThat(db.row(KEYS)).isEqualTo("296|296");
        assertThat(db.row("SELECT status, log_complete FROM etl_runs")).isEqualTo("SUCCEEDED|0");
        assertThat(db.row("SELECT COUNT(*), COUNT(DISTINCT Itemcode) FROM ADF_LogsRecording"))
                .isEqualTo("299|299");
        assertThat(db.rows("SELECT event FROM sysssislog WHERE event LIKE 'Package%' OR message = 'good' ORDER BY id"))
                .containsExactly("PackageStart", "OnWarning", "PackageEnd");
    }

    @Test
    void aTableThatTakesOnlyRealKeysIsNotTakenForBroken() {
        try (DatabaseLog store = Loads.store(db, folder)) {
            load.deliver(store, load.start());
            load.deliver(store, load.rest(1));
            Triggers.failWhen(db, db.successTable(), "INSERT", "COALESCE(NEW.record_key, '') <> '1'");

            load.deliver(store, load.rest(2));
        }

        assertThat(db.rows("SELECT record_key FROM etl_refused")).containsExactly("2");
    }

    @Test
    void aRunEndsEvenIfItsNameParametersAndErrorAreRefusedAndGetsThemLater() {
        builder().open().close();
        Triggers.failWhen(db, "ProcessLogMaster", "INSERT", "NEW.process_master_name = 'bad'");
        Triggers.failWhen(db, "ProcessLogDetail", "INSERT", "NEW.process_detail_name = 'bad'");
        Triggers.failWhen(db, "ProcessLogMaster", "UPDATE", "NEW.error_description LIKE '%bad%'");
        Triggers.failWhen(db, "etl_run_log", "UPDATE", "NEW.parameters LIKE '%bad%'");

        try (EtlTrail trail = builder().open()) {
            Run run = trail.job("bad").parameter("file", "bad").start();
            run.step("bad", step -> Loads.chunk(step, 5));
            run.fail(new IllegalStateException("bad"));
        }

        String runs = "SELECT status, log_complete, job_name, parameters, error_message FROM etl_runs";
        assertThat(db.row(runs)).isEqualTo("FAILED|0|unnamed|null|The database refused the text of this error.");
        assertThat(db.row("SELECT status, step_name FROM etl_steps")).isEqualTo("SUCCEEDED|unnamed");
        assertThat(db.row(KEYS)).isEqualTo("5|5");

        Triggers.drop(db, "ProcessLogMaster", "UPDATE");
        Triggers.drop(db, "etl_run_log", "UPDATE");
        try (DatabaseLog store = Loads.store(db, folder)) {
            store.resend();
        }

        assertThat(db.row(runs)).isEqualTo("FAILED|1|bad|{\"file\":\"bad\"}|IllegalStateException: bad");
        assertThat(db.row("SELECT process_detail_name FROM ProcessLogDetail")).isEqualTo("bad");
    }

    @Test
    void aTableThatIsFullIsWaitedFor() throws Exception {
        assertWaitsFor(
                db,
                () -> Triggers.failWhen(db, db.successTable(), "INSERT", "1 = 1"),
                () -> Triggers.drop(db, db.successTable(), "INSERT"));
    }

    @Test
    void soIsTheTableOfFailuresWhileSuccessesCanBeStored() throws Exception {
        assertWaitsFor(
                db,
                () -> Triggers.failWhen(db, "etl_record_log", "INSERT", "1 = 1"),
                () -> Triggers.drop(db, "etl_record_log", "INSERT"),
                key -> key % 100 == 1 ? Outcome.IN_DOUBT : Outcome.WRITTEN);
    }

    @Test
    void aTableThatTakesNoUpdatesIsWaitedFor() throws Exception {
        assertWaitsFor(
                db,
                () -> Triggers.failWhen(db, "ProcessLogDetail", "UPDATE", "1 = 1"),
                () -> Triggers.drop(db, "ProcessLogDetail", "UPDATE"));
    }

    @Test
    void aReadOnlyDatabaseIsWaitedFor() throws Exception {
        assumeTrue(product == Product.POSTGRESQL, "Elsewhere this is a setting of the whole server.");
        String alter =
                "ALTER DATABASE " + db.row("SELECT current_database()") + " SET default_transaction_read_only = ";
        Db admin = Servers.shared(product).admin();

        assertWaitsFor(db, () -> admin.execute(alter + "on"), () -> admin.execute(alter + "off"));
    }

    @Test
    void aMissingGrantIsWaitedFor() throws Exception {
        Db user = userWithAllGrants();

        assertWaitsFor(
                user,
                () -> db.execute("REVOKE INSERT ON " + db.successTable() + " FROM " + user.user()),
                () -> db.execute("GRANT INSERT ON " + db.successTable() + " TO " + user.user()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"etl_source_log", "etl_table_log"})
    void aMissingGrantOnAStepsDetailsCostsNoEndAndLosesNothing(String table) throws Exception {
        Db user = userWithAllGrants();
        db.execute("REVOKE INSERT ON " + table + " FROM " + user.user());
        String run = "SELECT status, log_complete FROM etl_runs";

        try (DatabaseLog store = Loads.store(user, folder)) {
            load.deliver(store, load.start());
            load.deliver(store, load.rest(20));
            assertThat(db.row(run)).isEqualTo("SUCCEEDED|0");

            db.execute("GRANT INSERT ON " + table + " TO " + user.user());
            store.resend();
        }

        assertThat(db.row(run)).isEqualTo("SUCCEEDED|1");
        assertThat(db.row(KEYS)).isEqualTo("20|20");
        assertThat(db.number("SELECT COUNT(*) FROM " + table)).isPositive();
    }

    @Test
    void aMissingGrantOnTotalsAndBreachesCostsNoEndEither() throws Exception {
        Db user = userWithAllGrants();
        db.execute("REVOKE ALL ON etl_total_log, etl_breach_log FROM " + user.user());
        try (EtlTrail trail = Loads.builder(user, folder.resolve("home")).open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        step.record("a").amount("price", 2).written();
                        step.expect("trailer", 2, 1);
                    }));
        }
        assertThat(db.row("SELECT status, rows_written, log_complete FROM etl_runs"))
                .isEqualTo("COMPLETED_WITH_ERRORS|1|0");

        db.execute("GRANT ALL ON etl_total_log, etl_breach_log TO " + user.user());
        try (DatabaseLog store = Loads.store(user, folder)) {
            store.resend();
        }
        assertThat(db.row("SELECT amount, actual FROM etl_totals, etl_breaches"))
                .isEqualTo("2|1");
    }

    private Db userWithAllGrants() {
        assumeTrue(product == Product.POSTGRESQL, "The statements are PostgreSQL's.");
        builder().open().close();
        Db user = newUser();
        db.execute("GRANT ALL ON ALL TABLES IN SCHEMA public TO " + user.user());
        return user;
    }

    @Test
    void aLockOnTheRunsRowIsWaitedFor() throws Exception {
        assumeTrue(product == Product.POSTGRESQL, "The timeout is PostgreSQL's.");
        db.execute("ALTER DATABASE " + db.row("SELECT current_database()") + " SET lock_timeout = '50ms'");

        try (Connection other = db.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            assertWaitsFor(db, () -> statement.execute("UPDATE ProcessLogMaster SET success = 0"), other::rollback);
        }
    }

    /** Connections break before and after commits, and each time a new log takes over, as after a kill. */
    @Test
    void eachEntryIsStoredOnceWhereverTheSearchIsInterrupted() throws Exception {
        try (DatabaseLog store = Loads.store(db, folder)) {
            load.deliver(store, load.start());
        }
        assumeTrue(product != Product.SQLITE, "It has no driver to wrap.");
        Triggers.failWhen(db, db.successTable(), "INSERT", "NEW.record_key LIKE '%77'");
        Random random = new Random(13);
        Batch rest = load.rest(400);
        int interruptions = 0;

        for (boolean done = false; !done; ) {
            AtomicInteger commitsLeft = new AtomicInteger(1 + random.nextInt(5));
            boolean commitArrives = random.nextBoolean();
            try (WrappingDriver dying = WrappingDriver.register(real -> dyingAt(commitsLeft, commitArrives, real));
                    DatabaseLog store = Loads.store(dying.before(db), folder)) {
                load.deliver(store, rest);
                done = true;
            } catch (RuntimeException e) {
                assertThat(commitsLeft.get()).as(e.toString()).isNotPositive();
                assertThat(++interruptions).isLessThan(200);
            }
        }

        assertThat(interruptions).isGreaterThan(5);
        assertThat(db.row(KEYS)).isEqualTo("396|396");
        assertThat(db.rows("SELECT record_key FROM etl_refused ORDER BY refused_id"))
                .containsExactly("77", "177", "277", "377");
        assertThat(db.row("SELECT status, log_complete FROM etl_runs")).isEqualTo("SUCCEEDED|0");
    }

    private static Connection dyingAt(AtomicInteger commitsLeft, boolean commitArrives, Connection real) {
        return WrappingDriver.intercept(Connection.class, real, (method, arguments, call) -> {
            if (method.equals("commit") && commitsLeft.decrementAndGet() == 0 && commitArrives) {
                call.proceed();
            }
            if (commitsLeft.get() <= 0) {
                real.close();
            }
            return call.proceed();
        });
    }

    private interface Change {
        void make() throws SQLException;
    }

    private void assertWaitsFor(Db through, Change fault, Change repair) throws SQLException {
        assertWaitsFor(through, fault, repair, key -> Outcome.WRITTEN);
    }

    private void assertWaitsFor(Db through, Change fault, Change repair, IntFunction<Outcome> outcomes)
            throws SQLException {
        try (DatabaseLog store = Loads.store(through, folder)) {
            load.deliver(store, load.start());
        }
        Batch rest = load.rest(300, outcomes);
        fault.make();

        try (DatabaseLog store = Loads.store(through, folder)) {
            for (int attempt = 0; attempt < 3; attempt++) {
                assertThatThrownBy(() -> load.deliver(store, rest)).hasRootCauseInstanceOf(SQLException.class);
            }
            assertThat(db.row("SELECT reached, (SELECT COUNT(*) FROM etl_refused) FROM etl_cursor WHERE reached > 0"))
                    .isEqualTo(rest.from() + "|0");
            repair.make();
            load.deliver(store, rest);
        }

        assertThat(db.row(KEYS)).isEqualTo("300|300");
        assertThat(db.row("SELECT status, log_complete FROM etl_runs")).isEqualTo("SUCCEEDED|1");
    }
}
