package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Chunk;
import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.EtlTrail;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Retention;
import io.etltrail.Status;
import io.etltrail.internal.scope.OutcomeBuffer;
import io.etltrail.internal.scope.RunScope;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TimedPhase;
import io.etltrail.internal.store.Store;
import io.etltrail.jdbc.internal.manage.JdbcStoreFactory;
import io.etltrail.jdbc.internal.manage.Purge;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableUse;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Origins, exit codes, times, tables and sources in the views. */
class StepDetailsStoreTest extends OnEachDatabase {

    private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");

    private final UUID journal = UUID.randomUUID();
    private final Source step = new Source(UUID.randomUUID(), "job", LONG_AGO, UUID.randomUUID(), "load");
    private long cursor;

    @Test
    void whatAStepNotesReachesTheViewsByTheBulkPathAndRowByRow() throws Exception {
        Path file = Files.writeString(folder.resolve("in.csv"), "abc");
        String address = "s3://bucket/größe 😀";
        try (EtlTrail trail = builder().log("adf", "adf", Map.of()).open();
                RunScope run = (RunScope) trail.job("job").start()) {
            StepScope load = run.startStep("load");
            String source = load.inputs().addFile(file);
            load.inputs().addAddress(address);
            OutcomeBuffer rows = load.outcomes();
            for (int i = 1; i <= 600; i++) {
                RecordRow.Origin origin =
                        i % 3 == 0 ? null : new RecordRow.Origin(i % 3 == 1 ? source : address, i - 1);
                rows.add(row(i, Outcome.WRITTEN, null, origin));
                if (origin != null) {
                    load.inputs().countRow(origin.source());
                }
            }
            load.log(rows);
            trail.flush();
            rows.add(row(601, Outcome.FILTERED, "NO_ROW_CHANGED", new RecordRow.Origin(source, 7)));
            load.log(rows.add(row(602, Outcome.ROLLED_BACK, "40001", null)));
            load.addTime(TimedPhase.READ, 2_000_000);
            load.addTime(TimedPhase.WRITE, 5_000_000);
            load.exit("NOOP", "Nothing was new.");
            load.succeed();
            run.exit("COMPLETED", "");
            run.succeed();
        }

        assertThat(db.rows("SELECT source, COUNT(*), COUNT(source_line), MAX(source_line) FROM etl_records"
                        + " WHERE outcome = 'WRITTEN' GROUP BY source"))
                .containsExactlyInAnyOrder(file + "|200|199|597", address + "|200|200|598", "null|200|0|null");
        assertThat(db.rows("SELECT outcome, phase, error_code, error_message, source, source_line FROM etl_records"
                        + " WHERE record_position > 600 ORDER BY record_position"))
                .containsExactly(
                        "FILTERED|WRITE|NO_ROW_CHANGED|why|" + file + "|7", "ROLLED_BACK|WRITE|40001|why|null|null");
        assertThat(db.rows("SELECT job_name, step_name, source, size_bytes, checksum, rows_read FROM etl_sources"))
                .containsExactlyInAnyOrder(
                        "job|load|" + file + "|3|ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad|200",
                        "job|load|" + address + "|null|null|200");
        assertThat(db.row(
                        "SELECT exit_code, exit_description, read_ms, process_ms, write_ms, commit_ms FROM etl_steps"))
                .isEqualTo("NOOP|Nothing was new.|2|null|5|null");
        assertThat(db.row("SELECT exit_code, exit_description FROM etl_runs")).isEqualTo("COMPLETED|null");
        assertThat(db.rows("SELECT ErrorCode, ErrorDescription FROM ADF_LogsRecording WHERE ErrorCode IS NOT NULL"))
                .containsExactly("ROLLED_BACK|why");
    }

