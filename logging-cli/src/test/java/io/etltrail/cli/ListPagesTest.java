package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.etltrail.EtlTrail;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Run;
import io.etltrail.Status;
import io.etltrail.Step;
import io.etltrail.Watermark;
import io.etltrail.console.Console;
import io.etltrail.console.Response;
import io.etltrail.internal.scope.ContainerScope;
import io.etltrail.internal.scope.RunLauncher;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.spi.RecordRow;
import io.etltrail.testing.Db;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The pages that list jobs, runs and records, as HTML and as JSON. */
class ListPagesTest {

    private static final Instant FIRST =
            LocalDate.of(2025, 10, 25).atStartOfDay(ZoneId.systemDefault()).toInstant();
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path home;

    private volatile Instant now = FIRST;
    private EtlTrail trail;
    private LogReader log;

    @BeforeEach
    void open() {
        InstantSource clock = () -> now;
        trail = EtlTrail.builder()
                .home(home)
                .clock(clock.withZone(ZoneOffset.UTC))
                .open();
        log = LogReader.open(trail);
    }

    @AfterEach
    void close() {
        log.close();
        trail.close();
    }

    /** Run n starts (n - 1) * 8 hours after the first. Each tenth fails in its first step. */
    private void logRuns(int runs) {
        for (int n = 1; n <= runs; n++) {
            now = FIRST.plus(Duration.ofHours(8L * (n - 1)));
            Run run = trail.job("load").parameter("file", "day_" + n + ".csv").start();
            Step extract = run.startStep("extract");
            extract.inserted(10);
            if (n % 10 == 0) {
                extract.fail(new IllegalStateException("no"));
                run.fail(new IllegalStateException("no"));
            } else {
                extract.succeed();
                run.step("verify", step -> {});
                run.succeed();
            }
        }
    }

    @Test
    void oneJobsFailedRunsOfNovemberAreAnAddress() throws IOException {
        logRuns(120);
        now = FIRST.plus(Duration.ofDays(10));
        trail.job("other").start().fail(new IllegalStateException("no"));
        ((ContainerScope) trail.job("load").start()).end(Status.STOPPED, null, null, now, 1L);

        String november = "since=2025-11-01&until=30+Nov+2025";
        List<String> failed = List.of("110", "100", "90", "80", "70", "60", "50", "40", "30");
        assertThat(ids("runs?job=load&status=failed&" + november)).isEqualTo(failed);
        assertThat(ids("job?name=load&show=unsuccessful&" + november)).isEqualTo(failed);
        assertThat(ids("runs?status=STOPPED,open&status=abandoned")).containsExactly("122");
        assertThat(ids("runs?parameter=file%3Dday_7.csv")).containsExactly("7");
        assertThat(ids("runs?parameter=day_7.csv")).containsExactly("7");
        assertThat(ids("runs?parameter=day_%25.csv")).isEmpty();
        assertThat(ids("runs?since=999999y&until=9999-12-31")).hasSize(50);
        assertThat(html("runs?job=load&status=failed&" + november))
                .contains("value=\"load\" selected", "value=\"FAILED\" selected", "value=\"30 Nov 2025\"");
        Map.of(
                        "since=soon", "is not a time",
                        "since=P99999999999999D", "no real time",
                        "until=01/02/2026", "could be",
                        "since=2025-11-02&until=2025-11-01", "must come before",
                        "status=broken", "There is no status",
                        "sinse=7d", "takes no")
                .forEach((query, message) -> {
                    assertThat(answer("runs?" + query, null).status()).isEqualTo(400);
                    assertThat(html("runs?" + query)).contains(message);
                });
    }

    @Test
    void aListLeadsBackTheWayItCameAndOutlivesAPurge() throws IOException {
        logRuns(120);
        for (String first : List.of("runs?job=load", "job?name=load#runs")) {
            String second = json(first).get("next_page").asText();
            String third = json(second).get("next_page").asText();
            assertThat(ids(third)).startsWith("20").endsWith("1");
            assertThat(json(third).get("previous_page").asText()).isEqualTo(second);
            assertThat(json(second).get("previous_page").asText()).isEqualTo(first);
        }
        String second = json("runs").get("next_page").asText();
        Db.embedded(home).execute("DELETE FROM ProcessLogMaster WHERE process_log_master_id BETWEEN 61 AND 80");
        assertThat(ids(second)).startsWith("60");
        Db.embedded(home).execute("DELETE FROM ProcessLogMaster WHERE process_log_master_id < 61");
        assertThat(ids(second)).startsWith("120");
        assertThat(html(second)).contains("perhaps after a purge");
    }

