package io.etltrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.cli.internal.serve.AccessControl;
import io.etltrail.internal.scope.RunLauncher;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.repair.Attempts;
import io.etltrail.repair.Repair;
import io.etltrail.repair.Resolver;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard over plain HTTP. */
class DashboardTest {

    @TempDir
    Path home;

    @BeforeEach
    void logARun() {
        try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
            trail.run(
                    "load",
                    run -> run.step("copy", step -> {
                        step.record("=1+1").rejected("E1", "a, \"b\"");
                        for (int i = 0; i < 5_100; i++) {
                            step.record("K" + i).rejected("E2", "no price for K" + i);
                        }
                    }));
        }
    }

    @Test
    void itAnswersOnlyToItsOwnNamesAndOnlyReads() throws IOException {
        try (Served served = Served.on(home, new AccessControl(List.of("Etl.Example"), null))) {
            for (String host : List.of("localhost:9", "127.0.0.1", "[::1]:80", "etl.example:443")) {
                assertThat(ask(served, "GET", "Host: " + host))
                        .startsWith("HTTP/1.1 200")
                        .contains("default-src 'none'");
            }
            for (String header : List.of("Host: other.example", "Host: localhost.other.example", "Accept: */*")) {
                assertThat(ask(served, "GET", header))
                        .startsWith("HTTP/1.1 403")
                        .doesNotContain("load");
            }
            assertThat(ask(served, "POST", "Host: localhost")).startsWith("HTTP/1.1 405");
            assertThat(ask(served, "HEAD", "Host: localhost"))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("\r\n\r\n");
        }
    }

    @Test
    void aPasswordGuardsEveryAddress() throws Exception {
        try (Served served = Served.on(home, new AccessControl(List.of(), "pä:ss"))) {
            for (String page : List.of("", "metrics", "rejects.csv?run=1")) {
                assertThat(served.get(page).statusCode()).isEqualTo(401);
            }
            assertThat(ask(served, "GET", login("me:pä:ss"))).startsWith("HTTP/1.1 200");
            assertThat(ask(served, "GET", login("me:pä"))).startsWith("HTTP/1.1 401");
            assertThat(ask(served, "GET", login("me:") + "!")).startsWith("HTTP/1.1 401");
        }
    }

    @Test
    void aPageCountsAllRejectsAndTheExportHasThem() throws Exception {
        try (Served served = Served.on(home)) {
            assertThat(served.get("run?id=1").body()).contains("<strong>5,100</strong>", "E2: no price for …");
            List<String> lines = served.get("rejects.csv?run=1").body().lines().toList();
            assertThat(lines).hasSize(1 + 5_101);
            assertThat(lines.get(1)).startsWith("'=1+1,REJECTED,PROCESS,E1,\"a, \"\"b\"\"\"");
        }
    }

    @Test
    void thePagesShowWhatHasResolvedARecordAndLinkARepair() throws Exception {
        try (EtlTrail trail = EtlTrail.builder().home(home).open();
                LogReader log = LogReader.open(trail);
                Resolver resolver = Resolver.open(trail)) {
            resolver.resolve(log.unresolved("K1"), "<b>cancelled</b>", "ann");
            Repair<String> repair = Repair.of(trail, FailureFilter.ofJob("load").withStep("copy"), String.class)
                    .withLookup(key -> key);
            trail.run(
                    "mend",
                    run -> run.step("again", step -> {
                        try (Attempts<String> attempts = repair.start(step);
                                Chunk chunk = step.chunk()) {
                            attempts.next().record(chunk).inserted();
                            chunk.commit(() -> {});
                        }
                    }));
        }
        try (Served served = Served.on(home)) {
            assertThat(served.get("record?key=K1").body())
                    .contains("Resolved", "ann", "&lt;b&gt;cancelled")
                    .doesNotContain("<b>cancelled");
            assertThat(served.get("record?key=K2").body()).doesNotContain("Resolved");
            assertThat(served.get("rejects?run=1").body()).contains("repaired by run 2");
            assertThat(served.get("run?id=1").body()).contains("Repair run");
            assertThat(served.get("run?id=2").body()).contains("Repair of");
        }
    }

    @Test
    void aRecordsPageSaysThatAJobHasOnlyCountedItsSuccesses() throws Exception {
        try (Served served = Served.on(home)) {
            assertThat(served.get("record?key=K1").body()).doesNotContain("only counted");

            try (EtlTrail trail =
                    EtlTrail.builder().home(home).storeFailuresOnly(true).open()) {
                trail.run(
                        "load",
                        run -> run.step("copy", step -> step.record("K1").inserted()));
            }

            assertThat(served.get("record?key=K1").body()).contains("only counted their successes");
        }
    }

    @Test
    void aWrongAddressAndAMissingStoreAreExplained() throws Exception {
        try (Served served = Served.on(home)) {
            for (String page : List.of("nothing", "a/b", "run", "run?id=9", "rejects?run=1&after=x")) {
                assertThat(served.get(page).statusCode()).as(page).isEqualTo(404);
            }
            assertThat(served.get("job?name=lod").body()).contains("Did you mean");
            assertThat(served.get("record?key=x1").body()).contains("No record has this key");

            Files.delete(home.resolve("etltrail.db"));

            HttpResponse<String> answer = served.get("metrics");
            assertThat(answer.statusCode()).isEqualTo(503);
            assertThat(answer.body()).contains("There is no store");
        }
    }

    @Test
    void aBareRowOfPlainSqlHasEveryPage() throws Exception {
        Db.embedded(home)
                .execute(
                        "INSERT INTO ProcessLogMaster (process_master_name, datetime_start) VALUES ('old', NULL)",
                        "INSERT INTO ProcessLogDetail (process_log_master_id, process_detail_name) VALUES (2, 'part')");
        String id = Db.embedded(home).row("SELECT run_id FROM etl_runs WHERE master_id = 2");
        try (Served served = Served.on(home)) {
            for (String page :
                    List.of("", "runs", "job?name=old", "run?id=" + id, "compare?first=1&second=2", "metrics")) {
                assertThat(served.get(page).body()).as(page).containsPattern("\\bold\\b");
            }
        }
    }

    @Test
    void metricsCountEachRunAndRowOnceAndSurviveAPurge() throws Exception {
        try (Served served = Served.on(home);
                EtlTrail trail = EtlTrail.builder().home(home).open()) {
            Run parent = trail.job("parent").start();
            parent.step(
                    "call",
                    step -> ((RunLauncher) trail.job("child"))
                            .calledBy((StepScope) step)
                            .run(run -> run.step(
                                    "load", load -> load.partition("worker", "partition3", part -> part.inserted(7)))));
            trail.flush();
            assertThat(served.get("metrics").body()).contains("etl_run_active{job_name=\"parent\"} 1.0");

            parent.step("own", step -> step.inserted(2));
            parent.succeed();
            trail.flush();
            served.get("metrics");
            Db.embedded(home).execute("DELETE FROM ProcessLogMaster WHERE process_master_name = 'load'");

            assertThat(served.get("metrics").body().lines().filter(line -> !line.endsWith(" 0.0")))
                    .contains(
                            "etl_run_seconds_count{job_name=\"load\",status=\"SUCCEEDED\"} 1",
                            "etl_run_seconds_count{job_name=\"parent\",status=\"SUCCEEDED\"} 1")
                    .filteredOn(line -> line.contains("INSERTED"))
                    .containsExactlyInAnyOrder(
                            "etl_rows_total{job_name=\"child\",outcome=\"INSERTED\",step_name=\"worker\"} 7.0",
                            "etl_rows_total{job_name=\"parent\",outcome=\"INSERTED\",step_name=\"own\"} 2.0",
                            "etl_run_last_rows{job_name=\"child\",outcome=\"INSERTED\"} 7.0",
                            "etl_run_last_rows{job_name=\"parent\",outcome=\"INSERTED\"} 2.0");
        }
    }

    @Test
    void metricsKeepALongRunActiveAndGuessNoRetries() throws Exception {
        try (Served served = Served.on(home);
                EtlTrail trail = EtlTrail.builder().home(home).open()) {
            trail.run("load", longRun -> {
                for (int i = 0; i < 40; i++) {
                    trail.run("load", run -> {});
                }
                trail.flush();
                assertThat(served.get("metrics").body())
                        .contains("etl_run_active{job_name=\"load\"} 1.0", "etl_commits_total")
                        .doesNotContain("etl_retries");
            });
        }
    }

    private static String login(String pair) {
        return "Host: localhost\r\nAuthorization: Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    /** By hand, since the JDK's client will not send another Host. */
    private static String ask(Served served, String method, String headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), served.port())) {
            socket.getOutputStream()
                    .write((method + " / HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
