package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Retention;
import io.etltrail.SchemaMode;
import io.etltrail.Step;
import io.etltrail.jdbc.internal.manage.Purge;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.jdbc.internal.sql.DbaScript;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.query.LogReader;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Successes in many generations. While a night loads, the earlier ones are made to look full, so that it starts another. */
class GenerationsTest extends OnEachDatabase {

    private static final Retention TEN_DAYS = new Retention(Duration.ofDays(10), null, null);
    private static final List<Outcome> SUCCESSES =
            Stream.of(Outcome.values()).filter(outcome -> !outcome.isFailure()).toList();
    private static final String USED = "SELECT DISTINCT generation FROM etl_step_generation ORDER BY 1";

    private boolean hasTables;

    @ParameterizedTest
    @ValueSource(ints = {30, 2_100})
    void everyValueOfASuccessComesBackAsItWasLogged(int count) {
        Random random = new Random(count);
        List<RecordRow> rows = IntStream.rangeClosed(1, count)
                .mapToObj(number -> randomSuccess(random, number))
                .toList();
        Loads load = new Loads();

        try (DatabaseLog store = Loads.store(db, folder)) {
            load.deliver(store, load.start());
            load.deliver(store, load.rest(rows));
        }

        List<RecordRow> stored = session(session -> session.list(
                "SELECT * FROM etl_records ORDER BY record_position",
                row -> new RecordRow(
                        row.number("record_position"),
                        row.optionalText("record_key"),
                        Outcome.valueOf(row.text("outcome")),
                        row.optionalText("phase") == null
                                ? null
                                : new RecordRow.Rejection(
                                        Phase.valueOf(row.text("phase")),
                                        row.text("error_code"),
                                        row.text("error_message")),
                        row.namedValues("attributes"),
                        row.time("started_at").toEpochMilli(),
                        row.time("ended_at").toEpochMilli(),
                        row.optionalText("source") == null
                                ? null
                                : new RecordRow.Origin(row.text("source"), row.number("source_line")),
                        row.text("record_kind").equals("load") ? null : row.text("record_kind"))));
        assertThat(stored).containsExactlyInAnyOrderElementsOf(rows);
    }

    /** One in ten has a number that is too large for the narrow table. */
    private static RecordRow randomSuccess(Random random, int number) {
        long large = 1L << 31;
        long ended = random.nextLong(4_000_000_000_000L);
        return new RecordRow(
                number + (random.nextInt(30) == 0 ? large : 0),
                random.nextInt(10) == 0 ? null : "key " + random.nextInt(100),
                SUCCESSES.get(random.nextInt(SUCCESSES.size())),
                random.nextInt(5) == 0 ? new RecordRow.Rejection(Phase.WRITE, "SAME", "It had not changed.") : null,
                random.nextBoolean() ? Map.of() : Map.of("shop", "" + number),
                ended - random.nextInt(100_000) - (random.nextInt(30) == 0 ? large : 0),
                ended,
                random.nextBoolean()
                        ? null
                        : new RecordRow.Origin("in.csv", number + (random.nextInt(30) == 0 ? large : 0)),
                random.nextInt(5) == 0 ? "order" : null);
    }

    @Test
    void aKeyIsFoundResolvedAndErasedInAnyGeneration() {
        night(builder(), 9, "job", step -> step.record("late").rejected("E1", "Not yet."));
        for (int days = 8; days > 1; days--) {
            String own = "only " + days;
            night(builder(), days, "job", step -> written(step, "daily", own));
        }
        night(builder(), 1, "job", step -> written(step, "late"));

        assertThat(db.rows(USED)).hasSize(8);
        assertThat(db.rows("SELECT master_id FROM etl_records WHERE record_key = 'daily'"))
                .hasSize(7);
        try (LogReader log = reader().open()) {
            assertThat(log.record("daily").first(10)).hasSize(7);
            assertThat(log.keysNear("ONLY", 3)).containsExactly("only 2", "only 3", "only 4");
            assertThat(log.unresolved("late")).isEmpty();
        }
        assertThat(Loads.erase(db, folder, Erasure.ofKey("daily"))).isEqualTo(7);
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(9);
        Retention all = new Retention(Duration.ZERO, null, null);
        assertThat(this.<Purge.Total>session(session -> new Purge(session, all, false, total -> true).run()))
                .isEqualTo(new Purge.Total(0, 7, 0));
    }

