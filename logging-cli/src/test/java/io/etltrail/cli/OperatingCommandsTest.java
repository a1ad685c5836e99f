package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import io.etltrail.Phase;
import io.etltrail.Run;
import io.etltrail.Step;
import io.etltrail.testing.Db;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands trend, compare, check and serve, and the options that group, resolve and follow. */
class OperatingCommandsTest {

    @TempDir
    static Path month;

    @TempDir
    Path home;

    volatile StringWriter out = new StringWriter();
    volatile StringWriter err = new StringWriter();

    @BeforeAll
    static void logAMonth() {
        Month.logInto(month);
    }

    @Test
    void trendMarksTheOneSlowRunAndNoneOfTheFailures() {
        assertThat(run(month, "trend", "load_orders")).isZero();

        assertThat(lines())
                .filteredOn(line -> line.matches(".*(slow|fast|few rows).*"))
                .singleElement()
                .asString()
                .contains("█".repeat(20), "slow");
        assertThat(out.toString()).contains("Usual: 10m");

        run(month, "trend", "import_products", "--limit", "10", "--csv");
        assertThat(lines()).hasSize(11).element(1).asString().endsWith("many rejects,,");
        assertThat(run(month, "trend", "load_order")).isEqualTo(1);
    }

    @Test
    void compareNamesThePartitionThatWasSlow() {
        Db log = Db.embedded(month);
        String slow = log.row(
                "SELECT master_id FROM etl_runs WHERE job_name = 'load_orders' ORDER BY elapsed_ms DESC LIMIT 1");

        run(month, "compare", "1", slow);
        assertThat(lines().get(0)).contains("more than run 1", "'worker:partition1' explains the most: +");
        run(month, "compare", slow, "1", "--json");
        assertThat(out.toString()).contains("\"explained_by\" : \"worker:partition1\"", "\"change_ms\" : -");
        String yesterday =
                log.row("SELECT MAX(master_id) FROM etl_runs WHERE job_name = 'load_orders' AND status = 'SUCCEEDED'");
        run(month, "compare", yesterday, "last", "--job", "load_orders");
        assertThat(out.toString()).containsPattern("verify .* SUCCEEDED -> not run");
        // Partition 2 broke off and so changed most, but yesterday it was not the one that held the run up.
        assertThat(lines().get(0)).contains("'worker:partition3' explains the most");
    }

    @Test
    void checkExitsWithOneForAJobThatFailedOrIsOverdue() {
        assertThat(run(month, "check")).isEqualTo(1);
        assertThat(lines().get(1)).containsPattern("load_orders +FAILED .*orders_customer_fk");
        assertThat(lines().get(2)).containsPattern("fetch_exchange_rates +OVERDUE .*3 days \\d h ago");

        assertThat(run(month, "check", "import_products", "usp_archive_invoices"))
                .isZero();
        assertThat(run(month, "check", "import_products", "--max-age", "1h")).isEqualTo(1);
        assertThat(run(month, "check", "--job", "fetch_exchange_rates", "--max-age", "4d"))
                .isZero();
        assertThat(run(month, "check", "import_product")).isEqualTo(1);
        assertThat(err.toString()).contains("Did you mean 'import_products'?");
    }

    @Test
    void checkFailsForAnEmptyLogAndForARunWithNoHeartbeat() {
        try (EtlTrail trail = open()) {
            trail.lastSuccess("load");
            assertThat(run(home, "check")).isEqualTo(1);
            assertThat(err.toString()).contains("no runs");
            trail.run("load", run -> {
                trail.flush();
                assertThat(run(home, "check", "--max-age", "1h")).isZero();
            });
        }
        Db.embedded(home).execute("UPDATE etl_run_log SET status = 'RUNNING'", "DELETE FROM etl_cursor");

        assertThat(run(home, "check", "--json")).isEqualTo(1);
        assertThat(out.toString()).contains("\"check\" : \"UNRESPONSIVE\"");
    }