    @Test
    void aSearchByParameterSaysHowFarItWentAndGoesOn() throws IOException {
        logRuns(1);
        trail.flush();
        Db.embedded(home)
                .execute(
                        "WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < 10100)"
                                + " INSERT INTO etl_run_log (master_id, run_id, job_name, status, started_at, details_after)"
                                + " SELECT n, n, 'load', 'SUCCEEDED', strftime('%Y-%m-%d %H:%M:%f', '2025-11-01', n || ' seconds'), 0 FROM up");
        assertThat(html("runs?parameter=day_1.csv"))
                .contains("Search older runs")
                .doesNotContain("no such runs");
        String older = json("runs?parameter=day_1.csv").get("older_runs").asText();
        assertThat(ids(older)).containsExactly("1");
        assertThat(json(older).get("older_runs").isNull()).isTrue();
    }

    @Test
    void aJobsChartsCoverThePeriodAndItsGridTheLastRunsOfIt() throws IOException {
        logRuns(120);
        assertThat(json("job?name=load").get("chart_runs")).hasSize(30);
        assertThat(json("job?name=load&since=2025-11-01&until=2025-11-30")
                        .get("chart_runs")
                        .size())
                .isBetween(89, 91);

        String all = "job?name=load&since=2025-10-01&until=2025-12-31";
        JsonNode page = json(all);
        assertThat(page.get("chart_spans").findValues("FAILED")).hasSize(12);
        assertThat(page.get("chart_spans").findValues("rows_inserted").stream()
                        .mapToLong(JsonNode::asLong)
                        .sum())
                .isEqualTo(1_200);
        assertThat(html(all)).contains("A bar is a day");
        assertThat(html("job?name=load&since=999y")).contains("A bar is 100 years");
        assertThat(html("job?name=load&until=2020-01-01")).contains("no runs in this period");

        JsonNode steps = page.at("/grid/steps");
        assertThat(steps).extracting(row -> row.get("name").asText()).containsExactly("extract", "verify");
        assertThat(steps.at("/0/cells/29/step/steps/FAILED").asInt()).isEqualTo(1);
        assertThat(steps.at("/1/cells/29/step").isNull()).isTrue();
        assertThat(steps.at("/1/cells/28/step/master_id").asInt()).isEqualTo(119);
    }

    @Test
    void aGridOfManyStepsKeepsTheFailedOne() throws IOException {
        Run run = trail.job("load").start();
        for (int i = 0; i < 50; i++) {
            run.step("table" + i, step -> {});
        }
        run.startStep("last").fail(new IllegalStateException("no"));
        run.close();
        assertThat(json("job?name=load").at("/grid/steps/39/name").asText()).isEqualTo("last");
        assertThat(html("job?name=load")).contains("11 more steps");
    }

    @Test
    void aMistypedKeyLeadsToTheRecordOrToThoseNearIt() throws IOException {
        trail.run(
                "load",
                run -> run.step(
                        "copy",
                        step -> Stream.of("4711", "ORD-4711", "ORD-4712", "ab", "AB")
                                .forEach(key -> step.record(key).rejected("E1", "no"))));
        assertThat(json("record?key=4711+").get("key").asText()).isEqualTo("4711");
        assertThat(html("record?key=ord-4711")).contains("ORD-4711", "REJECTED", "differs only in letter case");
        assertThat(json("record?key=ORD-47").get("near_keys"))
                .extracting(JsonNode::asText)
                .containsExactly("ORD-4711", "ORD-4712");
        assertThat(json("record?key=Ab").get("near_keys"))
                .extracting(JsonNode::asText)
                .containsExactly("AB", "ab");

        StringWriter errors = new StringWriter();
        assertThat(Main.run(
                        new PrintWriter(new StringWriter()),
                        new PrintWriter(errors),
                        "record",
                        "ord-47",
                        "--home",
                        home.toString()))
                .isEqualTo(1);
        assertThat(errors.toString()).contains("Keys that are near: 'ORD-4711', 'ORD-4712'.");
    }

    @Test
    void aRecordsStoryHasItsLineItsOutcomesItsTablesAndItsResolution() throws IOException {
        Path file = Files.writeString(home.resolve("orders.csv"), "4711");
        trail.run(
                "load",
                run -> run.step("copy", step -> {
                    StepScope scope = (StepScope) step;
                    RecordRow.Origin line = new RecordRow.Origin(scope.inputs().addFile(file), 17);
                    RecordRow.Rejection why = new RecordRow.Rejection(Phase.PROCESS, "E1", "no price");
                    scope.log(scope.outcomes()
                            .add(new RecordRow(1, "4711", Outcome.REJECTED, why, Map.of(), 0, 0, line)));
                }));
        assertThat(json("record?key=4711")
                        .at("/histories/0/outcomes/0/unresolved")
                        .asBoolean())
                .isTrue();
        now = now.plusSeconds(60);
        Db shop = Db.sqlite(home.resolve("shop.db"));
        shop.execute("CREATE TABLE orders (n int)");
        JdbcTemplate jdbc = new JdbcTemplate(trail.observe(new DriverManagerDataSource(shop.url())));
        trail.run(
                "load",
                run -> run.step("copy", step -> {
                    jdbc.update("INSERT INTO orders VALUES (4711)");
                    step.record("4711").inserted();
                }));
        assertThat(html("record?key=4711"))
                .containsSubsequence(
                        "INSERTED", ">orders<", "REJECTED", "orders.csv:17", "E1: no price", "loaded by run 2")
                .doesNotContain("unresolved");
    }

