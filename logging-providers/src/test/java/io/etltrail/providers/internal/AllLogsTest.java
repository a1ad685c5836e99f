package io.etltrail.providers.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.EventProperty;
import io.etltrail.Health;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One job that writes to every kind of log at once. */
class AllLogsTest {

    private static final String MESSAGE = "=a, \"b\" <c>&]]>\r\nOnError,d\te\u0001\u001b \uD83D\uDE00 {}";

    @TempDir
    Path home;

    private final Logged logged = new Logged();

    @ParameterizedTest
    @ValueSource(strings = {"none", "text", "xml", "jsonl", "trace", "syslog", "sysssislog", "store"})
    void eachLogGetsWhatIsSelectedWhicheverOtherIsBroken(String broken) throws Exception {
        Files.writeString(home.resolve(broken), "a file where its folder should be");
        try (Rsyslog rsyslog = new Rsyslog(home, "tcp")) {
            if (broken.equals("syslog")) {
                rsyslog.close();
            }
            runJob(rsyslog, broken);
            if (!broken.equals("syslog")) {
                await().until(() -> rsyslog.lines().size() >= 2);
                assertThat(rsyslog.lines()).hasSize(2);
                assertThat(rsyslog.lines().get(0))
                        .startsWith("1|user.warning|")
                        .contains(
                                "|etltrail|OnWarning|[etltrail@32473 ",
                                "source_name=\"load\"",
                                "]|\uFEFF=a, \"b\"",
                                "#012OnError,d")
                        .endsWith("\uD83D\uDE00 {}");
                assertThat(rsyslog.lines().get(1))
                        .startsWith("1|user.info|-|")
                        .doesNotContain("load", "hidden", "execution_id");
            }
        }
        assertThat(logged.lines)
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("WARNING ")
                                .contains("OnWarning load: =a", "\n\tOnError,d")
                                .endsWith("{}"),
                        line -> assertThat(line)
                                .startsWith("INFO ")
                                .endsWith(" Audit")
                                .doesNotContain("load", "hidden"));
        if (!broken.equals("text")) {
            assertEntries("text", ".csv", "'" + MESSAGE, "OnWarning", "Audit", "OnInformation");
        }
        if (!broken.equals("xml")) {
            Outside.run(home, "xmllint", Outside.files(home.resolve("xml"), ".xml").stream());
            assertEntries("xml", ".xml", MESSAGE.replace("\u0001\u001b", "\u2401\u241b"), "OnWarning", "Audit");
        }
        if (!broken.equals("jsonl")) {
            assertEntries("jsonl", ".jsonl", MESSAGE, "OnWarning", "Audit");
        }
        if (!broken.equals("trace")) {
            assertTrace(Outside.files(home.resolve("trace"), ".jfr").get(0), broken.equals("none"));
        }
        if (!broken.equals("sysssislog")) {
            assertThat(database("sysssislog").rows("SELECT event, source FROM sysssislog ORDER BY id"))
                    .containsExactly("PackageStart|job", "OnWarning|load", "Audit|", "PackageEnd|job");
        }
        if (!broken.equals("store")) {
            assertThat(database("store").rows("SELECT event, message FROM etl_events"))
                    .containsExactly("OnWarning|" + MESSAGE, "Audit|null");
        }
    }

    private Db database(String log) {
        return Db.sqlite(home.resolve(log).resolve("log.db"));
    }

    private void runJob(Rsyslog rsyslog, String broken) throws IOException {
        EtlTrailBuilder builder = EtlTrail.builder()
                .home(home)
                .jdbc(database("store").url(), null, null)
                .log("text", "text", Map.of("file", "text/a.csv"))
                .log("xml", "xml", Map.of("file", "xml/a.xml"))
                .log("jsonl", "jsonl", Map.of("file", "jsonl/a.jsonl", "content", "Events"))
                .log("trace", "trace", Map.of("file", "trace/a.jfr"))
                .log("syslog", "syslog", rsyslog.settings())
                .log("slf4j", "slf4j", logged.settings())
                .log(
                        "sysssislog",
                        "sysssislog",
                        Map.of("url", database("sysssislog").url()))
                .events(events -> events.event("OnWarning").event("Audit", Set.of(EventProperty.DATA_BYTES)))
                .events(null, "quiet", events -> events.logs("text").event("OnInformation"));
        try (EtlTrail trail = builder.open()) {
            trail.run("job", run -> {
                run.step("load", step -> {
                    step.warning(MESSAGE);
                    step.info("not selected");
                    step.event("Audit", "hidden", -5, new byte[] {10, -1});
                    try (Chunk chunk = step.chunk()) {
                        chunk.inserted(3);
                        chunk.commit(() -> LockSupport.parkNanos(30_000_000));
                    }
                });
                run.step("quiet", step -> step.info("for one log"));
            });
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(trail.health().logs())
                            .filteredOn(log -> log.fault() != null)
                            .extracting(Health.Log::name)
                            .isEqualTo(broken.equals("none") ? List.of() : List.of(broken)));
        }
    }

    private void assertEntries(String log, String ending, String message, String... events) throws IOException {
        List<Map<String, String>> entries = Outside.entries(home.resolve(log), ending);
        assertThat(entries).extracting(entry -> entry.get("event")).containsExactly(events);
        assertThat(entries.get(0))
                .containsEntry("message", message)
                .containsEntry("source_name", "load")
                .containsKeys("computer", "operator", "source_id", "execution_id");
        assertThat(entries.get(1)).containsEntry("data_bytes", "0x0AFF").containsEntry("data_code", "-5");
        assertThat(entries.get(1).keySet())
                .isSubsetOf("type", "event", "started_at", "ended_at", "data_code", "data_bytes");
    }

    private void assertTrace(Path file, boolean withTool) throws IOException {
        Map<String, List<RecordedEvent>> byType = RecordingFile.readAllEvents(file).stream()
                .collect(Collectors.groupingBy(event -> event.getEventType().getName()));
        assertThat(byType)
                .doesNotContainKeys(
                        "jdk.InitialEnvironmentVariable", "jdk.InitialSystemProperty", "jdk.JVMInformation");
        assertThat(byType.get("io.etltrail.Event"))
                .extracting(event -> event.getString("message"))
                .containsExactlyInAnyOrder(MESSAGE, null);
        assertThat(byType.get("io.etltrail.Step")).hasSize(2);
        RecordedEvent run = byType.get("io.etltrail.Run").get(0);
        RecordedEvent chunk = byType.get("io.etltrail.Chunk").get(0);
        assertThat(chunk.getThread().getJavaName())
                .isEqualTo(Thread.currentThread().getName());
        assertThat(chunk.getStartTime()).isBetween(run.getStartTime(), run.getEndTime());
        assertThat(chunk.getDuration()).isPositive().isLessThan(run.getDuration());
        assertThat(List.of(run.getLong("written"), chunk.getLong("written"))).containsOnly(3L);
        if (withTool) {
            assertThat(Outside.run(
                            home,
                            "jfr",
                            Stream.of(
                                    "-J-Dfile.encoding=UTF-8",
                                    "-J-Dstdout.encoding=UTF-8",
                                    "print",
                                    "--categories",
                                    "EtlTrail",
                                    file)))
                    .contains("status = \"SUCCEEDED\"", "OnError,d", "\uD83D\uDE00");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        }
    }
}
