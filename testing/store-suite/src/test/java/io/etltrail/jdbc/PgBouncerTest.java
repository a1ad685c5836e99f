package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.Watermark;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.testing.Db;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.PgBouncer;
import io.etltrail.testing.Product;
import io.etltrail.testing.Server;
import io.etltrail.testing.Servers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Behind PgBouncer in transaction mode, where each transaction may get a connection that other clients use too. */
class PgBouncerTest {

    /** All that a client has set or left in its session. The pooler sets the first few for each client, and each transaction resets the last. */
    private static final String SESSION_STATE = "SELECT name FROM pg_settings WHERE source = 'session'"
            + " AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone', 'standard_conforming_strings')"
            + " AND name <> 'transaction_isolation'"
            + " UNION ALL SELECT name FROM pg_prepared_statements"
            + " UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'";

    private static LocalServer server;

    @TempDir
    Path home;

    @BeforeAll
    static void startServer() {
        server = Servers.own(Product.POSTGRESQL);
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    /** With a pool of one, the second connection gets no server while the first has it. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void allWorksWithAPlainUrlAndNothingStaysOnTheServersConnections(int poolSize) throws Exception {
        try (PgBouncer pooler = new PgBouncer(server, poolSize, home)) {
            Db db = pooler.before(server.server().newDatabase());

            try (EtlTrail trail = Loads.withAllLogs(Loads.builder(db, home)).open()) {
                for (long newest = 1; newest <= 8; newest++) {
                    long to = newest;
                    trail.run(
                            "delta", run -> run.step("load", step -> step.window(Watermark.of("ids", 0, 0), () -> to)));
                    trail.flush();
                    assertThat(trail.health().logs()).allMatch(log -> log.fault() == null);
                }
            }
            Loads load = new Loads();
            long start = System.nanoTime();
            try (DatabaseLog store = Loads.store(db, home)) {
                load.deliver(store, load.start());
                load.deliver(store, load.rest(45_000));
            }

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(45));
            assertThat(db.row("SELECT mark_value FROM etl_watermark")).isEqualTo("8");
            assertThat(db.row("SELECT COUNT(*), COUNT(DISTINCT xmin::text) FROM etl_success_log"))
                    .isEqualTo("45000|1");
            assertThat(db.rows("SELECT DISTINCT datetime_start = started_at AT TIME ZONE 'UTC' AT TIME ZONE '"
                            + Server.ZONE
                            + "' FROM ProcessLogMaster JOIN etl_run_log ON master_id = process_log_master_id"))
                    .containsExactly("t");
            assertThat(stateOfEachConnection(db, poolSize)).isEmpty();
        }
    }

    /** The pooler would hide a zone that is set for the session, so this looks at the log's own connection. */
    @Test
    void theTimeZoneIsSetOnlyWithinATransaction() {
        Db db = server.server().newDatabase();
        db.execute("ALTER DATABASE " + db.row("SELECT current_database()")
                + " SET default_transaction_isolation = serializable");
        String query = "SELECT current_setting('TimeZone') || ' ' || current_setting('transaction_isolation') AS state";
        String usual = db.row(query);

        List<String> states = new Database(Loads.settings(db, home))
                .call(
                        Database.Access.LOG,
                        session -> List.of(
                                session.transactionFor(() -> session.first(query, row -> row.text("state"))
                                        .orElseThrow()),
                                session.first(query, row -> row.text("state")).orElseThrow()));

        assertThat(usual).endsWith("serializable").doesNotContain(Server.ZONE);
        assertThat(states).containsExactly(Server.ZONE + " read committed", usual);
    }

    /** Open transactions hold all of the pool's connections at once. */
    private static List<String> stateOfEachConnection(Db db, int connections) throws SQLException {
        if (connections == 0) {
            return new ArrayList<>();
        }
        try (Connection connection = new Db(db.product(), db.url() + "?prepareThreshold=0", db.user(), "").connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            try (var left = statement.executeQuery(SESSION_STATE)) {
                List<String> state = stateOfEachConnection(db, connections - 1);
                while (left.next()) {
                    state.add(left.getString(1));
                }
                return state;
            }
        }
    }
}
