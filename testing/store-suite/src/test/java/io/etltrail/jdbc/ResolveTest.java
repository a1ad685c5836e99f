package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Chunk;
import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.FileForm;
import io.etltrail.Phase;
import io.etltrail.Resolution;
import io.etltrail.Retention;
import io.etltrail.Step;
import io.etltrail.Work;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.repair.Resolver;
import io.etltrail.spi.Batch;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RecordsEntry;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteDataSource;

/** What resolves a failure, and what does not. */
class ResolveTest extends OnEachDatabase {
    private final HandClock time = new HandClock();
    private EtlTrail trail;
    private LogReader log;

    private void open(UnaryOperator<EtlTrailBuilder> settings) {
        trail = settings.apply(builder().clock(time.clock())).open();
        log = LogReader.open(trail);
    }

    @AfterEach
    void close() {
        log.close();
        trail.close();
    }

    private void run(String job, Work<Step, Exception> work) throws Exception {
        time.pass(Duration.ofMinutes(1));
        trail.run(job, run -> run.step("load", work));
    }

    private static void reject(Step step, String... keys) {
        Stream.of(keys).forEach(key -> step.record(key).rejected("E1", "no"));
    }

    private List<String> unresolved() {
        return log.failures(FailureFilter.ofJob(null).unresolved()).stream()
                .map(RecordInfo::key)
                .toList();
    }

    private void purgeSuccesses() {
        trail.flush();
        new StoreAdmin(storeSettings()).purge(new Retention(Duration.ofDays(1), null, null), false, false, total -> {});
    }

    private void write(Step step, String table, String key) throws SQLException {
        write(step, table, key, connection -> {});
    }