    @ParameterizedTest
    @EnumSource(SchemaMode.class)
    void aPurgeKeepsWhatWasResolvedAndFreesGenerationsForLaterNights(SchemaMode mode) {
        Db user = mode == SchemaMode.VALIDATE ? userWithLeastGrants() : db;
        Supplier<EtlTrailBuilder> job =
                () -> Loads.builder(user, folder.resolve("home")).schemaMode(mode);
        night(job.get(), 30, "job", step -> {
            step.record("late").rejected("E1", "Not yet.");
            step.record("never").rejected("E1", "No.");
        });
        for (int days = 25; days > 20; days--) {
            night(job.get(), days, "job", step -> written(step, "late", "daily"));
        }
        night(job.get(), 20, "monthly", step -> written(step, "kept"));
        night(job.get(), 5, "job", step -> written(step, "daily"));
        List<String> before = db.rows(USED);
        assertThat(before).hasSize(7);

        Purge.Total total = new StoreAdmin(
                        new StoreSettings(folder, user.url(), user.user(), user.password(), null, mode))
                .purge(TEN_DAYS, false, false, progress -> {});

        assertThat(total).isEqualTo(new Purge.Total(0, 10, 0));
        assertThat(db.rows("SELECT record_key FROM etl_records"))
                .containsExactlyInAnyOrder("late", "never", "kept", "daily");
        try (LogReader log = reader().open()) {
            assertThat(log.unresolved("late")).isEmpty();
            assertThat(log.unresolved("never")).hasSize(1);
        }
        if (product == Product.POSTGRESQL) {
            assertThat(db.rows("SELECT pg_relation_size(relid) FROM pg_partition_tree('etl_success_log') WHERE isleaf"))
                    .isEqualTo(mode == SchemaMode.CREATE ? List.of("0", "8192") : List.of("8192"));
        }
        for (int days = 4; days > 0; days--) {
            night(job.get(), days, "job", step -> written(step, "daily"));
        }
        assertThat(db.rows(USED)).hasSize(6).isSubsetOf(before);
        assertThat(db.rows("SELECT master_id FROM etl_records WHERE record_key = 'daily'"))
                .hasSize(5);
    }

    @Test
    void aLongQueryKeepsAPartitionFromBeingTruncatedButNotFromBeingPurged() throws SQLException {
        assumeTrue(product == Product.POSTGRESQL, "Only it has partitions.");
        night(builder(), 20, "job", step -> written(step, "old"));
        night(builder(), 1, "job", step -> {});

        try (Connection reader = db.connect();
                Statement query = reader.createStatement()) {
            reader.setAutoCommit(false);
            query.execute("SELECT * FROM etl_records");

            assertThat(this.<Purge.Total>session(session -> new Purge(session, TEN_DAYS, false, total -> true).run()))
                    .isEqualTo(new Purge.Total(0, 1, 0));
        }
        assertThat(db.rows("SELECT * FROM etl_records")).isEmpty();

        night(builder(), 15, "job", step -> {});
        session(session -> new Purge(session, TEN_DAYS, false, total -> true).run());
        assertThat(db.number("SELECT pg_relation_size('etl_success_log_0')")).isZero();
    }

    @Test
    void aPurgeThatWasStoppedLeavesTheRestToTheAgeOfTheNext() {
        for (int days : List.of(30, 29, 28, 27, 20, 5, 4, 3, 2)) {
            night(builder(), days, "job", step -> written(step, "daily"));
        }
        Retention mistake = new Retention(Duration.ofDays(1), null, null);
        session(session -> new Purge(session, mistake, false, total -> false).run());

        session(session -> new Purge(session, TEN_DAYS, false, total -> true).run());

        assertThat(db.rows("SELECT master_id FROM etl_records ORDER BY 1")).containsExactly("6", "7", "8", "9");
        assertThat(db.rows("SELECT master_id FROM etl_runs WHERE records_purged = 0 ORDER BY 1"))
                .containsExactly("6", "7", "8", "9");
    }

