package io.etltrail.providers.internal.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import io.etltrail.Counts;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailException;
import io.etltrail.SchemaMode;
import io.etltrail.Status;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.internal.setup.HomeAdmin;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.StoreSettings;
import io.etltrail.spi.TableLocation;
import io.etltrail.test.LogProviderContract;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenLineageTest {
    private static final Instant NOW = Instant.parse("2030-01-01T02:00:00Z");

    @TempDir
    Path home;

    @AutoClose
    final Collector server = new Collector();

    private final UUID journal = UUID.randomUUID();

    @Nested
    class Contract extends LogProviderContract {
        @Override
        protected LogProvider newProvider() {
            return ofType("openlineage", Map.of("url", server.url()), home);
        }

        @Override
        protected String stored() {
            return server.events.toString();
        }

        @Override
        protected boolean keepsEvents() {
            return false;
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, postgres, .public.", "MARIADB, mysql, .", "SQLITE,,"})
    void chainedJobsMeetInOneDataset(Product product, String scheme, String between) throws Exception {
        Db db = product.newDatabase(home);
        try (EtlTrail trail = ChainedJobs.open(home, server.url())) {
            ChainedJobs.run(trail, db, home.resolve("orders.csv"));
        }
        URI url = scheme == null ? null : URI.create(db.url().substring("jdbc:".length()));
        String tables = url == null
                ? db.url().replaceAll("^jdbc:|\\?.*", "") + " "
                : scheme + "://" + url.getAuthority() + " " + url.getPath().substring(1) + between;
        assertThat(String.join(", ", server.titles()))
                .isEqualTo("START import, START import.load, COMPLETE import.load, COMPLETE import,"
                        + " START report, START report.sum, COMPLETE report.sum, COMPLETE report");
        JsonNode load = server.event("COMPLETE import.load");
        assertThat(datasets(load))
                .containsExactly("in file " + home.resolve("orders.csv") + " 3", "out " + tables + "orders 3");
        assertThat(datasets(server.event("COMPLETE report.sum")))
                .containsExactly("in " + tables + "orders", "out " + tables + "totals 1");
        assertThat(load.at("/run/facets/etlTrail_outcome/rows_inserted").asLong())
                .isEqualTo(3);
        assertThat(load.at("/run/facets/parent/run/runId"))
                .isEqualTo(server.event("START import").at("/run/runId"));
        assertThat(load.at("/job/namespace").asText()).isEqualTo("shop");
    }

    @Test
    void aTableIsNamedAfterItsOwnSchemaAndServer() throws Exception {
        Db db = Product.POSTGRESQL.newDatabase(home);
        db.execute("CREATE SCHEMA staging", "CREATE TABLE orders (id INT)");
        Db alias = new Db(db.product(), db.url().replace("127.0.0.1", "localhost"), db.user(), db.password());
        try (EtlTrail trail = ChainedJobs.open(home, server.url())) {
            trail.run(
                    "copy",
                    run -> run.step("all", step -> {
                        ChainedJobs.execute(
                                trail,
                                db,
                                "SET search_path = staging, public",
                                "CREATE TABLE copy AS SELECT * FROM orders");
                        ChainedJobs.execute(trail, alias, "INSERT INTO public.orders VALUES (1)");
                    }));
        }
        assertThat(datasets(server.event("COMPLETE copy.all")))
                .map(dataset -> dataset.replaceFirst(":\\d+ \\w+", " DB"))
                .containsExactlyInAnyOrder(
                        "in postgres://127.0.0.1 DB.public.orders",
                        "out postgres://127.0.0.1 DB.staging.copy 0",
                        "out postgres://localhost DB.public.orders 1");
    }

    @Test
    void failuresCarryTheirErrorsAndBreaches() throws Exception {
        runFailingJob();
        assertThat(server.event("FAIL nightly.read")
                        .at("/run/facets/errorMessage/message")
                        .asText())
                .contains("no file")
                .doesNotContain(ChainedJobs.KEY);
        assertThat(server.event("FAIL nightly.check")
                        .at("/run/facets/test/tests/0/actual")
                        .asText())
                .isEqualTo("2");
        assertThat(server.titles()).endsWith("FAIL nightly");
    }

    @Test
    void everyEventAndFacetFitsItsPublishedSchema() throws Exception {
        String spec = System.getenv("ETLTRAIL_TEST_OPENLINEAGE_SPEC");
        if (spec == null) {
            throw Servers.skip(
                    "openlineage-spec", "ETLTRAIL_TEST_OPENLINEAGE_SPEC does not name OpenLineage's folder spec");
        }
        Map<String, String> published = new HashMap<>();
        try (Stream<Path> facets = Files.list(Path.of(spec, "facets"))) {
            for (Path file : Stream.concat(facets, Stream.of(Path.of(spec, "OpenLineage.json")))
                    .toList()) {
                String text = Files.readString(file);
                published.put(text.replaceFirst("(?s).*?\"\\$id\": \"([^\"]+)\".*", "$1"), text);
            }
        }
        SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_2020_12,
                builder -> builder.schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build())
                        .schemas(id -> {
                            assertThat(published.keySet()).contains(id); // Nothing is fetched.
                            return published.get(id);
                        }));
        try (EtlTrail trail = ChainedJobs.open(home, server.url())) {
            ChainedJobs.run(trail, Db.sqlite(home.resolve("shop.db")), home.resolve("orders.csv"));
        }
        runFailingJob();
        Source step = newStep("late");
        deliver(entry(step, Status.ABANDONED, "/a"), entry(step, Status.SUCCEEDED));

        List<String> checked = new ArrayList<>();
        for (JsonNode event : server.events) {
            List<JsonNode> parts = new ArrayList<>(event.findParents("_schemaURL"));
            parts.add(event);
            for (JsonNode part : parts) {
                String url = part.path(part.has("schemaURL") ? "schemaURL" : "_schemaURL")
                        .asText();
                assertThat(schemas.getSchema(SchemaLocation.of(url)).validate(part))
                        .as("%s", part)
                        .isEmpty();
                assertThat(schemas.getSchema(SchemaLocation.of(url)).validate(event.path("job")))
                        .isNotEmpty();
                checked.add(url);
            }
        }
        assertThat(checked.stream().distinct()).hasSize(8);
    }

    @Test
    void aReplayEndsAKilledStepWithItsFileAndAsksForTheKey() throws Exception {
        server.requiredKey = ChainedJobs.KEY;
        try (Child job = Child.java(home, ChainedJobs.class, home, server.url())) {
            job.awaitOutput("hanging");
        }
        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .doesNotContain(ChainedJobs.KEY));
        }
        assertThat(new HomeAdmin(store()).replay(false))
                .filteredOn(result -> result.ending() == Replay.Ending.FAILED)
                .singleElement()
                .satisfies(result -> assertThat(result.problem()).contains("401", "ETL_LOG_LINEAGE_API_KEY"));

        List<String> command = new ArrayList<>(List.of("env", "ETL_LOG_LINEAGE_API_KEY=" + ChainedJobs.KEY));
        command.addAll(Child.javaCommand(home, List.of(), Replayer.class, home));
        try (Child replay = new Child(home, command)) {
            replay.awaitSuccess();
        }
        assertThat(server.titles())
                .containsExactly("START import", "START import.load", "ABORT import.load", "ABORT import");
        assertThat(datasets(server.event("ABORT import.load")))
                .containsExactly("in file " + home.resolve("orders.csv"));
    }

    static final class Replayer {
        private Replayer() {}

        public static void main(String[] arguments) throws IOException {
            new HomeAdmin(storeIn(Path.of(arguments[0]))).replay(false);
        }
    }

    @Test
    void eachEventIsSentOnceWhateverFailsInBetween() throws Exception {
        Random random = new Random(1);
        List<Entry> entries = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            Source step = newStep("s" + i);
            entries.addAll(List.of(entry(step, Status.RUNNING), entry(step, Status.RUNNING, "/" + i)));
            expected.add("START job.s" + i);
            if (random.nextBoolean()) {
                entries.addAll(List.of(entry(step, Status.ABANDONED), entry(step, Status.RUNNING)));
                expected.add("ABORT job.s" + i);
            }
            expected.add("COMPLETE job.s" + i);
            entries.addAll(List.of(entry(step, Status.SUCCEEDED), entry(step, Status.SUCCEEDED)));
        }
        server.answer = event -> random.nextInt(3) == 0 ? 503 : 201;
        for (int from = 0;
                from < entries.size();
                from = (int) newLog().resumeAt(journal).orElseThrow()) {
            int to = Math.min(entries.size(), from + 1 + random.nextInt(12));
            try {
                newLog().write(new Batch(journal, from, to, entries.subList(from, to)));
            } catch (IOException down) {
                assertThat(down).hasMessage("It answered 503.");
            }
        }
        assertThat(server.titles()).isEqualTo(expected);
        assertThat(server.events)
                .filteredOn(event -> !Collector.title(event).startsWith("START"))
                .allSatisfy(end -> assertThat(datasets(end)).hasSize(1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBookmarkThatIsDeletedOrCannotBeSavedCostsNothing(boolean canBeSaved) throws Exception {
        Source step = newStep("load");
        LogProvider log = newLog();
        log.write(new Batch(journal, 0, 1, List.of(entry(step, Status.RUNNING, "/a"))));
        Files.move(home.resolve("bookmarks"), home.resolve("gone"));
        if (!canBeSaved) {
            Files.createFile(home.resolve("bookmarks"));
        }

        assertThat(log.resumeAt(journal)).hasValue(1);
        log.write(new Batch(journal, 1, 2, List.of(entry(step, Status.SUCCEEDED, "/b"))));

        assertThat(log.resumeAt(journal)).hasValue(2);
        assertThat(server.titles()).containsExactly("START job.load", "COMPLETE job.load");
        assertThat(datasets(server.events.get(1))).containsExactly("in file /a", "in file /b");
    }

    @Test
    void anEndThatIsRefusedGoesWithoutItsDetails() throws Exception {
        server.answer = event -> event.has("inputs") ? 413 : 201;
        deliver(entry(newStep("big"), Status.SUCCEEDED, "/a"));
        assertThat(server.titles()).containsExactly("START job.big", "COMPLETE job.big");
    }

    @Test
    void saysWhenItLeavesFilesOut() throws Exception {
        Source step = newStep("many");
        deliver(entry(
                step,
                Status.RUNNING,
                IntStream.range(0, 1_500).mapToObj(i -> "/" + i).toArray(String[]::new)));
        deliver(entry(step, Status.SUCCEEDED));
        JsonNode end = server.event("COMPLETE job.many");
        assertThat(end.path("inputs")).hasSize(1_000);
        assertThat(end.at("/run/facets/etlTrail_outcome/sources_left_out").asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://me:hush@127.0.0.1",
                "http://hush@127.0.0.1",
                "http://127.0.0.1/?code=hush",
                "hush",
                "http://hu sh/hush"
            })
    void refusesAUrlWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> ChainedJobs.open(home, url))
                .isInstanceOf(EtlTrailException.class)
                .hasMessageContaining("'lineage' needs a url")
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://one,[::1]:6432 | postgres://one:5432,[::1]:6432
            mariadb://db                | mysql://db:3306
            sqlserver://db              | mssql://db:1433
            sqlserver://db\\sales       | mssql://db/sales
            sqlserver://db\\sales:1500  | mssql://db:1500
            h2:mem:shop                 | h2:mem:shop
            """)
    void namesServersByTheConventions(String server, String namespace) {
        assertThat(Datasets.nameOf(new TableLocation(server, "t", true)).namespace())
                .isEqualTo(namespace);
    }

    @ParameterizedTest
    @CsvSource({
        "/in/a.csv, file, /in/a.csv",
        "s3a://bucket/in/a.csv, s3://bucket, in/a.csv",
        "hdfs://node:8020/in/a.csv, hdfs://node:8020, /in/a.csv",
        "https://example.org/a.csv?day=1, https://example.org, /a.csv",
        "classpath:a.csv, shop, classpath:a.csv"
    })
    void namesInputsByTheConventions(String source, String namespace, String name) {
        assertThat(Datasets.nameOf(source, "shop")).isEqualTo(new Datasets.Name(namespace, name));
    }

    private void runFailingJob() {
        try (EtlTrail trail = ChainedJobs.open(home, server.url())) {
            assertThatThrownBy(() -> trail.run("nightly", run -> {
                        run.step("check", step -> step.expect("files", 3, 2));
                        run.step("read", step -> {
                            throw new IOException("no file for " + ChainedJobs.KEY);
                        });
                    }))
                    .isInstanceOf(IOException.class);
        }
    }

    private static List<String> datasets(JsonNode event) {
        List<String> all = new ArrayList<>();
        for (String side : List.of("in", "out")) {
            for (JsonNode dataset : event.path(side + "puts")) {
                String name = dataset.path("namespace").asText() + " "
                        + dataset.path("name").asText();
                all.add((side + " " + name + " " + dataset.findPath("rowCount").asText()).strip());
            }
        }
        return all;
    }

    private void deliver(Entry... entries) throws Exception {
        long from = newLog().resumeAt(journal).orElseThrow();
        newLog().write(new Batch(journal, from, from + 1, List.of(entries)));
    }

    private LogProvider newLog() {
        return new OpenLineageLogType()
                .create(new LogSettings("lineage", Map.of("url", server.url()), "shop", store()));
    }

    private StoreSettings store() {
        return storeIn(home);
    }

    private static StoreSettings storeIn(Path home) {
        return new StoreSettings(home, null, null, null, null, SchemaMode.CREATE);
    }

    private static Source newStep(String name) {
        return new Source(UUID.randomUUID(), "job", NOW, UUID.randomUUID(), name);
    }

    private static StepEntry entry(Source step, Status status, String... files) {
        List<InputUse> inputs =
                Stream.of(files).map(file -> new InputUse(file, null, null, 0)).toList();
        return new StepEntry(
                step,
                status.hasEnded() ? new State(status, NOW, NOW, 0L, null) : State.running(NOW),
                null,
                Counts.UNKNOWN,
                new StepDetails(PhaseTimes.UNKNOWN, List.of(), inputs, false),
                null);
    }
}
