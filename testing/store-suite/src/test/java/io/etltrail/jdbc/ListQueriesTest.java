package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Status;
import io.etltrail.Step;
import io.etltrail.Watermark;
import io.etltrail.query.Gaps;
import io.etltrail.query.LogReader;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.RunSummary;
import io.etltrail.query.StepSummary;
import io.etltrail.query.WatermarkHold;
import io.etltrail.testing.Product;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the dashboard's lists ask: filters, sums, near keys, holds and gaps. */
class ListQueriesTest extends OnEachDatabase {

    private static final Instant NOON = Instant.parse("2026-11-10T12:00:00Z");

    @Test
    void aParameterIsComparedExactlyWhateverItContains() {
        Random random = new Random(19);
        List<String> texts = new ArrayList<>(List.of(
                "a",
                "A",
                "a ",
                "%",
                "_",
                "a%",
                "ab",
                "a_",
                "\\",
                "\"",
                "!",
                "[a]",
                "é😀",
                "a\nb",
                "",
                ",",
                ":",
                "x".repeat(900) + 1));
        texts.add("x".repeat(900) + 2);
        List<String> names = List.of("a", "A", "_", "%", ",", ":", "x\"a");
        try (EtlTrail trail = builder().open()) {
            for (int i = 0; i < 2 * texts.size(); i++) {
                trail.job("load")
                        .parameter(names.get(random.nextInt(names.size())), texts.get(random.nextInt(texts.size())))
                        .parameter(names.get(random.nextInt(names.size())), texts.get(i / 2))
                        .run(run -> {});
            }
        }
        List<RunInfo> all = runs();
        try (LogReader log = reader().open()) {
            for (String value : texts) {
                assertThat(log.runs(RunFilter.all().withParameter(null, value))
                                .page(1, null)
                                .items())
                        .hasSize(1);
                assertThat(PagingTest.inPagesOfTwo(log.runs(RunFilter.all().withParameter(null, value))))
                        .isEqualTo(all.stream()
                                .filter(run -> run.parameters().containsValue(value))
                                .toList());
                for (String name : names) {
                    assertThat(log.runs(RunFilter.ofJob("load").withParameter(name, value))
                                    .first(9))
                            .isEqualTo(all.stream()
                                    .filter(run -> value.equals(run.parameters().get(name)))
                                    .toList());
                }
            }
        }
    }

    @Test
    void runsAreFilteredAndSummedUpTogetherWithThoseOfPlainSql() {
        for (int day = 0; day < 4; day++) {
            try (EtlTrail trail =
                    builder().clock(Clock.fixed(day(day), ZoneOffset.UTC)).open()) {
                trail.run("load", run -> run.step("copy", step -> step.inserted(10)));
                Run other = trail.job("load").start();
                other.step("copy", step -> step.record("K").rejected("E1", "no"));
                other.fail(new IllegalStateException("no"));
                trail.run("Load", run -> run.step("copy", step -> step.inserted(1_000)));
            }
        }
        db.execute(
                "INSERT INTO ProcessLogMaster (process_master_name, datetime_start, complete, success, elapsed_ms, rows_inserted)"
                        + " VALUES ('load', '2026-11-11 12:00:00', 1, 0, 77000, 5)",
                "UPDATE etl_run_log SET status = 'RUNNING', ended_at = NULL, journal_id = 'dead' WHERE master_id = 10");
        try (LogReader log = reader().open()) {
            RunFilter twoDays = RunFilter.ofJob("load").startedBetween(day(0.4), day(3));
            assertThat(log.runs(twoDays.withStatus(Status.FAILED, Status.STOPPED))
                            .first(9))
                    .extracting(RunInfo::masterId)
                    .containsExactlyInAnyOrder(8, 5, 13);
            assertThat(PagingTest.inPagesOfTwo(
                            log.runs(RunFilter.all().withStatus(Status.SUCCEEDED, Status.UNRESPONSIVE, Status.FAILED))))
                    .isEqualTo(runs());
            assertThat(log.startOfNewest(RunFilter.ofJob("load"), 3)).contains(day(2));
            assertThat(log.startOfNewest(twoDays, 5)).isEmpty();
            assertThat(log.lastHeartbeats(runs())).isEqualTo(Map.of(10, day(3)));

            List<RunSummary> sums = log.summarize("load", List.of(day(-1), day(0), day(3), day(4)));
            assertThat(sums)
                    .extracting(RunSummary::runs, RunSummary::rows)
                    .containsExactly(
                            tuple(Map.of(), null),
                            tuple(Map.of(Status.SUCCEEDED, 3L, Status.FAILED, 4L), 38L),
                            tuple(Map.of(Status.UNRESPONSIVE, 1L, Status.FAILED, 1L), 11L));
            assertThat(sums.get(1).longestMs()).isEqualTo(77_000);
            assertThatThrownBy(() -> log.summarize("load", List.of(day(1), day(1))))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThat(log.runs(RunFilter.all()).page(1, "999999999999999999_1").items())
                    .hasSize(1);
        }
    }