    @Test
    void whatASecondConnectionOfSchema1HasLeftIsStoredOnce() {
        Loads load = new Loads();
        try (DatabaseLog store = Loads.store(db, folder)) {
            load.deliver(store, load.start());
            db.execute(
                    "INSERT INTO etl_record_log (detail_id, slot, outcome, record_position, record_key, started_at, ended_at)"
                            + " VALUES (1, 1, 'WRITTEN', 1, '1', '2026-01-01 00:00:00.000', '2026-01-01 00:00:00.000')");

            load.deliver(store, load.rest(3));
        }

        assertThat(db.rows("SELECT record_key FROM etl_records")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void jobsThatTurnToANewGenerationAtOnceLoseNothing() throws Exception {
        builder().open().close();
        ExecutorService threads = Executors.newCachedThreadPool();
        Callable<Boolean> job = () -> {
            try (DatabaseLog store = Loads.store(db, folder)) {
                for (int night = 0; night < 6; night++) {
                    Loads load = new Loads();
                    load.deliver(store, load.start());
                    load.deliver(store, load.rest(3));
                    db.execute("UPDATE etl_step_generation SET successes = 500000 WHERE detail_id = "
                            + db.row("SELECT detail_id FROM etl_step_log WHERE journal_id = '" + load.journal + "'"));
                }
            }
            return true;
        };

        for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(3, job))) {
            done.get();
        }

        threads.shutdown();
        assertThat(db.rows(USED)).hasSizeGreaterThanOrEqualTo(5);
        assertThat(db.number("SELECT COUNT(*) FROM etl_records WHERE record_key = '2'"))
                .isEqualTo(18);
    }

    @Test
    void plainSqlFindsAKeyAndTheFailuresWithoutReadingTheSuccesses() {
        assumeTrue(product != Product.SQLSERVER, "Its plans cannot be read as rows.");
        night(builder(), 1, "job", step -> Loads.chunk(step, 5_000));
        String explain = switch (product) {
            case SQLITE -> "EXPLAIN QUERY PLAN";
            case MYSQL -> "EXPLAIN FORMAT=TRADITIONAL";
            default -> "EXPLAIN";
        };
        String query = explain + " SELECT COUNT(*), MAX(ended_at) FROM etl_records WHERE ";

        assertThat(String.join("\n", db.rows(query + "record_key = '7'")))
                .containsPattern(
                        switch (product) {
                            case SQLITE -> "etl_success_log_by_key \\(generation=\\? AND record_key=\\?";
                            case POSTGRESQL -> "Index Cond: .*generation.*record_key";
                            default -> "\\|ref\\|.*\\|etl_record_log_by_key\\|.*generation,const";
                        });
        if (!isMysql()) {
            assertThat(db.rows(query + "outcome = 'REJECTED' AND master_id = 1"))
                    .noneMatch(line -> line.contains("etl_success_log") && !line.contains("etl_success_log_failures"));
        }
    }

    @Test
    void manyKeysAreFoundByTheIndexInAGenerationThatHasNoStatistics() {
        assumeTrue(product == Product.POSTGRESQL, "Only its planner guesses from the length of the list.");
        night(builder(), 1, "job", step -> Loads.chunk(step, 20_000));
        Object[] keys =
                IntStream.range(0, Sql.MOST_A_QUERY).mapToObj(Integer::toString).toArray();
        String marks = Sql.marks(keys.length);

        List<String> plan = session(session -> session.list(
                "EXPLAIN SELECT x.detail_id FROM ${forEachKey:" + marks + "} ${successes} WHERE ${inGenerations:1}"
                        + " AND ${hasThatKey:" + marks + "}",
                row -> row.text("QUERY PLAN"),
                keys));

        assertThat(plan).anyMatch(line -> line.matches(".*Index Cond: .*record_key.*"));
    }

    private Db userWithLeastGrants() {
        builder().open().close();
        if (product == Product.SQLITE) {
            return db;
        }
        Db user = newUser();
        db.execute(new DbaScript(new Sql(Dialect.named(product.id()), null), 0)
                .grants(user.user())
                .toArray(String[]::new));
        return user;
    }

    private void night(EtlTrailBuilder builder, int daysAgo, String job, Consumer<Step> work) {
        if (hasTables) {
            db.execute("UPDATE etl_step_generation SET successes = successes + 500000");
        }
        try (EtlTrail trail = builder.clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-daysAgo)))
                .open()) {
            trail.run(job, run -> run.step("load", work::accept));
        }
        db.execute("UPDATE etl_step_generation SET successes = successes % 500000");
        hasTables = true;
    }

    private static void written(Step step, String... keys) {
        Stream.of(keys).forEach(key -> step.record(key).written());
    }
}
