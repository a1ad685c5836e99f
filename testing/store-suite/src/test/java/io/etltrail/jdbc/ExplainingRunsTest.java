package io.etltrail.jdbc;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import io.etltrail.query.Estimate;
import io.etltrail.query.EventFilter;
import io.etltrail.query.EventInfo;
import io.etltrail.query.LogReader;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.Page;
import io.etltrail.query.RunInfo;
import io.etltrail.spi.EventEntry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run's events by a filter, its usual run, and its estimate. */
class ExplainingRunsTest extends OnEachDatabase {
    private final HandClock time = new HandClock();
    private EtlTrail trail;
    private LogReader log;

    @BeforeEach
    void open() {
        trail = builder().clock(time.clock()).open();
        log = LogReader.builder().trail(trail).clock(time.clock()).open();
    }

    @AfterEach
    void close() {
        log.close();
        trail.close();
    }

    @Test
    void eventsAreFoundByKindStepAndLiteralTextInEitherOrder() {
        Run run = trail.job("load").start();
        run.info("100 rows!");
        Step step = run.startStep("Copy");
        List.of("100% of A_B [x]", "1000 of AxB", "Größe c:\\in").forEach(step::info);
        step.warning("a real warning");
        step.event(EventEntry.WARNING, "a skip", EventEntry.SKIPPED, null);
        EventFilter all = EventFilter.of(log.run("last"));

        assertThat(log.countEvents(all))
                .containsExactly(
                        entry("OnInformation", 4L),
                        entry("OnPreExecute", 2L),
                        entry("OnWarning", 1L),
                        entry(EventInfo.SKIP, 1L));
        assertThat(messages(all.withKind("OnWarning"))).containsExactly("a real warning");
        assertThat(messages(all.withKind(EventInfo.SKIP))).containsExactly("a skip");
        // Babelfish's LIKE misses an escaped character that follows a percent sign.
        for (String text : List.of("100%", "a_b", isBabelfish() ? "B [X]" : "[X]")) {
            assertThat(messages(all.containing(text))).as(text).containsExactly("100% of A_B [x]");
        }
        assertThat(messages(all.containing(isBabelfish() ? "s!" : "!"))).containsExactly("100 rows!");
        assertThat(messages(all.containing("größe C:\\i"))).containsExactly("Größe c:\\in");
        assertThat(log.countEvents(all.containing("copy")))
                .isEqualTo(log.countEvents(all.withStep(step.id().toString())))
                .containsEntry("OnInformation", 3L);

        EventFilter newest = all.withKind("OnInformation").newestFirst();
        Page<EventInfo> first = log.events(newest).page(3, null);
        assertThat(first.items().get(0).message()).startsWith("Größe");
        assertThat(log.events(newest).page(3, first.next()).items())
                .extracting(EventInfo::message)
                .containsExactly("100 rows!");
    }

    private List<String> messages(EventFilter filter) {
        return log.events(filter).stream().map(EventInfo::message).toList();
    }

    @Test
    void aSlowNightIsNotTheUsualAndAnEstimateGoesByTheRunningStep() {
        RunInfo usual = night(100);
        RunInfo slow = night(900);
        assertThatThrownBy(() -> log.compareWithUsual(usual)).isInstanceOf(NotFoundException.class);
        assertThat(log.estimate(slow)).isEmpty();

        Run run = trail.job("load").start();
        assertThat(log.compareWithUsual(log.run("last")).first()).isEqualTo(usual);
        assertThat(estimateAfter(10).msLeft()).as("by the whole run").isEqualTo(120_000);
        Step extract = run.startStep("extract");
        assertThat(estimateAfter(40).msLeft()).as("by the step's time").isEqualTo(60_000 + 30_000);
        assertThat(estimateAfter(160).msLeft()).as("beyond it, with no rows").isNull();
        extract.inserted(250);
        await().untilAsserted(() ->
                assertThat(estimateAfter(0).msLeft()).as("by its rate").isEqualTo(600_000 + 30_000));
        time.end(extract, Duration.ZERO, null);
        run.startStep("index");
        assertThat(estimateAfter(5).msLeft())
                .as("a late start does not shorten a step")
                .isEqualTo(25_000);

        trail.job("load").restartOf(run.id()).start();
        assertThat(log.estimate(log.run("last"))).isEmpty();
    }

    private Estimate estimateAfter(int seconds) {
        time.pass(ofSeconds(seconds));
        return log.estimate(log.run("last")).orElseThrow();
    }

    private RunInfo night(int seconds) {
        Run run = trail.job("load").start();
        Step extract = run.startStep("extract");
        extract.inserted(1_000);
        time.end(extract, ofSeconds(seconds), null);
        time.end(run.startStep("index"), ofSeconds(30), null);
        time.end(run, Duration.ZERO, null);
        return log.run("last");
    }
}