    /** Writes the key to a real table, so that the log learns the step's target. */
    private void write(Step step, String table, String key, ThrowingConsumer<Connection> besides) throws SQLException {
        SQLiteDataSource target = new SQLiteDataSource();
        target.setUrl("jdbc:sqlite:" + folder.resolve("target.db"));
        try (Connection connection = trail.observe(target).getConnection();
                java.sql.Statement statement = connection.createStatement();
                Chunk chunk = step.chunk()) {
            statement.execute("CREATE TABLE IF NOT EXISTS " + table + " (id text)");
            connection.setAutoCommit(false);
            besides.accept(connection);
            statement.executeUpdate("INSERT INTO " + table + " VALUES ('" + key + "')");
            chunk.record(key).inserted();
            chunk.commit(connection::commit);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherJobResolvesOnlyWithTheSameDeclaredKindAndTable(boolean failuresOnly) throws Exception {
        open(builder -> {
            builder.records(records -> records.failuresOnly(failuresOnly));
            Stream.of("nightly", "fix", "stage")
                    .forEach(job -> builder.records(job, null, records -> records.kind("order")));
            return builder.records("customers", null, records -> records.kind("customer"));
        });
        run("nightly", step -> {
            write(step, "orders", "0");
            reject(step, "fixed", "staged", "other kind", "no kind", "filtered", "rejected");
        });
        run("nightly", step -> reject(step, "wrote no table"));
        run("fix", step -> {
            write(step, "orders", "fixed");
            write(step, "orders", "wrote no table");
            step.record("filtered").filtered();
            reject(step, "rejected");
        });
        run("stage", step -> write(step, "staging", "staged"));
        run("customers", step -> write(step, "orders", "other kind"));
        run("undeclared", step -> write(step, "orders", "no kind"));

        List<String> open = List.of("staged", "other kind", "no kind", "filtered", "rejected", "rejected");
        assertThat(unresolved()).containsExactlyInAnyOrderElementsOf(open);
        run("fix", step -> {});
        purgeSuccesses();
        assertThat(unresolved()).containsExactlyInAnyOrderElementsOf(open);
        assertThat(log.record("fixed").first(9)).extracting(Phrases::resolution).containsExactly("loaded by run 3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatTheOtherJobHasNotChangedResolvesNothing(boolean failuresOnly) throws Exception {
        open(builder -> builder.records(records -> records.kind("order").failuresOnly(failuresOnly)));
        run("nightly", step -> {
            write(step, "orders", "0");
            reject(step, "missed", "read", "fixed");
        });
        run(
                "stage",
                step -> write(step, "staging", "missed", connection -> {
                    try (java.sql.Statement update = connection.createStatement()) {
                        update.executeUpdate("UPDATE orders SET id = id WHERE id = 'missed'");
                    }
                }));
        run(
                "stage",
                step -> write(step, "staging", "read", connection -> {
                    connection.unwrap(
                            org.sqlite.SQLiteConnection.class); // As for a bulk copy, which makes every 0 unknown.
                    try (java.sql.Statement query = connection.createStatement()) {
                        query.executeQuery("SELECT id FROM orders").close();
                    }
                }));
        run("fix", step -> write(step, "orders", "fixed"));

        assertThat(unresolved()).containsExactly("missed", "read");
        assertThat(db.rows("SELECT rows_written FROM etl_tables WHERE job_name = 'stage' AND table_name = 'orders'"))
                .containsExactlyInAnyOrder("0", "null");
    }

    @Test
    void failuresOnlyResolvesWithoutARowAndTellsNoOtherLog() throws Exception {
        List<String> toOtherLog = new CopyOnWriteArrayList<>();
        open(builder -> builder.records(records -> records.failuresOnly(true)).log("other", new LogProvider() {
            @Override
            public String destination() {
                return "other";
            }

            @Override
            public void write(Batch batch) {
                batch.entries().stream()
                        .filter(RecordsEntry.class::isInstance)
                        .flatMap(entry -> ((RecordsEntry) entry).rows().stream())
                        .forEach(row -> toOtherLog.add(row.key() + " " + row.outcome()));
            }
        }));
        run("job", step -> {
            step.record("relapsed").inserted();
            reject(step, "direct", "chunk", "filtered", "relapsed");
        });
        run("job", step -> {
            step.record("direct").updated();
            step.record("filtered").filtered();
            try (Chunk chunk = step.chunk()) {
                chunk.record("chunk").inserted();
                chunk.commit(() -> {});
            }
        });

        assertThat(unresolved()).containsExactly("relapsed");
        assertThat(log.failures(FailureFilter.of(log.run("1"))).stream().map(Phrases::resolution))
                .containsExactly("loaded by run 2", "loaded by run 2", "filtered by run 2", null);
        assertThat(db.rows("SELECT outcome FROM etl_records")).hasSize(4).containsOnly("REJECTED");
        assertThat(toOtherLog).hasSize(4).allMatch(row -> row.endsWith("REJECTED"));
    }

    @Test
    void anUnreadableLineFollowsItsFileAndItsRejectFile() throws Exception {
        open(builder -> builder.records(records -> records.keepFailed(true)));
        FileForm form = FileForm.delimited(StandardCharsets.UTF_8, "id", "\n", ";");
        for (int rows : List.of(5, 5, 1)) {
            run("job", step -> {
                step.record("in.csv:1").input("one", form).phase(Phase.READ).rejected("E1", "no");
                step.read(rows);
            });
        }
        trail.flush();
        // Only a Batch reader names its file. The first two runs read the same one.
        db.execute(
                "UPDATE etl_record_log SET source_ref = detail_id, source_line = 1",
                "UPDATE " + db.successTable() + " SET source_ref = detail_id, source_line = 1",
                "INSERT INTO etl_source_log (detail_id, source_ref, source_name, sha256)"
                        + " VALUES (1, 1, 'a', 'same'), (2, 2, 'b', 'same'), (3, 3, 'c', 'other')");

        assertThat(log.failures(FailureFilter.of(log.run("1")).unresolved()).stream()
                        .map(RecordInfo::masterId))
                .containsExactly(3);
        assertThat(unresolved()).hasSize(1);
    }

    @Test
    void aPersonResolvesWithANoteUntilTheKeyFailsAgain() throws Exception {
        open(builder -> builder);
        run("job", step -> reject(step, "44"));
        run("job", step -> reject(step, "44"));
        List<RecordInfo> seen = log.unresolved("44");
        try (Resolver resolver = Resolver.open(trail)) {
            assertThat(resolver.resolve(seen, "cancelled, see jdbc:x://db?password=hunter2", "ann"))
                    .isEqualTo(1);
            assertThat(resolver.resolve(seen, "once more")).isZero();
        }

        assertThat(unresolved()).isEmpty();
        assertThat(log.failures(FailureFilter.of(log.run("1")).unresolved()).first(9))
                .isEmpty();
        Resolution resolution = log.record("44").first(1).get(0).resolution();
        assertThat(resolution.operator()).isEqualTo("ann");
        assertThat(resolution.note()).startsWith("cancelled").doesNotContain("hunter2");
        assertThat(resolution.at()).isBetween(Instant.now().minusSeconds(60), Instant.now());
        run("job", step -> reject(step, "44"));
        assertThat(unresolved()).containsExactly("44");
    }

    @Test
    void anErasureTakesTheKeyFromNotesAndFromTheFailedKeys() throws Exception {
        open(builder -> builder);
        run("job", step -> reject(step, "ann@example.org", "bob@example.org", "44"));
        try (Resolver resolver = Resolver.open(trail)) {
            resolver.resolve(log.unresolved("bob@example.org"), "He has left.");
            resolver.resolve(log.unresolved("44"), "A duplicate of ann@example.org");
        }
        Stream.of("ann@example.org", "bob@example.org").forEach(key -> trail.erase(Erasure.ofKey(key)));

        assertThat(db.rows("SELECT record_key FROM etl_failed_key")).isEmpty();
        assertThat(db.row("SELECT note FROM etl_resolution"))
                .startsWith("A duplicate of")
                .doesNotContain("ann@");
    }

    /** The job's last success is never purged, so its failure outlives the later one that was resolved. */
    @Test
    void aResolutionOutlivesThePurgeOfTheFailureThatCarriedIt() throws Exception {
        open(builder -> builder);
        run("job", step -> reject(step, "44"));
        run("job", step -> {
            reject(step, "44");
            step.run().fail(new IllegalStateException("down"));
        });
        try (Resolver resolver = Resolver.open(trail)) {
            resolver.resolve(log.unresolved("44"), "cancelled");
        }
        Duration day = Duration.ofDays(1);
        new StoreAdmin(storeSettings()).purge(new Retention(day, day, day), false, false, total -> {});

        assertThat(db.rows("SELECT master_id FROM etl_records")).containsExactly("1");
        assertThat(unresolved()).isEmpty();
        assertThat(db.rows("SELECT note FROM etl_resolution")).containsExactly("cancelled");
    }

    /** Whatever the mode and the purges, the unresolved keys are those whose last outcome failed. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void purgesChangeNoAnswer(boolean failuresOnly) throws Exception {
        open(builder -> builder.records(records -> records.failuresOnly(failuresOnly)));
        Random random = new Random(16);
        Set<String> open = new HashSet<>();
        for (int night = 0; night < 12; night++) {
            run("job", step -> {
                for (int i = 0; i < 40; i++) {
                    String key = "K" + random.nextInt(60);
                    if (random.nextInt(3) == 0) {
                        reject(step, key);
                        open.add(key);
                    } else {
                        step.record(key).inserted();
                        open.remove(key);
                    }
                }
            });
            if (random.nextBoolean()) {
                purgeSuccesses();
            }
            assertThat(unresolved()).as("night " + night).containsExactlyInAnyOrderElementsOf(open);
        }
    }
}
