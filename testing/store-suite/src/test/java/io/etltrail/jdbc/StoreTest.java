package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.EtlTrail;
import io.etltrail.RecordLog;
import io.etltrail.Status;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.internal.store.Store;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.RecordInfo;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Server;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;

/** What plain SQL finds after a run. */
class StoreTest extends OnEachDatabase {

    @Test
    void keysStayWholeWhateverTheUrlSaysOfUnicode() {
        assumeTrue(product == Product.SQLSERVER, "only its driver has that option");
        db = new Db(product, db.url() + ";sendStringParametersAsUnicode=false", db.user(), db.password());

        try (EtlTrail trail = builder().open()) {
            trail.run("語", run -> run.step("load", step -> step.record("Łódź-語").written()));
            assertThat(trail.lastSuccess("語")).isPresent();
            assertThat(trail.lastSuccess("本")).isEmpty();
        }

        assertThat(db.row("SELECT job_name, record_key FROM etl_records")).isEqualTo("語|Łódź-語");
    }

    @Test
    void theViewsAndTheClassicTablesAgree() {
        try (EtlTrail trail = builder().open()) {
            trail.job("refresh").parameter("day", 3).run(run -> {
                run.step("clients", clients -> {
                    clients.step("load", load -> {
                        load.inserted(5);
                        load.record("C-1").attribute("country", "NZ").updated();
                        load.record("C-2").rejected("E42", "no country");
                    });
                    clients.deleted(2);
                });
                run.event("OnAudit", "checked", 7, "data".getBytes(StandardCharsets.UTF_8));
            });
            assertThat(trail.lastSuccess("refresh"))
                    .contains(runs().get(0).progress().endedAt());
            assertThat(trail.lastSuccess("REFRESH")).isEmpty();
        }

        assertThat(db.rows(
                        "SELECT job_name, status, log_complete, rows_read, rows_written, rows_inserted, rows_updated,"
                                + " rows_deleted, rows_rejected, parameters FROM etl_runs"))
                .containsExactly("refresh|SUCCEEDED|1|null|8|5|1|2|1|{\"day\":\"3\"}");
        assertThat(db.rows("SELECT process_master_name, rows_inserted, rows_updated, rows_deleted, complete, success,"
                        + " error_description FROM ProcessLogMaster"))
                .containsExactly("refresh|5|1|2|1|1|null");
        assertThat(db.rows(
                        "SELECT process_detail_name, rows_inserted, rows_deleted, complete, success FROM ProcessLogDetail"
                                + " ORDER BY process_log_detail_id"))
                .containsExactly("clients|null|2|1|1", "load|5|null|1|1");
        assertThat(db.rows(
                        "SELECT p.step_name, s.step_name FROM etl_steps s JOIN etl_steps p ON p.step_id = s.parent_step_id"
                                + " JOIN etl_runs r ON r.run_id = s.run_id"))
                .containsExactly("clients|load");
        assertThat(db.rows(
                        "SELECT job_name, step_name, record_key, outcome, phase, error_code, error_message, attributes"
                                + " FROM etl_records ORDER BY record_key"))
                .containsExactly(
                        "refresh|load|C-1|UPDATED|null|null|null|{\"country\":\"NZ\"}",
                        "refresh|load|C-2|REJECTED|PROCESS|E42|no country|null");
        assertThat(db.rows(
                        "SELECT event, source_name, message, data_code FROM etl_events WHERE data_bytes IS NOT NULL"))
                .containsExactly("OnAudit|refresh|checked|7");
    }