    @Test
    void eachTableAndSourceHasOneRowWithItsNewestValuesInWhateverOrderTheyArrive() throws Exception {
        try (Store store = new JdbcStoreFactory().create(storeSettings())) {
            Entry records =
                    new RecordsEntry(step, List.of(row(1, Outcome.WRITTEN, null, new RecordRow.Origin("a", 1))));
            write(store, records);
            assertThat(db.row("SELECT source FROM etl_records")).isEqualTo("a");

            write(store, using(List.of(table("item", 1), table("Item", 1)), List.of(new InputUse("a", 9L, null, 1))));
            write(store, using(List.of(table("item", 3)), List.of(new InputUse("a", 9L, "ff", 3))));
            write(store, using(List.of(table("item", 2)), List.of(new InputUse("a", 9L, null, 2))));
            write(store, new RecordsEntry(step, List.of(row(2, Outcome.WRITTEN, null, new RecordRow.Origin("a", 2)))));
        }

        assertThat(db.rows("SELECT job_name, step_name, database_name, table_name, rows_inserted, rows_updated,"
                        + " rows_deleted, rows_written, was_read, statements, elapsed_ms FROM etl_tables"))
                .containsExactlyInAnyOrder(
                        "job|load|shop|item|30|null|0|30|1|3|6", "job|load|shop|Item|10|null|0|10|1|1|2");
        assertThat(db.row("SELECT source, size_bytes, checksum, rows_read FROM etl_sources"))
                .isEqualTo("a|9|ff|3");
    }

    @Test
    void tablesAndSourcesStayWhenRecordsArePurgedAndGoWithTheirRun() throws Exception {
        List<InputUse> files = IntStream.range(0, 4_100)
                .mapToObj(i -> new InputUse("/in/" + i, null, null, 0))
                .toList();
        State failed = new State(Status.FAILED, LONG_AGO, LONG_AGO, 0L, "why");
        Source run = new Source(step.runId(), "job", LONG_AGO, null, "job");
        try (Store store = new JdbcStoreFactory().create(storeSettings())) {
            write(store, using(List.of(table("item", 1)), files));
            write(store, new RunEntry(run, failed, null, null, "host", "user", Map.of(), Map.of(), true));
        }
        String left = "SELECT COUNT(*) FROM etl_table_log UNION ALL SELECT COUNT(*) FROM etl_source_log";
        Duration day = Duration.ofDays(1);

        session(session -> new Purge(session, new Retention(day, day, null), false, total -> true).run());
        assertThat(db.rows(left)).containsExactlyInAnyOrder("1", "4100");

        session(session -> new Purge(session, new Retention(day, day, day), false, total -> true).run());
        assertThat(db.rows(left)).containsExactly("0", "0");
    }

    @Test
    void aKilledStepKeepsItsTablesSourcesAndTimesAsOfItsLastChunk() throws Exception {
        try (Child job =
                Child.java(folder, Job.class, db.url(), String.valueOf(db.user()), String.valueOf(db.password()))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(folder.resolve("ready")));
            job.kill();
        }
        builder().open().close();