    @Test
    void rejectsThatDifferOnlyInTheirValuesShareACause() {
        run(month, "rejects", "--job", "load_orders", "--by-cause");

        assertThat(lines()).hasSize(4);
        assertThat(lines().get(1)).containsPattern("55 +REJECTED +WRITE +O-70412");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void aKeyIsUnresolvedUntilItsOwnStepTakesIt() {
        try (EtlTrail trail = open()) {
            trail.run(
                    "load",
                    run -> run.partition("worker", "partition0", step -> {
                        Stream.of("fixed", "twice", "elsewhere")
                                .forEach(key -> step.record(key).rejected("E1", "first"));
                        step.record("relapsed").inserted();
                        step.record("in.csv:8").phase(Phase.READ).rejected("E0", "unreadable");
                    }));
            trail.run("load", run -> {
                run.step("extract", step -> step.record("elsewhere").inserted());
                run.partition("worker", "partition1", step -> {
                    step.record("fixed").inserted();
                    Stream.of("twice", "relapsed")
                            .forEach(key -> step.record(key).rejected("E1", "second"));
                });
            });
            trail.run(
                    "other",
                    run -> run.step("worker", step -> step.record("elsewhere").inserted()));
        }

        run(home, "rejects", "--unresolved");
        assertThat(lines().stream().skip(1).map(line -> line.replaceAll(" .* ", " ")))
                .containsExactly("twice second", "relapsed second", "elsewhere first", "in.csv:8 unreadable");
        run(home, "rejects", "1", "--unresolved", "--csv");
        assertThat(lines())
                .extracting(line -> line.split(",", 2)[0])
                .containsExactly("record_key", "twice", "elsewhere", "in.csv:8");
    }

    @Test
    void resolveAsksWhichOfSeveralAndTakesACauseOfOneRun() {
        try (EtlTrail trail = open()) {
            for (String day : List.of("monday", "tuesday")) {
                trail.run(
                        "load",
                        run -> run.step("copy", step -> {
                            Stream.of("in.csv:8", "in.csv:9")
                                    .forEach(line ->
                                            step.record(line).phase(Phase.READ).rejected("E0", "unreadable"));
                            Stream.of(day, "both")
                                    .forEach(key -> step.record(key).rejected("E1", "no customer"));
                        }));
            }
        }

        assertThat(run(home, "resolve", "in.csv:8", "--note", "a stray quote")).isEqualTo(1);
        assertThat(err.toString()).contains("run 1 of 'load'", "run 2 of 'load'", "Say which");
        run(home, "resolve", "in.csv:8", "--run", "2", "--note", "a stray quote");
        assertThat(lines()).containsExactly("Resolved 1 record.");
        run(home, "record", "in.csv:8");
        assertThat(lines().get(1)).doesNotContain("stray");
        assertThat(lines().get(2)).containsPattern("by \\S+ at .*: a stray quote");

        run(home, "rejects", "1", "--by-cause");
        String cause = lines().get(2).replaceAll(".* (\\p{XDigit}{12}) .*", "$1");
        assertThat(run(home, "rejects", "1", "--by-cause", "--cause", "0123")).isEqualTo(1);
        assertThat(err.toString()).contains("There is no cause '0123'");
        assertThat(run(home, "resolve", "--cause", cause, "--note", "test data"))
                .isEqualTo(2);
        assertThat(run(home, "resolve", "--cause", "0123", "--run", "1", "--note", "test data"))
                .isEqualTo(1);
        run(home, "resolve", "--cause", cause, "--run", "1", "--note", "test data");
        assertThat(lines()).containsExactly("Resolved 1 record.");
        assertThat(err.toString()).contains("1 more have failed again");
        run(home, "resolve", "--unreadable", "--run", "1", "--note", "corrected");
        assertThat(lines()).containsExactly("Resolved 2 records.");

        run(home, "rejects", "--unresolved");
        assertThat(lines().stream().skip(1).map(line -> line.replaceAll(" .*", "")))
                .containsExactly("in.csv:9", "tuesday", "both");
        assertThat(run(home, "resolve", "monday", "--note", "again")).isEqualTo(1);
    }

    @Test
    void followTellsProgressWithAnEstimateAndThenTheResult() throws Exception {
        try (EtlTrail trail = open()) {
            trail.run("load", run -> {});
            Run run = trail.job("load").start();
            Step step = run.startStep("copy");
            trail.flush();
            CompletableFuture<Integer> shown = CompletableFuture.supplyAsync(() -> run(home, "show", "--follow"));
            await().until(() -> err.toString().contains("copy: no counts"));
            step.inserted(12);
            await().until(() -> err.toString().contains("copy: 12 written"));
            step.succeed();
            run.succeed();

            assertThat(shown.get(30, TimeUnit.SECONDS)).isZero();
            assertThat(err.toString()).contains("the usual");
            assertThat(out.toString()).startsWith("load  SUCCEEDED");
        }
    }

    @Test
    void controlCharactersStayHarmless() {
        String text = "a\u001b[2J\u202e\rb";
        try (EtlTrail trail = open()) {
            trail.run(text, run -> {});
            Run run = trail.job(text).start();
            run.step(text, step -> step.record(text).rejected(text, text));
            run.fail(new IllegalStateException(text));
        }
        for (String command : List.of("check", "compare 1 2", "rejects --by-cause", "rejects --unresolved")) {
            run(home, command.split(" ", -1));
            assertThat(out.toString() + err).contains("a\\u001b[2J").doesNotContain("\u001b", "\u202e", "\rb");
        }
    }

    @Test
    void serveRefusesToStartUnsafelyOrInVain() {
        assertThat(run(home, "serve", "--bind", "0.0.0.0")).isEqualTo(2);
        assertThat(err.toString()).contains("ETLTRAIL_DASHBOARD_PASSWORD");
        assertThat(run(home, "serve", "--port", "0")).isEqualTo(1);
        assertThat(err.toString()).contains("There is no store");
        try (Served first = Served.on(month)) {
            assertThat(run(month, "serve", "--port", Integer.toString(first.port())))
                    .isEqualTo(1);
            assertThat(err.toString()).contains("Try another --port");
        }
    }

    private EtlTrail open() {
        return EtlTrail.builder().home(home).open();
    }

    private List<String> lines() {
        return out.toString().lines().toList();
    }

    private int run(Path store, String... arguments) {
        out = new StringWriter();
        err = new StringWriter();
        return Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(Stream.of(arguments), Stream.of("--home", store.toString()))
                        .toArray(String[]::new));
    }
}