    @Test
    void anOverdueJobAHeldWatermarkAndAnUnresponsiveRunSaySinceWhen() throws IOException {
        Run run = ((RunLauncher) trail.job("late"))
                .attribute("expected_interval", "PT1H")
                .start();
        run.window(Watermark.of("orders", 0L, 0L), () -> 9L);
        run.step("copy", step -> step.record("K").rejected("E1", "no"));
        run.succeed();
        trail.run("dead", other -> {});
        trail.flush();
        Db.embedded(home)
                .execute(
                        "UPDATE etl_run_log SET status = 'RUNNING', ended_at = NULL, journal_id = 'j' WHERE master_id = 2",
                        "INSERT INTO etl_cursor (journal_id, log_name, reached, alive_until, heard_at)"
                                + " VALUES ('j', 'store', 0, '2020-01-01 10:01:00.000', '2020-01-01 10:00:00.000')");
        try (LogReader later = LogReader.builder()
                .home(home)
                .clock(Clock.fixed(FIRST.plusSeconds(7_200), ZoneOffset.UTC))
                .open()) {
            String page = text(new Console(later).answer("/", null, null));
            assertThat(page.substring(page.indexOf("id=\"jobs\"")))
                    .containsSubsequence(
                            "Last heard",
                            "2020-01-01T10:00:00Z",
                            "OVERDUE",
                            "54 min ago",
                            "HELD",
                            "rejected 1 of its rows");
        }
        assertThat(json("").at("/watermarks/0/hold/run_id").asText())
                .isEqualTo(run.id().toString());
        assertThat(json("runs").at("/runs/0/last_heartbeat").asText()).startsWith("2020-01-01T10:00:00");
        assertThat(html("run?id=2")).contains("The last was at <time datetime=\"2020-01-01T10:00:00Z");
    }

    @Test
    void anExportIsNamedAfterItsCauseAndAPurgedCauseLeadsToTheList() throws IOException {
        trail.run("load", run -> run.step("copy", step -> step.record("K").rejected("E1", "Größe \"x\"/../ fehlt")));
        String cause = log.causes(FailureFilter.of(log.run("1"))).get(0).id();
        assertThat(answer("rejects.csv?run=1&cause=" + cause, null).headers())
                .containsEntry(
                        "Content-Disposition", "attachment; filename=\"rejects-1-E1-Gro-e-x-fehlt-" + cause + ".csv\"");
        assertThat(answer("rejects.csv?run=1&cause=none", null).status()).isEqualTo(404);

        trail.run("load", run -> {}); // The last success is never purged.
        trail.flush();
        assertThat(Main.run(
                        new PrintWriter(new StringWriter()),
                        new PrintWriter(new StringWriter()),
                        "purge",
                        "--rejects",
                        "0s",
                        "--home",
                        home.toString()))
                .isZero();
        assertThat(html("rejects?run=1&cause=" + cause)).contains("perhaps after a purge");
    }

    @Test
    void inAnOutageOnlyAPageTriesAgainAndTheServerIsToldOnceAMinute() {
        InstantSource clock = () -> now;
        try (LogReader missing = LogReader.builder()
                .home(home.resolve("missing"))
                .clock(clock.withZone(ZoneOffset.UTC))
                .open()) {
            Console console = new Console(missing);

            Response first = console.answer("/", null);
            assertThat(first.fault()).contains("There is no store");
            assertThat(text(first)).contains("data-live=\"3\"", "http-equiv");
            for (String download : List.of("/rejects.csv", "/reject-file", "/rejects.xlsx")) {
                Response refused = console.answer(download, "run=1");
                assertThat(refused.status()).isEqualTo(503);
                assertThat(refused.fault()).isNull();
                assertThat(text(refused))
                        .contains("There is no store", "data-live=\"\"")
                        .doesNotContain("http-equiv", "Read from");
            }
            now = now.plusSeconds(60);
            assertThat(console.answer("/", null).fault()).isEqualTo(first.fault());
        }
    }

    private List<String> ids(String address) throws IOException {
        List<String> ids = new ArrayList<>();
        json(address).get("runs").forEach(run -> ids.add(run.get("master_id").asText()));
        return ids;
    }

    private JsonNode json(String address) throws IOException {
        return JSON.readTree(text(answer(address, "application/json")));
    }

    private String html(String address) {
        return text(answer(address, null));
    }

    private Response answer(String address, String accept) {
        trail.flush();
        URI uri = URI.create("/" + address);
        return new Console(log).answer(uri.getPath(), uri.getRawQuery(), accept);
    }

    private static String text(Response response) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try {
            response.body().writeTo(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return body.toString(StandardCharsets.UTF_8);
    }
}
