package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.etltrail.Chunk;
import io.etltrail.Erasure;
import io.etltrail.ErasureReport;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.repair.Attempts;
import io.etltrail.repair.Repair;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Remains;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.transform.DefaultFieldSet;
import org.springframework.core.io.FileSystemResource;
import org.springframework.dao.DataIntegrityViolationException;

/** The kinds that real jobs give their records, and what is left of a record after its erasure. */
class KindsAndErasureTest {
    @TempDir
    Path folder;

    record Customer(String id, String mail) {}

    record Order(String id) {}

    record Client(String id) {}

    record Header(String id) {}

    @ParameterizedTest
    @CsvSource({"SQLITE, false", "SQLITE, true", "POSTGRESQL, false", "POSTGRESQL, true"})
    void aFailureIsResolvedByItsOwnKindOrARenamedOne(Product product, boolean failuresOnly) throws Exception {
        Db store = product.newDatabase(folder);
        try (Bench bench = new Bench(
                        folder,
                        builder -> builder.jdbc(store.url(), store.user(), store.password())
                                .records(records -> records.key("id").failuresOnly(failuresOnly)));
                LogReader log = LogReader.open(bench.trail)) {
            bench.store = store;
            Header header = new Header("0");
            List<Object> bad = List.of(new Customer("44", ""), new Customer("45", ""), new Customer("46", ""));
            load(bench, "1", bad, header, bad.get(0), bad.get(1), bad.get(2), new Order("44"));
            assertThat(unresolved(log)).containsExactly("Customer 44", "Customer 45", "Customer 46");

            load(bench, "2", List.of(new Order("46")), new Order("45"), new Order("46"));
            assertThat(unresolved(log)).containsExactly("Customer 44", "Customer 45", "Customer 46", "Order 46");

            load(bench, "3", List.of(), new Order("1"), new Customer("46", ""));
            assertThat(unresolved(log)).containsExactly("Customer 44", "Customer 45", "Order 46");

            load(bench, "4", List.of(), header, new Client("44"), new Order("46"));
            assertThat(unresolved(log)).containsExactly("Customer 45");
        }
    }

    @OnEachEngine
    void aRepairJudgesAnUnreadableLineByTheClassThatItHasParsed(Engine engine) throws Exception {
        Path file = Files.writeString(folder.resolve("in.csv"), "O1\nc44\nc45\nO44\nC45\n");
        try (Bench bench = new Bench(
                folder, builder -> builder.records(records -> records.key("id").keepFailed(true)))) {
            var reader = new FlatFileItemReaderBuilder<Object>()
                    .name("in")
                    .resource(new FileSystemResource(file))
                    .lineMapper((line, number) -> parse(line))
                    .build();
            StepPlan<Object, Object> plan = bench.plan(reader, chunk -> {});
            plan.faultTolerant = true;
            bench.run(bench.job(plan.on(engine)));

            Repair<Object> repair = Repair.of(
                            bench.trail, FailureFilter.ofJob("job").withStep("load"), Object.class)
                    .withLines((line, number) -> parse(line.toUpperCase(Locale.ROOT)));
            List<Object> due = new ArrayList<>();
            bench.trail.run(
                    "repair",
                    run -> run.step("again", step -> {
                        try (Attempts<Object> attempts = repair.start(step);
                                Chunk chunk = step.chunk()) {
                            for (var attempt = attempts.next(); attempt != null; attempt = attempts.next()) {
                                due.add(attempt.item());
                                attempt.record(chunk).written();
                            }
                            chunk.commit(() -> {});
                        }
                    }));

            assertThat(due).containsExactly(new Customer("44", ""));
        }
    }

    private static Object parse(String line) {
        return switch (line.charAt(0)) {
            case 'C' -> new Customer(line.substring(1), "");
            case 'O' -> new Order(line.substring(1));
            default -> throw new IllegalArgumentException("unknown type");
        };
    }