    @Test
    void keysCompareExactlyAndAnyTextIsStored() {
        List<String> keys = List.of(
                "key",
                "KEY",
                "key ",
                "këy",
                "'; DROP TABLE x; --",
                "${s}",
                "😀",
                "nul\0",
                "nul\uFFFD",
                "lone\uD800",
                "x".repeat(10_000) + "1",
                "x".repeat(10_000) + "2",
                "語".repeat(400),
                "");
        try (EtlTrail trail = builder().open()) {
            assertThatThrownBy(() -> trail.run(
                            "名😀".repeat(200),
                            run -> run.step("s\0", step -> {
                                keys.forEach(key -> step.record(key).rejected("E\0", "m\0\uDC00😀"));
                                throw new IllegalStateException(
                                        "語".repeat(7_000_000), new ArithmeticException("the root"));
                            })))
                    .isInstanceOf(IllegalStateException.class);
        }

        for (int i = 0; i < keys.size(); i++) {
            String key = keys.get(i);
            assertThat(read(log -> log.record(key).page(10, null)).items())
                    .extracting(RecordInfo::position, RecordInfo::error)
                    .containsExactly(Tuple.tuple(i + 1L, "m\uFFFD\uFFFD😀"));
        }
        List<RecordInfo> unresolved =
                read(log -> log.failures(FailureFilter.ofJob(null).unresolved()).first(100));
        assertThat(unresolved).hasSameSizeAs(keys);
        assertThat(runs().get(0).job()).startsWith("名😀").endsWith("...[cut]");
        assertThat(runs().get(0).progress().error())
                .startsWith("ArithmeticException: the root\n")
                .endsWith("語...[cut]");
    }

    @Test
    void theBulkPathStoresTheSameAsTheCarefulOne() {
        Instant start = Instant.parse("2026-10-04T02:30:00Z");
        try (EtlTrail trail =
                builder().clock(Clock.fixed(start, ZoneOffset.UTC)).open()) {
            for (int copies : List.of(1, 150)) {
                trail.run(
                        "job" + copies,
                        run -> run.step("load", step -> {
                            for (int i = 0; i < copies; i++) {
                                RecordLog large = step.record("語😀");
                                IntStream.range(0, i == 0 ? 9 : 0)
                                        .forEach(n -> large.attribute("a" + n, "語".repeat(4_000)));
                                large.rejected("É1", "tab\t, line\n and \\N");
                                step.record(null).deleted();
                            }
                        }));
                trail.flush();
            }
        }

        String query =
                "SELECT outcome, record_key, started_at, ended_at, phase, error_code, error_message, attributes FROM etl_records"
                        + " WHERE record_position <= 2 AND job_name = ";
        assertThat(db.rows(query + "'job150'"))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(db.rows(query + "'job1'"));
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(302);
    }

    @Test
    void theViewsAreInUtcAndTheClassicTablesInTheServersZone() {
        // As a local time, this falls into the hour that the JVM's zone skips.
        Instant start = Instant.parse("2026-10-04T02:30:00.120Z");
        try (EtlTrail trail =
                builder().clock(Clock.fixed(start, ZoneOffset.UTC)).open()) {
            trail.run("job", run -> run.step("step", step -> step.record("k").written()));
        }

        assertThat(runs().get(0).progress().startedAt()).isEqualTo(start);
        assertThat(
                        db.number(
                                "SELECT COUNT(*) FROM etl_records WHERE started_at BETWEEN '2026-10-04 02:30:00' AND '2026-10-04 02:30:01'"))
                .isOne();
        // SQL Server gives only today's offset, and SQLite takes the machine's zone, which this JVM has overridden.
        if (product != Product.SQLSERVER
                && product != Product.SQLITE
                && System.getenv("ETLTRAIL_TEST_" + product + "_URL") == null) {
            String local = LocalDateTime.ofInstant(start, ZoneId.of(Server.ZONE))
                    .toString()
                    .replace('T', ' ');
            assertThat(db.rows(
                            "SELECT process_master_name FROM ProcessLogMaster WHERE datetime_start = '" + local + "'"))
                    .hasSize(1);
        }
        db.execute(
                "INSERT INTO ProcessLogMaster (process_master_name, datetime_start) SELECT 'copy', datetime_start FROM ProcessLogMaster");
        assertThat(runs()).extracting(run -> run.progress().startedAt()).containsExactly(start, start);
    }

