package io.etltrail.providers.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import io.etltrail.RecordLog;
import io.etltrail.SchemaMode;
import io.etltrail.Status;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.internal.setup.HomeAdmin;
import io.etltrail.providers.internal.Outside;
import io.etltrail.spi.Batch;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.StoreSettings;
import io.etltrail.test.LogProviderContract;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaTest {
    private static final boolean LONG = "long".equals(System.getProperty("faults"));
    private static final int KILLS = LONG ? 40 : 2;
    private static final Logger CLIENT = Logger.getLogger("org.apache.kafka");
    private static Broker broker;

    @TempDir
    Path home;

    private final String topic = "t" + UUID.randomUUID();
    private final Map<String, String> settings =
            new HashMap<>(Map.of("bootstrap-servers", broker.address, "topic", topic));

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        CLIENT.setLevel(Level.OFF);
        broker = new Broker(folder);
    }

    @AfterAll
    static void stop() {
        if (broker != null) {
            broker.close();
        }
    }

    @Nested
    class Contract extends LogProviderContract {
        /** Each has a home of its own, so that only Kafka can tell it where to go on. */
        @Override
        protected LogProvider newProvider() throws IOException {
            return ofType("kafka", settings, Files.createTempDirectory(home, "home"));
        }

        /** Order is kept only within a partition. */
        @BeforeEach
        void createTopicWithOnePartition() throws Exception {
            try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address))) {
                admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                        .all()
                        .get();
            }
        }

        @Override
        protected String stored() {
            return committed().stream().map(ConsumerRecord::value).toList().toString();
        }

        @Override
        protected boolean keepsRecords() {
            return true;
        }
    }

    @Test
    void sendsTheLinesOfJsonLinesUnderTheirKeys() throws Exception {
        List<String> run = new ArrayList<>();
        try (EtlTrail trail = KafkaJob.builder(home, settings)
                .records(null, "odd", records -> records.kind("a:b"))
                .log("lines", "jsonl", Map.of())
                .storeFailuresOnly(true)
                .open()) {
            trail.run("job", job -> {
                run.add(job.id().toString());
                job.step("load", step -> {
                    KafkaJob.load(step, 2);
                    step.record("K\n2").rejected("BAD", "größe \uD83D\uDE00");
                });
                job.step("odd", step -> step.record("c:d").filtered());
            });
        }
        // How often a running step is repeated depends on where each log's batches end.
        Predicate<String> isCertain = line -> !line.matches("\\{\"type\":\"step\".*RUNNING.*");
        assertThat(committed().stream().map(ConsumerRecord::value).filter(isCertain))
                .containsExactlyInAnyOrderElementsOf(
                        lines().stream().filter(isCertain).toList());
        assertThat(committed())
                .map(ConsumerRecord::key)
                .filteredOn(key -> !key.equals(run.get(0)))
                .containsExactlyInAnyOrder("order:K0", "order:K1", "order:K\n2", "a%3Ab:c:d");
        assertThat(Db.embedded(home).rows("SELECT outcome FROM etl_records")).containsExactly("REJECTED");
    }

    @ParameterizedTest
    @CsvSource({"'', 200", "max.request.size=50000, 10"})
    void aMessageThatIsTooLargeIsCutAndTheLogGoesOn(String client, int attributes) throws Exception {
        settings.put("client-config", quickClient(client).toString());
        try (EtlTrail trail =
                KafkaJob.builder(home, settings).log("lines", "jsonl", Map.of()).open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        RecordLog large = step.record("größe");
                        for (int i = 0; i < attributes; i++) {
                            large.attribute("a" + i, "€".repeat(4_000));
                        }
                        large.rejected("BAD", "no");
                        step.record("small").attribute("a", "b").inserted();
                    }));
        }

        List<String> whole = lines().stream()
                .filter(line -> line.startsWith("{\"type\":\"record\""))
                .toList();
        String cut = whole.get(0).replaceFirst("\"attributes\":\\{[^}]*},(.*)}", "$1,\"cut\":[\"attributes\"]}");
        assertThat(committed())
                .filteredOn(message -> message.key().startsWith("order:"))
                .map(ConsumerRecord::value)
                .containsExactlyInAnyOrder(cut, whole.get(1));
    }

    @Test
    void eachRecordComesOnceThroughKills() throws Exception {
        Random random = new Random(Long.getLong("seed", 1));
        for (int kill = 0; kill < KILLS; kill++) {
            Files.writeString(
                    home.resolve("client.properties"),
                    "interceptor.classes=%s\nwitness.after=%s\nwitness.hangs=%s"
                            .formatted(
                                    KafkaJob.Witness.class.getName(), 1 + random.nextInt(200 * KILLS), kill % 2 == 0));
            try (Child job = Child.java(home, KafkaJob.class, home, broker.address, topic, "client.properties")) {
                job.awaitOutput("witnessed");
                Thread.sleep(random.nextInt(50));
            }
            deleteBookmarks();
        }
        Files.writeString(home.resolve("client.properties"), "");
        assertThat(replay()).extracting(Replay.Result::ending).containsOnly(Replay.Ending.DELIVERED);

        assertHasEachRecordOfTheStoreOnce();
        assertThat(broker.read(topic, "read_uncommitted"))
                .hasSizeGreaterThan(committed().size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theJobGoesOnThroughAnOutage(boolean kills) throws Exception {
        settings.put("client-config", quickClient("").toString());
        try (EtlTrail trail = KafkaJob.builder(home, settings).open()) {
            Status status = trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        KafkaJob.load(step, 1_000);
                        await().atMost(Duration.ofMinutes(1))
                                .until(() -> trail.health().logs().get(1).lag().isZero());
                        Runnable recovery = kills ? broker.kill() : broker.freeze();
                        try {
                            KafkaJob.load(step, 1_000);
                            await().atMost(Duration.ofMinutes(1)).until(() -> faultOf(trail) != null);
                            assertThat(faultOf(trail))
                                    .as("it fails, and does not hang")
                                    .contains("TimeoutException");
                            KafkaJob.load(step, 1_000);
                        } finally {
                            recovery.run();
                        }
                    }));
            assertThat(status).isEqualTo(Status.SUCCEEDED);
            await().atMost(Duration.ofMinutes(1)).until(() -> faultOf(trail) == null);
        }
        assertHasEachRecordOfTheStoreOnce();
    }

    @Test
    void goesOnFromItsBookmarkOnceKafkaHasForgottenTheOffset() throws Exception {
        UUID journal = UUID.randomUUID();
        try (LogProvider log = newLog();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address))) {
            log.resumeAt(journal);
            log.write(new Batch(journal, 0, 77, List.of(new GapEntry("a test"))));
            assertThat(log.resumeAt(journal)).hasValue(77);
            admin.deleteConsumerGroups(List.of("etltrail." + topic + "." + journal))
                    .all()
                    .get();
        }
        try (LogProvider log = newLog()) {
            assertThat(log.resumeAt(journal)).hasValue(77);
            deleteBookmarks();
            assertThat(log.resumeAt(journal)).hasValue(0);
        }
    }

    @Test
    void aReplayLogsInThroughTheFileAndNothingQuotesIt() throws Exception {
        settings.putAll(Map.of("bootstrap-servers", broker.addressWithLogin, "client-config", "client.properties"));
        logIn("password=open sesame");
        try (LogProvider log = newLog()) {
            assertThatThrownBy(() -> log.resumeAt(UUID.randomUUID()))
                    .hasMessageContaining("****")
                    .hasMessageNotContaining("sesame")
                    .hasNoCause();
        }
        logIn("password=\"open-sesame\"");
        try (EtlTrail trail = KafkaJob.builder(home, settings).open()) {
            trail.run("job", run -> run.step("load", step -> KafkaJob.load(step, 3)));
            await().atMost(Duration.ofMinutes(1)).until(() -> faultOf(trail) != null);
            assertThat(faultOf(trail)).contains("Authentication failed");
        }
        Files.delete(home.resolve("client.properties"));
        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .doesNotContain("sesame"));
        }
        await().untilAsserted(() -> assertThat(replay())
                .anySatisfy(result -> assertThat(result.problem()).contains("needs a client-config")));

        logIn("password=\"" + Broker.PASSWORD + "\"");
        replay();
        assertHasEachRecordOfTheStoreOnce();
    }

    @ParameterizedTest
    @CsvSource({"bootstrap-servers, etl:hush@127.0.0.1:9092", "topic, a/b", "client-config, password=hush"})
    void aWrongSettingStopsTheStart(String setting, String value) {
        settings.put(setting, value);
        assertThatThrownBy(this::newLog).hasMessageContaining(setting).hasMessageNotContaining("hush");
    }

    private void assertHasEachRecordOfTheStoreOnce() {
        List<String> stored = Db.embedded(home).rows("SELECT step_id, record_position, outcome FROM etl_records");
        List<String> sent = committed().stream()
                .map(ConsumerRecord::value)
                .filter(line -> line.startsWith("{\"type\":\"record\""))
                .map(line -> line.replaceAll(
                        ".*\"step_id\":\"(.*?)\".*\"position\":(\\d+).*\"outcome\":\"(\\w+).*", "$1|$2|$3"))
                .sorted()
                .toList();
        assertThat(sent)
                .isNotEmpty()
                .hasSameSizeAs(stored)
                .isEqualTo(stored.stream().sorted().toList());
    }

    /** A consumer sees a commit a moment after the producer has its answer. */
    private List<ConsumerRecord<String, String>> committed() {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address))) {
            await().pollDelay(Duration.ZERO)
                    .until(() -> admin.listTransactions().all().get().stream()
                            .filter(transaction -> transaction.transactionalId().contains(topic))
                            .noneMatch(transaction -> transaction.state().name().matches("ONGOING|PREPARE.*")));
        }
        return broker.read(topic, "read_committed");
    }

    private List<String> lines() throws IOException {
        return Files.readAllLines(Outside.files(home.resolve("logs"), ".jsonl").get(0));
    }

    private void logIn(String password) throws IOException {
        quickClient("security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config="
                + "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"etl\" " + password
                + ";");
    }

    private Path quickClient(String more) throws IOException {
        return Files.writeString(home.resolve("client.properties"), "max.block.ms=2000\n" + more);
    }

    private void deleteBookmarks() throws IOException {
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.filter(
                            file -> file.startsWith(home.resolve("bookmarks")) && Files.isRegularFile(file))
                    .toList()) {
                Files.delete(file);
            }
        }
    }

    private static String faultOf(EtlTrail trail) {
        return trail.health().logs().get(1).fault();
    }

    private List<Replay.Result> replay() throws IOException {
        return new HomeAdmin(store()).replay(false);
    }

    private LogProvider newLog() {
        return new KafkaLogType().create(new LogSettings("fleet", settings, "test", store()));
    }

    private StoreSettings store() {
        return new StoreSettings(home, null, null, null, null, SchemaMode.CREATE);
    }
}