    private static void load(Bench bench, String night, List<Object> bad, Object... file) throws Exception {
        Iterator<Object> items = List.of(file).iterator();
        StepPlan<Object, Object> plan = bench.plan(() -> items.hasNext() ? items.next() : null, chunk -> {
            if (chunk.getItems().stream().anyMatch(bad::contains)) {
                throw new DataIntegrityViolationException("bad");
            }
        });
        plan.faultTolerant = true;
        bench.run(bench.job(plan.on(Engine.TASKLET)), night);
    }

    private static List<String> unresolved(LogReader log) {
        return log.failures(FailureFilter.ofJob(null).unresolved()).stream()
                .map(failure -> failure.kind() + " " + failure.key())
                .sorted()
                .toList();
    }

    @OnEachEngine
    void aRecordsKindIsItsClassItsStepsNameOrWhatIsDeclared(Engine engine) throws Exception {
        try (Bench bench = new Bench(
                folder,
                builder -> builder.records(records -> records.key("id"))
                        .records("declared", null, records -> records.kind("client")))) {
            for (String job : List.of("job", "declared")) {
                Iterator<Object> items = List.of(new Customer("44", ""), new Order("44"), Map.of("id", "44"))
                        .iterator();
                bench.run(bench.job(job)
                        .start(bench.<Object, Object>plan(() -> items.hasNext() ? items.next() : null, chunk -> {})
                                .on(engine))
                        .build());
            }

            assertThat(bench.log("SELECT REPLACE(record_kind, step_name, 'the step') FROM etl_records"
                            + " ORDER BY master_id, record_position"))
                    .containsExactly("Customer", "Order", "the step", "client", "client", "client");
            assertThat(
                            bench.log(
                                    "SELECT COUNT(record_kind) FROM (SELECT record_kind FROM etl_record_log UNION ALL SELECT record_kind FROM etl_success_log) x"))
                    .containsExactly("2");
            assertThat(bench.log("SELECT record_kind, kind_declared FROM etl_step_log ORDER BY detail_id"))
                    .containsExactly("Customer|0", "client|1");
        }
    }

    @OnEachEngine
    void aLineThatAnEarlierRunCouldNotReadGoesWithItsRecord(Engine engine) throws Exception {
        Path file = Files.writeString(folder.resolve("in.csv"), "43\n44\n");
        try (Bench bench = new Bench(folder)) {
            for (String unreadable : List.of("44", "none")) {
                var reader = new FlatFileItemReaderBuilder<Order>()
                        .name("in")
                        .resource(new FileSystemResource(file))
                        .lineMapper((line, number) -> new Order(line.equals(unreadable) ? line.substring(9) : line))
                        .build();
                bench.run(
                        bench.job(bench.<Order, Order>plan(reader, chunk -> {}).on(engine)), unreadable);
            }
            await().until(() ->
                    bench.log("SELECT COUNT(checksum) FROM etl_sources").equals(List.of("2")));

            bench.trail.erase(Erasure.ofKey("44"));

            assertThat(bench.log("SELECT record_key FROM etl_records")).containsExactly("43", "43");
        }
    }

    @OnEachEngine
    void aFieldSetSaysNothingOfItsKind(Engine engine) throws Exception {
        try (Bench bench = new Bench(folder, builder -> builder.records(records -> records.key("fieldCount")))) {
            Iterator<Object> items =
                    List.<Object>of(new DefaultFieldSet(new String[] {"44"})).iterator();
            bench.run(bench.job(bench.<Object, Object>plan(() -> items.hasNext() ? items.next() : null, chunk -> {})
                    .on(engine)));

            assertThat(bench.log("SELECT record_kind FROM etl_records")).containsExactly("load");
        }
    }

