package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** From schema 1 to the current one. {@code StoredFormatsTest} does it with stores that the release has filled. */
class UpgradeTest extends OnEachDatabase {

    @Test
    void theStatementsOfSchema1AreStillThoseOfTheRelease() {
        for (Dialect dialect : Dialect.values()) {
            byte[] ddl = String.join("\n", schema1(new Sql(dialect, "etl"))).getBytes(StandardCharsets.UTF_8);

            assertThat(UUID.nameUUIDFromBytes(ddl))
                    .as(dialect.id())
                    .hasToString(
                            switch (dialect) {
                                case SQLITE -> "b3ce1e61-47f1-3f62-9834-67abc5e921a2";
                                case POSTGRESQL -> "4d3b4859-de66-38ea-9186-80a68883fdb0";
                                case MYSQL -> "64804403-7afc-3b70-a4e8-9bb3e0710ec0";
                                case MARIADB -> "c16e19ed-0a55-3b92-9293-36f8b3bbf36f";
                                case SQLSERVER -> "688d85ae-472c-3c9a-b499-9d5e46bcecbf";
                            });
        }
    }

    @Test
    void severalJobsCanUpgradeAtOnce() throws Exception {
        makeSchema1();
        ExecutorService threads = Executors.newCachedThreadPool();
        Callable<Boolean> start = () -> database().call(Database.Access.LOG, session -> true);

        for (Future<Boolean> job : threads.invokeAll(Collections.nCopies(6, start))) {
            assertThat(job.get()).isTrue();
        }
        threads.shutdown();

        assertUpgraded();
    }

