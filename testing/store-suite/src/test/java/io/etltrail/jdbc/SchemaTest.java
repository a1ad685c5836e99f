package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.EtlTrail;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.jdbc.internal.adf.AdfLayout;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class SchemaTest extends OnEachDatabase {

    @Test
    void severalJobsCanMakeItAtOnce() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        Callable<Long> start = () -> database()
                .call(
                        Database.Access.LOG,
                        session -> session.number("SELECT COUNT(*) FROM ${s}etl_runs")
                                .orElseThrow());

        for (Future<Long> job : threads.invokeAll(List.of(start, start, start, start, start, start))) {
            assertThat(job.get()).isZero();
        }
        threads.shutdown();
        assertThat(db.rows("SELECT schema_version FROM etl_schema")).containsExactly("2");
    }

    @Test
    void theModeValidateMakesNothingAndTheLogWaits() {
        try (EtlTrail trail = builder().schemaMode(SchemaMode.VALIDATE).open()) {
            trail.run("early", run -> {});
            trail.flush();
            assertThat(trail.health().logs().get(0).fault()).contains("etltrail schema --dialect " + product.id());
        }
        assertThatThrownBy(this::runs).hasMessageContaining("There is no log");

        db.execute(new DbaScript(new Sql(Dialect.named(product.id()), null), 0)
                .ddl()
                .toArray(String[]::new));
        builder().schemaMode(SchemaMode.VALIDATE).open().close();

        assertThat(db.rows("SELECT job_name, status FROM etl_runs")).containsExactly("early|SUCCEEDED");
    }

    @Test
    void aNewerSchemaIsRefused() {
        builder().open().close();
        db.execute("UPDATE etl_schema SET schema_version = 99");

        assertThatThrownBy(this::runs).hasMessageContaining("Upgrade EtlTrail");
    }

    @Test
    void theDbasScriptGivesAJobAllThatItNeedsInASchemaOfItsOwn() {
        assumeTrue(product != Product.SQLITE, "SQLite has no users or schemas");
        Db user = newUser();
        String name = user.user();
        String schema = name + "_log";
        Sql sql = new Sql(Dialect.named(product.id()), schema);
        DbaScript script = new DbaScript(sql, 0)
                .add(AdfLayout.TABLE, AdfLayout.of(Map.of()).ddl(sql));
        db.execute(script.ddl().toArray(String[]::new));
        db.execute(script.grants(name).toArray(String[]::new));
        String url = isMysql() ? user.url().replaceFirst("etltrail_test_\\w+", schema) : user.url();

        try (EtlTrail trail = builder()
                .jdbc(url, name, user.password())
                .schema(schema)
                .schemaMode(SchemaMode.VALIDATE)
                .log("adf", "adf", Map.of())
                .open()) {
            trail.run(
                    "job",
                    run -> run.step("step", step -> {
                        step.window(Watermark.of("ids", 0, 0), () -> 5L);
                        step.record("k").written();
                    }));
            assertThat(trail.lastSuccess("job")).isPresent();
        }

        assertThat(db.rows("SELECT record_key FROM " + schema + ".etl_records")).containsExactly("k");
        assertThat(db.rows("SELECT Itemcode FROM " + schema + ".ADF_LogsRecording"))
                .containsExactly("k");
    }

    @Test
    void aSchemaOfItsOwnIsMadeIfItIsMissing() {
        assumeTrue(product != Product.SQLITE, "SQLite has no schemas");
        String schema = "own_" + UUID.randomUUID().toString().substring(0, 8);

        try (EtlTrail trail = builder().schema(schema).open()) {
            trail.run("job", run -> {});
        }

        assertThat(db.rows("SELECT status FROM " + schema + ".etl_runs")).containsExactly("SUCCEEDED");
        assertThatThrownBy(this::runs).hasMessageContaining("There is no log");
    }

    @Test
    void filledClassicTablesAreAdoptedUnaltered() throws Exception {
        Classics.createTables(db);
        db.execute(
                "INSERT INTO ProcessLogMaster (process_master_name, datetime_start, datetime_end, elapsed_ms, rows_inserted, rows_updated,"
                        + " complete, success) VALUES ('nightly', '2019-06-01 10:00:00', '2019-06-01 10:01:00', 60000, 7, 2, 1, 1)",
                "INSERT INTO ProcessLogMaster (process_master_name, complete, success, error_description) VALUES ('nightly', 1, 0, 'broke')",
                "INSERT INTO ProcessLogMaster (process_master_name) VALUES ('nightly')",
                "INSERT INTO ProcessLogDetail (process_log_master_id, process_detail_name, rows_inserted, complete, success) VALUES (1, 'old', 7, 1, 1)");
        List<String> before = structure();

        try (EtlTrail trail = builder().open()) {
            assertThat(trail.lastSuccess("nightly")).isPresent();
            assertThatThrownBy(() -> trail.run(
                            "語😀".repeat(60),
                            run -> run.step("語", step -> {
                                throw new IllegalStateException("😀".repeat(30_000));
                            })))
                    .isInstanceOf(IllegalStateException.class);
        }

        assertThat(structure()).isEqualTo(before);
        assertThat(db.rows("SELECT status, rows_written, log_complete FROM etl_runs ORDER BY master_id"))
                .containsExactly("SUCCEEDED|9|1", "FAILED|null|1", "RUNNING|null|1", "FAILED|null|1");
        assertThat(
                        db.rows(
                                "SELECT s.step_name, s.run_id FROM etl_steps s JOIN etl_runs r ON r.run_id = s.run_id WHERE r.job_name = 'nightly'"))
                .containsExactly("old|00000000-0000-8000-8000-000000000001");
        assertThat(db.row("SELECT job_name FROM etl_runs WHERE master_id = 4")).isEqualTo("語😀".repeat(60));
    }

    /** The columns and indexes of the two classic tables. */
    private List<String> structure() throws Exception {
        List<String> structure = new ArrayList<>();
        try (Connection connection = db.connect()) {
            for (String name : List.of("ProcessLogMaster", "ProcessLogDetail")) {
                String table = product == Product.POSTGRESQL ? name.toLowerCase(Locale.ROOT) : name;
                try (ResultSet columns =
                        connection.getMetaData().getColumns(connection.getCatalog(), null, table, null)) {
                    while (columns.next()) {
                        structure.add(columns.getString("COLUMN_NAME") + " " + columns.getString("TYPE_NAME"));
                    }
                }
                try (ResultSet indexes =
                        connection.getMetaData().getIndexInfo(connection.getCatalog(), null, table, false, true)) {
                    while (indexes.next()) {
                        structure.add("index " + indexes.getString("INDEX_NAME"));
                    }
                }
            }
        }
        assertThat(structure).hasSizeGreaterThanOrEqualTo(23);
        return structure;
    }
}