    @OnEachEngine
    void anUnreadableLineIsErasedInOneDaysFileAlone(Engine engine) throws Exception {
        try (Bench bench = new Bench(folder, builder -> builder.records(records -> records.keepFailed(true)))) {
            for (String line : List.of("CUST0044Ann", "CUST0055Bob")) {
                var reader = new FlatFileItemReaderBuilder<Order>()
                        .name("in")
                        .resource(new FileSystemResource(Files.writeString(folder.resolve("in.txt"), line + "\n")))
                        .lineMapper((text, number) -> new Order(text.substring(99)))
                        .build();
                bench.run(
                        bench.job(bench.<Order, Order>plan(reader, chunk -> {}).on(engine)), line.substring(8));
            }
            List<String> runs = bench.log("SELECT run_id FROM etl_runs ORDER BY master_id");
            Erasure line = Erasure.ofKey("in.txt:1");

            assertThat(bench.trail.erase(Erasure.ofKey("CUST0044")).notReached())
                    .anyMatch(place -> place.endsWith(": in.txt:1 --run 1."));
            assertThatThrownBy(() -> bench.trail.erase(line)).hasMessageContaining("2 different files");
            assertThat(bench.trail.erase(line.lineOfRun(runs.get(0))).records()).isOne();

            assertThat(Remains.of("CUST0044", bench.store, folder.resolve("home")))
                    .isEmpty();
            assertThat(Remains.of("CUST0055", bench.store, folder.resolve("home")))
                    .contains("etl_kept_input.content");
            assertThat(bench.log("SELECT run_id FROM etl_records")).containsExactly(runs.get(1));
        }
    }

    @OnEachEngine
    void nothingOfAnErasedRecordIsLeftInTheHome(Engine engine) throws Exception {
        loadAndErase(engine, Db.embedded(folder.resolve("home")));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void norInTheTablesOfAServer(Product product) throws Exception {
        loadAndErase(Engine.TASKLET, product.newDatabase(folder));
    }

    private void loadAndErase(Engine engine, Db store) throws Exception {
        Path file = Files.writeString(
                folder.resolve("in.csv"),
                "unreadable ann@example.com\n43,bob@example.com\n44,ann@example.com\n440,eve@example.com\n");
        try (Bench bench = new Bench(
                folder,
                builder -> builder.jdbc(store.url(), store.user(), store.password())
                        .records(records -> records.key("id").attributes("mail").keepFailed(true)))) {
            bench.store = store;
            for (boolean skips : List.of(true, false)) {
                var reader = new FlatFileItemReaderBuilder<Customer>()
                        .name("in")
                        .resource(new FileSystemResource(file))
                        .linesToSkip(skips ? 0 : 1)
                        .lineMapper((line, number) -> new Customer(line.split(",", 2)[0], line.split(",", 2)[1]))
                        .build();
                StepPlan<Customer, Customer> plan = bench.plan(reader, chunk -> {
                    for (Customer customer : chunk) {
                        if (customer.id().startsWith("44")) {
                            throw new DataIntegrityViolationException(
                                    "cannot mail " + customer.id() + " at " + customer.mail());
                        }
                    }
                });
                plan.faultTolerant = skips;
                bench.run(bench.job("job" + skips).start(plan.on(engine)).build());
            }
            assertThat(bench.log("SELECT DISTINCT record_kind FROM etl_records"))
                    .containsExactly("Customer");
            List<String> counts = bench.runs();
            assertThat(Remains.of("ann@", bench.store, folder.resolve("home")))
                    .contains("00000000.seg", "etl_kept_input.content", "etl_run_log.error_message");

            ErasureReport report = bench.trail.erase(Erasure.ofAttribute("mail", "ann@example.com"));

            assertThat(report.records()).isEqualTo(2);
            assertThat(Remains.of("ann@", bench.store, folder.resolve("home"))).isEmpty();
            assertThat(bench.runs()).isEqualTo(counts);
            assertThat(bench.log("SELECT message FROM etl_events WHERE event = 'OnWarning' AND data_code = 1"))
                    .hasSize(2)
                    .anyMatch(message -> message.endsWith("cannot mail 440 at eve@example.com"));
        }
    }
}
