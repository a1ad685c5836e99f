package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.launch.JobExecutionAlreadyRunningException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** A Batch job is killed, and the next start finds out what became of it. */
class RecoveryTest extends FaultTest {

    private static final String OUTCOMES =
            "SELECT outcome, COUNT(*) FROM etl_records WHERE master_id = 1" + " GROUP BY outcome ORDER BY outcome";

    private Db database;

    @BeforeEach
    void createTables() throws Exception {
        database = Product.POSTGRESQL.newDatabase(folder);
        try (Connection connection = database.connect()) {
            ScriptUtils.executeSqlScript(
                    connection, new ClassPathResource("org/springframework/batch/core/schema-postgresql.sql"));
        }
        database.execute("CREATE TABLE target (id int CHECK (id % 67 <> 0))");
    }

    @Test
    void afterEachKillTheRestartFinishesAndTheLogEqualsTheTarget() throws Exception {
        Random random = new Random(Scale.SEED);
        int kills = 0;
        List<String> settled = new ArrayList<>();
        for (int round = 0; round < Scale.RECOVERIES; round++) {
            if (round > 0) {
                createTables();
            }
            RestartableJob job = job().with("engine", round % 2 == 0 ? "chunk" : "tasklet");
            int crashes = round % 5 == 4 ? 2 : 1;
            for (int crash = 0; crash < crashes; crash++, kills++) {
                try (Child child = job.with("records", Integer.MAX_VALUE).start(folder)) {
                    child.awaitOutput("running");
                    Thread.sleep(random.nextInt(1_200));
                }
            }
            long reached = database.number("SELECT COALESCE(MAX(id), 0) FROM target");

            assertThat(job.with("records", reached + 40).launch()).isEqualTo(BatchStatus.COMPLETED);

            assertTruthful(crashes);
            settled.addAll(database.rows("SELECT message FROM etl_events WHERE message LIKE 'Correction:%'"));
        }
        System.out.println(kills + " kills, " + settled.size() + " of them inside a commit, of which "
                + settled.stream()
                        .filter(message -> message.endsWith("written."))
                        .count() + " had worked");
    }

    @Test
    void twoCrashesInARowAreSettledEachByItsOwnChunkAndTheWindowCarriesOver() throws Exception {
        kill(job().with("pause", "after-commit:20").with("newest", 50));
        // The restart dies in its first chunk, when Batch has saved nothing of it.
        kill(job().with("pause", "before-commit:30").with("newest", 60));

        assertThat(job().with("newest", 70).launch()).isEqualTo(BatchStatus.COMPLETED);

        assertTruthful(2);
        assertThat(database.rows("SELECT rows_written, rows_rolled_back, commits FROM etl_steps ORDER BY master_id"))
                .startsWith("20|0|2", "0|10|0");
        assertThat(database.rows("SELECT window_to FROM etl_watermark_history")).containsExactly("50", "50", "50");
        assertThat(database.rows("SELECT outcome, amount_text FROM etl_totals ORDER BY master_id"))
                .containsExactly("INSERTED|2.10", "ROLLED_BACK|2.55", "INSERTED|10.65");
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = "faults", matches = "long")
    @CsvSource({"SQLITE, false", "SQLITE, true", "MARIADB, false", "MYSQL, true"})
    void everyStoreSettlesBothWays(Product product, boolean failuresOnly) throws Exception {
        Db store = product.newDatabase(folder);
        RestartableJob job = job().loggingTo(store);
        if (failuresOnly) {
            job.with("failures-only", true);
        }
        kill(job.with("pause", "after-commit:20"));
        kill(job.with("pause", "before-commit:30"));

        assertThat(job.with("pause", "none").launch()).isEqualTo(BatchStatus.COMPLETED);

        assertThat(
                        store.rows(
                                "SELECT rows_read, rows_written, rows_rolled_back, rows_in_doubt FROM etl_runs ORDER BY master_id"))
                .containsExactly("20|20|0|0", "10|0|10|0", "30|30|0|0");
        assertThat(store.rows("SELECT outcome, COUNT(*) FROM etl_records GROUP BY outcome ORDER BY outcome"))
                .isEqualTo(failuresOnly ? List.of("ROLLED_BACK|10") : List.of("INSERTED|50", "ROLLED_BACK|10"));
        assertThat(store.number("SELECT SUM(rows_inserted) FROM etl_tables")).isEqualTo(50);
    }