    @Test
    void whatIsTooLargeForTheClassicColumnsIsInTheCompanion() throws Exception {
        Source run = source(null);
        State month = new State(Status.SUCCEEDED, run.runStartedAt(), run.runStartedAt(), 3_000_000_000L, null);
        Source step = new Source(run.runId(), run.jobName(), run.runStartedAt(), UUID.randomUUID(), "s".repeat(300));

        deliver(
                runEntry(run, month),
                new StepEntry(step, month, null, Counts.UNKNOWN.plus(Count.INSERTED, 5_000_000_000L)));

        assertThat(db.rows("SELECT elapsed_ms, rows_inserted FROM etl_runs")).containsExactly("3000000000|5000000000");
        assertThat(db.rows("SELECT elapsed_ms, rows_inserted, success FROM ProcessLogMaster"))
                .containsExactly("null|null|1");
        assertThat(db.row("SELECT step_name FROM etl_steps")).hasSize(300);
        assertThat(db.row("SELECT process_detail_name FROM ProcessLogDetail")).hasSize(100);
    }

    @Test
    void aRealEndWinsAndNothingTakesItBack() throws Exception {
        Source run = source(null);
        deliver(runEntry(run, State.running(run.runStartedAt())));
        assertThat(db.rows("SELECT status FROM etl_runs"))
                .as("it has sent no heartbeat")
                .containsExactly("UNRESPONSIVE");

        deliver(runEntry(run, ended(run, Status.ABANDONED)));
        deliver(runEntry(run, ended(run, Status.SUCCEEDED)));
        deliver(runEntry(run, ended(run, Status.ABANDONED)), runEntry(run, State.running(run.runStartedAt())));

        assertThat(db.rows("SELECT status, log_complete FROM etl_runs")).containsExactly("SUCCEEDED|1");
    }

    @Test
    void aWorkersFailureMayArriveBeforeTheStartOrAfterTheEnd() throws Exception {
        Source worker = source(UUID.randomUUID());
        Source run = new Source(worker.runId(), worker.jobName(), worker.runStartedAt(), null, worker.jobName());

        deliver(new StepEntry(worker, State.running(run.runStartedAt()), null, Counts.UNKNOWN));
        assertThat(db.rows("SELECT log_complete FROM etl_runs")).containsExactly("0");
        deliver(runEntry(run, State.running(run.runStartedAt())), runEntry(run, ended(run, Status.SUCCEEDED)));
        deliver(new StepEntry(
                worker, ended(run, Status.COMPLETED_WITH_ERRORS), null, Counts.UNKNOWN.plus(Count.LOST, 3)));

        assertThat(db.rows("SELECT status, log_complete, rows_lost FROM etl_runs"))
                .containsExactly("COMPLETED_WITH_ERRORS|1|3");
        assertThat(db.rows("SELECT success FROM ProcessLogMaster")).containsExactly("0");
    }

    @Test
    void aGapMarksOnlyTheRunsThatWereOpen() throws Exception {
        Source before = source(null);
        Source during = source(null);

        deliver(
                runEntry(before, State.running(before.runStartedAt())),
                runEntry(before, ended(before, Status.SUCCEEDED)),
                runEntry(during, State.running(during.runStartedAt())),
                new GapEntry("damage"),
                runEntry(during, ended(during, Status.SUCCEEDED)));

        assertThat(db.rows("SELECT log_complete FROM etl_runs ORDER BY master_id"))
                .containsExactly("1", "0");
    }

    @Test
    void runsAreStoredTheSameInOneBatchAsEntryByEntry() throws Exception {
        for (int seed = 0; seed < 4; seed++) {
            assertThat(storedRuns(seed, Integer.MAX_VALUE)).as("seed %d", seed).isEqualTo(storedRuns(seed, 1));
        }
    }