        assertThat(db.row("SELECT status, read_ms FROM etl_steps")).isEqualTo("ABANDONED|3");
        assertThat(db.row("SELECT table_name, rows_inserted FROM etl_tables")).isEqualTo("item|3");
        assertThat(db.row("SELECT source, rows_read FROM etl_sources")).isEqualTo("s3://bucket/in|3");
    }

    @Test
    void aRefusedExitStatusCostsAStepNothingElse() throws Exception {
        assumeTrue(product == Product.POSTGRESQL, "one kind of constraint is enough");
        State end = new State(Status.FAILED, LONG_AGO, LONG_AGO, 0L, "why", "NOOP", "Nothing was new.");
        StepDetails details = new StepDetails(
                PhaseTimes.UNKNOWN, List.of(table("item", 1)), List.of(new InputUse("a", 9L, null, 1)), false);
        try (Store store = new JdbcStoreFactory().create(storeSettings())) {
            store.resumeAt(journal);
            db.execute("ALTER TABLE etl_step_log ADD CHECK (exit_code IS NULL)");

            write(store, new StepEntry(step, end, null, Counts.UNKNOWN.plus(Count.READ, 7), details, null));
        }

        assertThat(db.row("SELECT status, exit_code, error_message, rows_read FROM etl_steps"))
                .isEqualTo("FAILED|null|why|7");
        assertThat(db.rows("SELECT table_name FROM etl_tables UNION ALL SELECT source FROM etl_sources"))
                .containsExactlyInAnyOrder("item", "a");
    }

    @Test
    void withTheGrantsOfSchema1OnlyTablesAndSourcesWaitForTheReplay() throws Exception {
        assumeTrue(product != Product.SQLITE, "SQLite has no users");
        builder().open().close();
        Db user = newUser();
        Sql sql = new Sql(Dialect.named(product.id()), null);
        List<String> newGrants = new DbaScript(sql, 1).grants(user.user());
        new DbaScript(sql, 0)
                .grants(user.user()).stream()
                        .filter(grant -> !newGrants.contains(grant))
                        .forEach(db::execute);

        try (EtlTrail trail = Loads.builder(user, folder.resolve("job")).open();
                RunScope run = (RunScope) trail.job("job").start()) {
            StepScope load = run.startStep("load");
            String source = load.inputs().addAddress("s3://bucket/in");
            Loads.createTable(trail, "item");
            OutcomeBuffer rows = load.outcomes();
            for (int i = 1; i <= 300; i++) {
                rows.add(row(i, Outcome.WRITTEN, null, new RecordRow.Origin(source, i)));
            }
            load.log(rows);
            load.exit("COMPLETED", "");
            load.succeed();
            run.succeed();
        }

        String run = "SELECT status, rows_written, log_complete FROM etl_runs";
        String records = "SELECT source, COUNT(*), MAX(source_line) FROM etl_records GROUP BY source";
        assertThat(db.row(run)).isEqualTo("SUCCEEDED|300|0");
        assertThat(db.row("SELECT status, exit_code FROM etl_steps")).isEqualTo("SUCCEEDED|COMPLETED");
        assertThat(db.row(records)).isEqualTo("null|300|300");

        newGrants.forEach(db::execute);
        try (DatabaseLog store = Loads.store(user, folder)) {
            store.resend();
        }

        assertThat(db.row(run)).isEqualTo("SUCCEEDED|300|1");
        assertThat(db.row(records)).isEqualTo("s3://bucket/in|300|300");
        assertThat(db.row("SELECT table_name FROM etl_tables")).isEqualTo("item");
    }

    /** Commits three chunks, and waits in the fourth. */
    static final class Job {

        private Job() {}

        public static void main(String[] arguments) throws Exception {
            EtlTrail trail = EtlTrail.builder()
                    .home(Path.of("home"))
                    .jdbc(arguments[0], arguments[1], arguments[2])
                    .open();
            StepScope step = ((RunScope) trail.job("job").start()).startStep("load");
            String source = step.inputs().addAddress("s3://bucket/in");
            try (Connection target = trail.observe(new DriverManagerDataSource("jdbc:sqlite:target.db"))
                            .getConnection();
                    Statement statement = target.createStatement();
                    Chunk chunk = step.chunk()) {
                statement.execute("CREATE TABLE item (n int)");
                target.setAutoCommit(false);
                for (int number = 1; ; number++) {
                    step.inputs().countRow(source);
                    step.addTime(TimedPhase.READ, 1_000_000);
                    statement.executeUpdate("INSERT INTO item VALUES (1)");
                    if (number == 4) {
                        Files.createFile(Path.of("ready"));
                        Thread.sleep(Duration.ofMinutes(2).toMillis());
                        return;
                    }
                    chunk.commit(target::commit);
                }
            }
        }
    }

    private void write(Store store, Entry entry) throws Exception {
        store.resumeAt(journal);
        store.write(new Batch(journal, cursor, ++cursor, List.of(entry)));
    }

    private StepEntry using(List<TableUse> tables, List<InputUse> inputs) {
        StepDetails details = new StepDetails(PhaseTimes.UNKNOWN, tables, inputs, false);
        return new StepEntry(step, State.running(LONG_AGO), null, Counts.UNKNOWN, details, null);
    }

    private static TableUse table(String name, long statements) {
        return new TableUse("shop", name, 10 * statements, null, 0L, 10 * statements, true, statements, 2 * statements);
    }

    private static RecordRow row(int position, Outcome outcome, String code, RecordRow.Origin origin) {
        RecordRow.Rejection why = code == null ? null : new RecordRow.Rejection(Phase.WRITE, code, "why");
        return new RecordRow(position, "k" + position, outcome, why, Map.of(), 1_000, 2_000, origin);
    }
}