    @Test
    void aStoreThatKeepsFailuresOnlyGetsNoSuccessFromADeadJournalOrItsSettling() throws Exception {
        Db store = Product.SQLITE.newDatabase(folder);
        Path csv = folder.resolve("logs/records.csv");
        RestartableJob job = job().loggingTo(store).with("csv", csv).with("store-failures-only", true);
        kill(job.with("pause", "after-commit:20"));

        assertThat(job.with("pause", "none").launch()).isEqualTo(BatchStatus.COMPLETED);

        assertThat(store.rows("SELECT rows_written, rows_in_doubt, log_complete FROM etl_runs ORDER BY master_id"))
                .containsExactly("20|0|1", "30|0|1");
        assertThat(store.rows("SELECT outcome FROM etl_records")).isEmpty();
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(csv.getParent())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        assertThat(lines).filteredOn(line -> line.contains(",INSERTED,")).hasSize(50);
    }

    @Test
    void aStartInAnotherHomeSettlesWhatReplayHasStoredOnceAndTellsTheOtherLogs() throws Exception {
        Path csv = folder.resolve("logs/records.csv");
        RestartableJob job = job().with("engine", "tasklet").with("csv", csv).with("recover", false);
        kill(job.with("reader", "stateless").with("pause", "after-commit:30"));
        replay(database);
        assertThat(database.rows(OUTCOMES)).containsExactly("INSERTED|20", "IN_DOUBT|10");

        try (Child resolve = etltrail(database, "resolve", "25", "--note", "seen", "--url", database.url())) {
            resolve.awaitSuccess();
        }

        List<Entry> given = new CopyOnWriteArrayList<>();
        atOnce(Stream.of("second", "third")
                .map(home -> job().with("home", folder.resolve(home))
                        .with("csv", csv)
                        .with("recover", false)
                        .loggingAlsoTo(collecting(given)))
                .toList());
        assertRefused(job().with("recover", false));

        assertThat(database.rows(OUTCOMES)).containsExactly("INSERTED|30");
        assertThat(database.rows("SELECT detail_id FROM etl_resolution UNION SELECT detail_id FROM etl_failed_key"))
                .as("what took them for failures")
                .isEmpty();
        assertLogEqualsTarget();
        assertThat(database.rows("SELECT status FROM batch_job_execution")).containsExactly("STARTED");
        assertThat(database.rows("SELECT message FROM etl_events WHERE message LIKE 'Correction:%'"))
                .containsExactly(
                        "Correction: the last chunk did commit. Its records that were in doubt (10) are written.");
        assertThat(given)
                .as("a provider that has not asked for corrected rows")
                .singleElement()
                .isInstanceOf(EventEntry.class);
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(csv.getParent())) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".csv")).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        assertThat(lines)
                .filteredOn(line -> line.contains(",INSERTED,WRITE,SETTLED,"))
                .hasSize(10);

        atOnce(List.of(job().with("home", folder.resolve("second")), job().with("home", folder.resolve("third"))));
        assertThat(database.rows("SELECT status FROM batch_job_execution")).containsExactly("FAILED");
    }

    @Test
    void aCommitThatOutlivesItsProcessIsWaitedFor() throws Exception {
        database.execute(
                "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS"
                        + " 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END'",
                "CREATE CONSTRAINT TRIGGER slow AFTER INSERT ON target DEFERRABLE INITIALLY DEFERRED"
                        + " FOR EACH ROW WHEN (NEW.id = 20) EXECUTE FUNCTION slow()");
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            Future<?> start;
            try (Connection holder = database.connect()) {
                holder.createStatement().execute("SELECT pg_advisory_lock(7)");
                try (Child child = job().start(folder)) {
                    awaitBlocked(1);
                    child.kill();
                }
                start = thread.submit(() -> assertRefused(job().with("recover", false)));
                awaitBlocked(2);
                assertThat(database.rows(OUTCOMES)).containsExactly("INSERTED|10", "IN_DOUBT|10");
            }
            start.get();
        } finally {
            thread.shutdown();
        }
        assertThat(database.rows(OUTCOMES)).containsExactly("INSERTED|20");
        assertLogEqualsTarget();
    }

    @Test
    void anotherNodesJobIsNotTouchedWhileItLivesOrIsOnlySilent() throws Exception {
        String rows =
                "SELECT j.status, j.version, s.status, s.version FROM batch_job_execution j, batch_step_execution s";
        RestartableJob other = job().with("home", folder.resolve("other")).with("pause", "before-commit:20");
        try (Child node = other.start(folder).awaitOutput("paused");
                RestartableJob.Application longRunning = job().open()) {
            List<String> before = database.rows(rows);
            await().ignoreExceptions().until(() -> database.number("SELECT COUNT(*) FROM etl_steps") == 1);
            assertRefused(longRunning);
            assertRefused(job().with("home", folder.resolve("other")));

            abandon("--force");
            await().until(() -> database.number(
                            "SELECT COUNT(*) FROM etl_run_log r JOIN etl_cursor c ON c.heard_at > r.abandoned_at"
                                    + " AND c.journal_id = r.journal_id")
                    == 1);
            assertRefused(longRunning);

            node.kill();
            database.execute(
                    "UPDATE etl_cursor SET alive_until = heard_at", "UPDATE etl_run_log SET abandoned_at = NULL");
            assertRefused(longRunning); // So the released version abandoned a run, without a word of restarts.
            assertThat(database.rows(rows)).isEqualTo(before);

            assertThat(abandon()).contains("This permits a restart");
            assertThat(longRunning.launch()).isEqualTo(BatchStatus.COMPLETED);
        }
    }

    @Test
    void aRemoteWorkerThatHasNotReportedMayBeAlive() throws Exception {
        kill(job().with("partitions", "remote"));

        assertRefused(job().with("partitions", "local"));
        assertThat(database.rows("SELECT status FROM etl_runs")).containsExactly("ABANDONED");

        abandon();
        assertThat(job().with("partitions", "local").launch()).isEqualTo(BatchStatus.COMPLETED);
    }

    @Test
    void aWriterOnAnotherConnectionLeavesItsDoubtAndQueuedLocalPartitionsDieWithTheirManager() throws Exception {
        RestartableJob job = job().with("partitions", "local").with("writer", "apart");
        kill(job.with("pause", "before-commit:20"));

        assertThat(job.with("pause", "none").launch()).isEqualTo(BatchStatus.COMPLETED);

        assertThat(database.rows(OUTCOMES)).containsExactly("INSERTED|10", "IN_DOUBT|10");
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = "faults", matches = "long")
    @CsvSource({
        "chunk, own, write:10, KILL",
        "tasklet, own, before-commit:10, KILL",
        "chunk, own, after-commit:10, TERM",
        "chunk, jdbc, after-commit:70, KILL",
        "chunk, jdbc, before-commit:70, KILL",
        "tasklet, jdbc, after-commit:70, KILL",
        "tasklet, jdbc, before-commit:70, KILL"
    })
    void alsoTheFirstChunkAndAScanAreSettled(String engine, String writer, String pause, String signal)
            throws Exception {
        RestartableJob job = job().with("engine", engine).with("writer", writer).with("records", 90);
        try (Child child = job.with("pause", pause).start(folder).awaitOutput("paused")) {
            child.signal(signal);
            child.awaitExit();
        }

        assertThat(job.with("pause", "none").launch()).isEqualTo(BatchStatus.COMPLETED);

        assertTruthful(1);
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = "faults", matches = "long")
    @CsvSource({"after-commit, INSERTED", "before-commit, ROLLED_BACK"})
    void aRepairsClaimFollowsItsChunk(String place, String claim) throws Exception {
        job().with("records", 70).launch();
        database.execute("ALTER TABLE target DROP CONSTRAINT target_id_check");
        RestartableJob repair = job().with("reader", "repair");
        kill(repair.with("pause", place + ":67"));

        assertThat(repair.with("pause", "none").launch()).isEqualTo(BatchStatus.COMPLETED);

        assertThat(database.rows("SELECT outcome FROM etl_claim ORDER BY attempt"))
                .startsWith(claim)
                .endsWith("INSERTED");
        assertThat(database.rows("SELECT resolution FROM etl_resolution")).containsExactly("REPAIRED");
        assertThat(database.number("SELECT COUNT(*) FROM target WHERE id = 67")).isOne();
        assertLogEqualsTarget();
    }

    @Test
    @EnabledIfSystemProperty(named = "faults", matches = "long")
    void aChildJobIsRecoveredWithItsParent() throws Exception {
        kill(job().with("child", true).with("pause", "after-commit:20"));

        assertThat(job().with("child", true).launch()).isEqualTo(BatchStatus.COMPLETED);

        assertThat(database.rows("SELECT outcome, COUNT(*) FROM etl_records GROUP BY outcome"))
                .containsExactly("INSERTED|50");
        assertThat(database.number("SELECT COUNT(*) FROM target")).isEqualTo(50);
    }

    @Test
    @EnabledIfSystemProperty(named = "faults", matches = "long")
    void aStoreThatDoesNotAnswerDelaysTheStartOnceAndRecoversNothing() throws Exception {
        kill(job().with("pause", "before-commit:20"));

        RestartableJob.Application application;
        try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            long start = System.nanoTime();
            application = job().with(
                            "store", "jdbc:postgresql://127.0.0.1:" + mute.getLocalPort() + "/log?sslmode=disable")
                    .open();
            assertRefused(application);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(12));
        }
        application.close();
    }

    private RestartableJob job() {
        return new RestartableJob(database, home());
    }

    private void kill(RestartableJob job) {
        job.start(folder).awaitOutput("paused").kill();
    }

    private String abandon(String... options) {
        List<String> arguments = new ArrayList<>(List.of("abandon", "1", "--url", database.url()));
        arguments.addAll(List.of(options));
        try (Child command = etltrail(database, arguments.toArray(String[]::new))) {
            return command.awaitSuccess();
        }
    }

    /** Starts the applications together, and closes them without a launch. */
    private static void atOnce(List<RestartableJob> jobs) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<RestartableJob.Application>> starts =
                    jobs.stream().map(job -> threads.submit(job::open)).toList();
            for (Future<RestartableJob.Application> start : starts) {
                start.get().close();
            }
        } finally {
            threads.shutdown();
        }
    }

    private void awaitBlocked(int sessions) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> database.number("SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()"
                                + " AND wait_event IN ('advisory', 'transactionid') AND query NOT LIKE '%etl\\_%'"
                                + " AND query NOT LIKE '%pg\\_advisory%'")
                        == sessions);
    }

    private static LogProvider collecting(List<Entry> entries) {
        return new LogProvider() {
            @Override
            public String destination() {
                return "a list";
            }

            @Override
            public void write(Batch batch) {
                entries.addAll(batch.entries());
            }
        };
    }

    private static void assertRefused(RestartableJob job) {
        assertThatThrownBy(job::launch).isInstanceOf(JobExecutionAlreadyRunningException.class);
    }

    private static void assertRefused(RestartableJob.Application application) {
        assertThatThrownBy(application::launch).isInstanceOf(JobExecutionAlreadyRunningException.class);
    }

    private void assertTruthful(int crashes) {
        assertLogEqualsTarget();
        // After a kill inside the scan for a rejected row, Batch itself may write a row of that chunk again.
        assertThat(database.rows(
                        "SELECT id FROM target WHERE id % 67 BETWEEN 10 AND 57 GROUP BY id HAVING COUNT(*) > 1"))
                .as("loaded twice")
                .isEmpty();
        assertThat(database.number("SELECT COUNT(*) FROM etl_runs r JOIN etl_runs dead ON dead.run_id = r.restart_of"
                        + " AND dead.master_id = r.master_id - 1 AND dead.status = 'ABANDONED'"))
                .isEqualTo(crashes);
        assertThat(database.rows("SELECT status FROM etl_runs ORDER BY master_id"))
                .endsWith("SUCCEEDED");
        for (String table : List.of("batch_job_execution", "batch_step_execution")) {
            assertThat(database.rows("SELECT status FROM " + table + " WHERE end_time IS NULL OR status <> exit_code"))
                    .isEmpty();
        }
    }

    private void assertLogEqualsTarget() {
        assertThat(database.rows("SELECT record_key FROM etl_records WHERE outcome = 'IN_DOUBT'"))
                .isEmpty();
        assertThat(database.rows(
                        "SELECT record_key FROM etl_records WHERE outcome = 'INSERTED' ORDER BY record_key::int"))
                .isEqualTo(database.rows("SELECT id FROM target ORDER BY id"));
        for (String table : List.of("etl_runs", "etl_steps", "etl_tables", "ProcessLogMaster", "ProcessLogDetail")) {
            assertThat(database.number("SELECT COALESCE(SUM(rows_inserted), 0) FROM " + table))
                    .as(table)
                    .isEqualTo(database.number("SELECT COUNT(*) FROM target"));
        }
        assertThat(database.rows(
                        "SELECT outcome, SUM(amount_micros) FROM etl_totals GROUP BY outcome ORDER BY outcome"))
                .isEqualTo(
                        database.rows(
                                "SELECT outcome, SUM(record_key::bigint * 10000) FROM etl_records GROUP BY outcome ORDER BY outcome"));
        String rows = "(SELECT COUNT(*) FROM etl_records r WHERE r.master_id = s.master_id";
        for (String view : List.of("etl_runs", "etl_steps")) {
            assertThat(database.rows("SELECT master_id FROM " + view + " s WHERE rows_in_doubt > 0"
                            + " OR rows_read <> rows_written + rows_filtered + rows_rejected + rows_rolled_back + rows_lost"
                            + " OR rows_read <> " + rows + ") OR rows_read - rows_written <> " + rows
                            + " AND slot < 0)"))
                    .as("counts that differ from their rows, in " + view)
                    .isEmpty();
        }
    }
}