    /** Stores a random history of four new runs in batches of this size, and returns their rows. */
    private List<String> storedRuns(int seed, int batchSize) throws Exception {
        Random random = new Random(seed);
        List<Source> steps =
                Stream.generate(() -> source(UUID.randomUUID())).limit(4).toList();
        List<Entry> entries = IntStream.range(0, 24)
                .mapToObj(i -> randomEntry(random, steps.get(i < steps.size() ? i : random.nextInt(steps.size())), i))
                .toList();
        UUID journal = UUID.randomUUID();
        try (Store store = store()) {
            long from = store.resumeAt(journal).orElseThrow();
            for (List<Entry> batch : Sql.inGroups(entries, Math.min(batchSize, entries.size()))) {
                store.write(new Batch(journal, from, ++from, batch));
            }
        }
        return steps.stream()
                .map(step ->
                        db.row("SELECT r.status, r.has_gap, r.computer, r.rows_inserted, m.success, m.rows_inserted,"
                                + " CASE WHEN r.journal_id IS NULL THEN 0 ELSE 1 END FROM etl_run_log r JOIN ProcessLogMaster m"
                                + " ON m.process_log_master_id = r.master_id WHERE r.run_id = '" + step.runId() + "'"))
                .toList();
    }

    private static Entry randomEntry(Random random, Source step, int number) {
        Source run = new Source(step.runId(), step.jobName(), step.runStartedAt(), null, step.jobName());
        Status status = List.of(Status.RUNNING, Status.ABANDONED, Status.FAILED, Status.SUCCEEDED)
                .get(random.nextInt(4));
        State state = status.hasEnded() ? ended(run, status) : State.running(run.runStartedAt());
        if (number == 12) {
            return new GapEntry("damage");
        }
        return random.nextInt(4) == 0
                ? new StepEntry(step, ended(run, Status.SUCCEEDED), null, Counts.UNKNOWN.plus(Count.INSERTED, number))
                : new RunEntry(
                        run, state, null, null, "host" + number, "user", Map.of(), Map.of(), random.nextInt(10) > 0);
    }

    @Test
    void aBatchThatIsOfferedTwiceIsStoredOnce() throws Exception {
        Batch batch = new Batch(
                UUID.randomUUID(),
                0,
                10,
                List.of(new StepEntry(source(UUID.randomUUID()), State.running(Instant.now()), null, Counts.UNKNOWN)));
        try (Store first = store();
                Store second = store()) {
            assertThat(first.resumeAt(batch.journal())).hasValue(0);
            assertThat(second.resumeAt(batch.journal())).hasValue(0);
            first.write(batch);

            assertThatThrownBy(() -> second.write(batch)).hasMessageContaining("Another process");
            assertThat(second.resumeAt(batch.journal())).hasValue(10);
        }
    }

    @Test
    void theLogGoesOnAfterUsersTruncateTheClassicTables() {
        for (String key : List.of("old", "new")) {
            try (EtlTrail trail = builder().open()) {
                trail.run(
                        "job", run -> run.step("step", step -> step.record(key).written()));
            }
            for (String table :
                    key.equals("old") ? List.of("ProcessLogMaster", "ProcessLogDetail") : List.<String>of()) {
                db.execute(
                        switch (product) {
                            case SQLITE ->
                                new String[] {
                                    "DELETE FROM " + table, "DELETE FROM sqlite_sequence WHERE name = '" + table + "'"
                                };
                            case POSTGRESQL -> new String[] {"TRUNCATE " + table + " RESTART IDENTITY"};
                            default -> new String[] {"TRUNCATE TABLE " + table};
                        });
            }
        }

        assertThat(db.rows("SELECT x.record_key, r.status FROM etl_records x JOIN etl_runs r ON r.run_id = x.run_id"))
                .containsExactly("new|SUCCEEDED");
    }

    private Store store() {
        return LogFactory.store(storeSettings());
    }

    /** As a journal of its own. */
    private void deliver(Entry... entries) throws Exception {
        UUID journal = UUID.randomUUID();
        try (Store store = store()) {
            store.write(new Batch(journal, store.resumeAt(journal).orElseThrow(), 1, List.of(entries)));
        }
    }

    private static Source source(UUID step) {
        return new Source(
                UUID.randomUUID(), "job", Instant.parse("2027-01-01T00:00:00Z"), step, step == null ? "job" : "step");
    }

    private static State ended(Source run, Status status) {
        return new State(status, run.runStartedAt(), run.runStartedAt().plusSeconds(1), 1_000L, null);
    }

    private static RunEntry runEntry(Source run, State state) {
        return new RunEntry(run, state, null, null, "host", "user", Map.of(), Map.of(), true);
    }
}