    @Test
    void anUpgradeThatWasKilledHalfwayIsFinishedByTheNextJob() throws Exception {
        assumeTrue(product != Product.SQLITE && product != Product.SQLSERVER, "it must see where the job waits");
        makeSchema1();
        String waiting = product == Product.POSTGRESQL
                ? "SELECT 1 FROM pg_stat_activity WHERE query LIKE '%etl\\_step\\_log\\_by\\_end%' AND wait_event_type = 'Lock'"
                : "SELECT 1 FROM information_schema.processlist WHERE info LIKE '%etl\\_step\\_log\\_by\\_end%' AND state LIKE '%lock%'";
        try (Connection blocker = db.connect();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("UPDATE etl_step_log SET last_slot = 0");
            try (Child job = Child.java(folder, Job.class, db.url(), db.user(), db.password())) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> !db.rows(waiting).isEmpty());
                job.kill();
            }
        }
        assertThat(db.row("SELECT schema_version FROM etl_schema")).isEqualTo("1");

        assertUpgraded();
    }

    @Test
    void whereDdlIsNotTransactionalEveryStatementCanBeRepeated() {
        assumeTrue(isMysql(), "elsewhere DDL is transactional");
        makeSchema1();
        db.execute("DELETE FROM etl_schema");
        assertUpgraded();

        db.execute("UPDATE etl_schema SET schema_version = 1");
        builder().open().close();
        assertThat(runs()).hasSize(2);
    }

    @Test
    void untilADbaRunsTheScriptAllSayWhatToDoAndTheLogWaits() {
        makeSchema1();
        String[] advice = {"has version 1", "etltrail schema --apply", "--dialect " + product.id() + " --from 1"};

        try (EtlTrail trail = builder().schemaMode(SchemaMode.VALIDATE).open()) {
            trail.run("early", run -> {});
            trail.flush();
            assertThat(trail.health().logs().get(0).fault()).contains(advice);
            assertThat(trail.diagnose()).anyMatch(finding -> finding.toString().contains("--from 1"));
        }
        assertThatThrownBy(this::runs).hasMessageContainingAll(advice);
        assertThat(db.row("SELECT schema_version FROM etl_schema")).isEqualTo("1");

        db.execute(new DbaScript(sql(), 1).ddl().toArray(String[]::new));
        builder().schemaMode(SchemaMode.VALIDATE).open().close();

        assertThat(db.rows("SELECT status FROM etl_runs WHERE job_name = 'early'"))
                .containsExactly("SUCCEEDED");
        assertUpgraded();
    }

    @Test
    void grantsAndViewsOfUsersStayAndAJobThatMayNotUpgradeSaysSo() {
        assumeTrue(product != Product.SQLITE, "SQLite has no users");
        makeSchema1();
        Db user = newUser();
        db.execute(
                "GRANT SELECT ON etl_runs TO " + user.user(),
                "GRANT SELECT ON etl_schema TO " + user.user(),
                "CREATE VIEW my_runs AS SELECT job_name, log_complete FROM etl_runs");

        try (EtlTrail trail = EtlTrail.builder()
                .home(folder.resolve("other"))
                .jdbc(user.url(), user.user(), user.password())
                .open()) {
            assertThatThrownBy(() -> trail.lastSuccess("old"))
                    .hasMessageContainingAll("The upgrade failed", "--from 1");
        }
        assumeFalse(isBabelfish(), "it cannot alter a view");
        assertUpgraded();

        assertThat(user.rows("SELECT job_name FROM etl_runs")).contains("old");
        assertThat(db.rows("SELECT * FROM my_runs")).contains("old|0");
    }

    @Test
    void mysqlStillFindsARunByItsKey() {
        assumeTrue(isMysql(), "the others always merge a view into its query");
        makeSchema1();
        assertUpgraded();

        assertThat(db.rows((product == Product.MYSQL ? "EXPLAIN FORMAT=TRADITIONAL" : "EXPLAIN")
                        + " SELECT * FROM etl_runs WHERE master_id = 1"))
                .noneMatch(line -> line.contains("DERIVED"));
    }

    @Test
    void theUpgradeDoesNotRewriteTheRecordTable() {
        assumeTrue(product != Product.SQLSERVER, "it must see where the table is stored");
        makeSchema1();
        db.execute("INSERT INTO etl_record_log (detail_id, slot, outcome, record_position, started_at, ended_at)"
                + " VALUES (99, 1, 'WRITTEN', 1, '2026-01-01 00:00:00.000', '2026-01-01 00:00:00.000')");
        String storage = switch (product) {
            case SQLITE -> "SELECT rootpage FROM sqlite_master WHERE name = 'etl_record_log'";
            case POSTGRESQL -> "SELECT pg_relation_filenode('etl_record_log')";
            default ->
                "SELECT space FROM information_schema."
                        + (product == Product.MYSQL ? "innodb_tables" : "innodb_sys_tables")
                        + " WHERE name = CONCAT(DATABASE(), '/etl_record_log')";
        };
        long before = db.number(storage);

        assertUpgraded();

        assertThat(db.number(storage)).isEqualTo(before);
        assertThat(db.row("SELECT source_ref, source_line FROM etl_record_log")).isEqualTo("null|null");
    }

    @Test
    void oldSuccessesStayBesideNewOnesAndMysqlRebuildsItsIndexMeanwhile() {
        makeSchema1();
        addStep(1, 1, "load", false);
        db.execute(
                "UPDATE etl_step_log SET last_slot = 1, step_id = '" + UUID.randomUUID() + "'",
                "INSERT INTO etl_record_log (detail_id, slot, outcome, record_position, record_key, started_at, ended_at)"
                        + " VALUES (101, 1, 'UPDATED', 1, '1', '2026-01-01 00:00:00.000', '2026-01-01 00:00:00.000')");

        try (EtlTrail trail = builder().open()) {
            trail.run("new", run -> run.step("load", step -> Loads.chunk(step, 1)));
        }

        await().atMost(Duration.ofSeconds(30))
                .until(() -> !session(session -> new Schema(session, "").isUpgradeUnfinished()));
        assertThat(db.rows("SELECT outcome FROM etl_records WHERE record_key = '1' ORDER BY ended_at"))
                .containsExactly("UPDATED", "WRITTEN");
        assertThat(Loads.erase(db, folder, Erasure.ofKey("1"))).isEqualTo(2);
        assertThat(db.rows("SELECT * FROM etl_records")).isEmpty();
    }

    @Test
    void thePartitionsOfBatchRunsAreRecognizedOnce() {
        makeSchema1();
        db.execute("UPDATE etl_run_log SET attributes = '{\"batch.job_execution_id\":\"1\"}'");
        addStep(1, 1, "worker:partition3:a", true);
        addStep(2, 1, "load:orders", false);
        addStep(3, 1, "inner", true);
        addStep(4, 99, "java:api", true);

        assertUpgraded();
        addStep(5, 1, "later:step", true);
        new DbaScript(sql(), 1)
                .ddl().stream()
                        .filter(statement -> statement.contains("SET partition_of"))
                        .forEach(db::execute);

        assertThat(db.rows("SELECT partition_of FROM etl_step_log ORDER BY detail_id"))
                .containsExactly("worker", "null", "null", "null", "null");
    }

    private void addStep(int id, int masterId, String name, boolean hasParent) {
        db.execute(
                "INSERT INTO etl_step_log (detail_id, master_id, step_id, journal_id, parent_step_id, step_name, status, started_at)"
                        + " VALUES (%d, %d, '%d', '0', %s, '%s', 'SUCCEEDED', '2026-01-01 00:00:00.000')"
                                .formatted(100 + id, masterId, id, hasParent ? "'0'" : "NULL", name));
    }

    /** With a watermark, and a run as {@code abandon} left it. */
    private void makeSchema1() {
        db.execute(schema1(sql()).toArray(String[]::new));
        db.execute(
                "INSERT INTO ProcessLogMaster (process_master_name, complete, success) VALUES ('old', 1, 0)",
                "INSERT INTO etl_run_log (master_id, run_id, journal_id, job_name, status, started_at, details_after)"
                        + " VALUES (1, '" + UUID.randomUUID() + "', '" + UUID.randomUUID()
                        + "', 'old', 'ABANDONED', '2026-01-01 00:00:00.000', 0)",
                "INSERT INTO etl_watermark (watermark_name, value_kind, mark_value, mark_version, changed_at)"
                        + " VALUES ('ids', 'Long', '7', 1, '2026-01-01 00:00:00.000')");
    }

    private void assertUpgraded() {
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "new",
                    run -> assertThat(run.window(Watermark.of("ids", 0, 0), () -> 9L)
                                    .from())
                            .isEqualTo(7));
        }
        assertThat(db.row("SELECT schema_version FROM etl_schema")).isEqualTo("2");
        assertThat(db.rows("SELECT job_name, status, log_complete FROM etl_runs"))
                .contains("old|ABANDONED|0", "new|SUCCEEDED|1");
    }

    private Sql sql() {
        return new Sql(Dialect.named(product.id()), null);
    }

    static List<String> schema1(Sql sql) {
        List<String> all = new DbaScript(sql, 0).ddl();
        return all.subList(0, all.size() - new DbaScript(sql, 1).ddl().size());
    }

    static final class Job {

        private Job() {}

        public static void main(String[] arguments) {
            EtlTrail.builder()
                    .home(Path.of("killed"))
                    .jdbc(arguments[0], arguments[1], arguments[2])
                    .open()
                    .lastSuccess("any");
        }
    }
}