    @Test
    void aReaderThatKnowsOurIdsStillFindsEveryRunOfPlainSql() {
        String plain = "INSERT INTO ProcessLogMaster (process_log_master_id, process_master_name) VALUES ";
        assumeTrue(product != Product.SQLSERVER, "Its identity columns take no values.");
        try (EtlTrail trail = builder().open();
                LogReader log = LogReader.open(trail)) {
            for (int i = 0; i < 6; i++) {
                trail.run("own", run -> {});
            }
            trail.flush();
            db.execute(
                    "DELETE FROM ProcessLogMaster WHERE process_log_master_id = 3",
                    "DELETE FROM etl_run_log WHERE master_id = 3");
            for (int i = 0; i < 12; i++) {
                assertThat(log.jobs()).containsExactly("own");
            }
            // As if the transaction that took the id 3 had committed only now.
            db.execute(plain + "(3, 'between'), (-1, 'before'), (7, 'after')");
            assertThat(log.jobs()).containsExactly("after", "before", "between", "own");
            assertThat(log.runs(RunFilter.all()).first(99)).hasSize(8);

            db.execute("DELETE FROM ProcessLogMaster", "DELETE FROM etl_run_log", plain + "(5, 'anew')");
            assertThat(log.jobs()).containsExactly("anew");
        }
    }

    private static Instant day(double number) {
        return NOON.plusSeconds((long) (number * 86_400));
    }

    @Test
    void stepsAreSummedUpByRunAndWorker() {
        try (EtlTrail trail = builder().open()) {
            trail.run("load", run -> run.step("extract", step -> step.inserted(1)));
            Run run = trail.job("load").start();
            Step manager = run.startStep("split");
            for (int i = 0; i < 3; i++) {
                manager.partition("copy", "part" + i, part -> part.inserted(7));
            }
            manager.fail(new IllegalStateException("no"));
            run.step("split", step -> {});
            run.close();
        }
        assertThat(this.<List<StepSummary>>read(log -> log.summarizeSteps(runs())))
                .extracting(StepSummary::masterId, StepSummary::name, StepSummary::steps)
                .containsExactly(
                        tuple(1, "extract", Map.of(Status.SUCCEEDED, 1L)),
                        tuple(2, "split", Map.of(Status.FAILED, 1L, Status.SUCCEEDED, 1L)),
                        tuple(2, "copy", Map.of(Status.SUCCEEDED, 3L)));
    }

    @Test
    void keysAreNearIfTheyStartWithASpellingOfTheText() {
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "load",
                    run -> run.step("copy", step -> {
                        for (int i = 0; i < 30; i++) {
                            step.record("ORD-4700").inserted();
                        }
                        Stream.of(
                                        "4711",
                                        "47110",
                                        "ORD-4711",
                                        "ORD-47110",
                                        "Ord-47😀",
                                        "ORD-48",
                                        "ord-4711  ",
                                        "a%b",
                                        "axb",
                                        "ÄB")
                                .forEach(key -> step.record(key).inserted());
                    }));
        }
        try (LogReader log = reader().open()) {
            assertThat(log.keysNear("\u00a04711 ", 9)).containsExactly("4711", "47110");
            assertThat(log.keysNear("4711", 9)).containsExactly("47110");
            assertThat(log.keysNear("ord-4711", 9)).containsExactly("ORD-4711", "ord-4711  ", "ORD-47110");
            assertThat(log.keysNear("ORD-47", 9))
                    .containsExactly("ORD-4700", "ORD-4711", "ORD-47110", "Ord-47😀", "ord-4711  ");
            assertThat(log.keysNear("ORD-47", 2)).containsExactly("ORD-4700", "ORD-4711");
            assertThat(log.keysNear("a%", 9)).containsExactly("a%b");
            assertThat(log.keysNear("äb", 9)).containsExactly("ÄB");
            for (String none : List.of(" ", "ORD-49", "\0", "O".repeat(5_000))) {
                assertThat(log.keysNear(none, 9)).isEmpty();
            }
        }
    }

    @Test
    void aHoldDatesFromItsFirstRunAndLastsUntilAGoodLoad() {
        try (EtlTrail trail = builder().open();
                LogReader log = LogReader.open(trail)) {
            load(trail, 10, false).succeed();
            assertThat(log.holds()).isEmpty();
            load(trail, 20, true).succeed();
            Instant since = log.windows("orders").first(1).get(0).changedAt();
            Run last = load(trail, 30, true);
            last.succeed();
            load(trail, 40, false).fail(new IllegalStateException("no"));
            WatermarkHold hold = log.holds().get("orders");
            assertThat(hold.since()).isEqualTo(since);
            assertThat(hold.runId()).isEqualTo(last.id().toString());
            assertThat(hold.reason()).contains("rejected");
            load(trail, 50, false).succeed();
            assertThat(log.holds()).isEmpty();
        }
    }

    private static Run load(EtlTrail trail, long newest, boolean rejects) {
        Run run = trail.job("load").start();
        run.window(Watermark.of("orders", 0L, 0L), () -> newest);
        if (rejects) {
            run.step("copy", step -> step.record("K").rejected("E1", "no"));
        }
        return run;
    }

    @Test
    void theJobsThatOnlyCountAKindsSuccessesAreFound() {
        for (boolean onlyCounts : List.of(true, false)) {
            try (EtlTrail trail = builder().storeFailuresOnly(onlyCounts).open()) {
                trail.run(onlyCounts ? "counting" : "keeping", run -> {
                    run.step("orders", step -> step.record("A").inserted());
                    run.step("items", step -> step.record("B").rejected("E1", "no"));
                });
            }
        }
        try (LogReader log = reader().open()) {
            assertThat(log.jobsOnlyCounting(List.of("orders", "items"))).containsExactly("counting");
            assertThat(log.jobsOnlyCounting(List.of("items"))).isEmpty();
        }
    }

    @Test
    void everyKindOfGapIsFound() {
        for (int day = 0; day < 3; day++) {
            try (EtlTrail trail =
                    builder().clock(Clock.fixed(day(day), ZoneOffset.UTC)).open()) {
                trail.run("load", run -> {});
                trail.run("other", run -> {});
            }
        }
        try (LogReader log = reader().open()) {
            assertThat(log.gapsOfJob(null)).isEqualTo(new Gaps(List.of(), null));
            db.execute(
                    "UPDATE etl_run_log SET has_gap = 1, records_purge = 2, rejects_purge = 2 WHERE master_id = 1",
                    "UPDATE etl_run_log SET has_refused = 1 WHERE master_id = 2",
                    "UPDATE etl_run_log SET journal_id = NULL, rejects_purge = 1 WHERE master_id = 3",
                    "UPDATE etl_run_log SET status = 'ABANDONED', ended_at = NULL, records_purge = 2 WHERE master_id = 6");
            assertThat(log.gapsOfJob(null)).isEqualTo(new Gaps(List.of(6, 3, 2, 1), day(2)));
            assertThat(log.gapsOfJob("load")).isEqualTo(new Gaps(List.of(3, 1), day(1)));
        }
    }
}
