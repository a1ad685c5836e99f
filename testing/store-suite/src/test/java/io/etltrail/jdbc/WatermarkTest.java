package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Status;
import io.etltrail.Watermark;
import io.etltrail.Window;
import io.etltrail.jdbc.internal.manage.JdbcWatermarks;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatermarkTest extends OnEachDatabase {

    private static final Watermark<Long> IDS = Watermark.of("ids", 100, 5);

    private EtlTrail trail;

    @BeforeEach
    void open() {
        trail = builder().open();
    }

    @AfterEach
    void close() {
        if (trail != null) {
            trail.close();
        }
    }

    @Test
    void eachLoadStartsWhereTheLastGoodOneEndedLessTheOverlap() {
        List<Window<Long>> windows = new ArrayList<>();

        trail.run("job", run -> windows.add(run.window(IDS, () -> 120L)));
        trail.run("job", run -> windows.add(run.window(IDS, () -> null)));
        trail.run("job", run -> windows.add(run.window(IDS, () -> 120L)));
        assertThatThrownBy(() -> trail.run("job", run -> {
                    windows.add(run.window(IDS, () -> 130L));
                    throw new IllegalStateException();
                }))
                .isInstanceOf(IllegalStateException.class);
        trail.run("job", run -> windows.add(run.window(IDS, () -> 140L)));

        assertThat(windows)
                .extracting(window -> window.from() + " " + window.to())
                .containsExactly("100 120", "115 120", "115 120", "115 130", "115 140");
        assertThat(nextFrom()).isEqualTo("135");

        trail.run("job", run -> run.window(Watermark.of("ids", 100, 50), () -> null));
        assertThat(nextFrom()).isEqualTo("100");
    }

    @Test
    void aLoadThatFindsNothingNewerDoesNotAdvanceItAlsoInARestart() {
        trail.run("job", run -> run.window(IDS, () -> 120L));
        db.execute("UPDATE etl_watermark SET changed_at = '2020-01-01 00:00:00.000'");
        String changedAt = db.row("SELECT changed_at FROM etl_watermark");

        trail.run("job", run -> run.window(IDS, () -> 120L));
        trail.run("job", run -> run.window(IDS, () -> null));
        Run failed = trail.job("job").start();
        failed.window(IDS, () -> 120L);
        failed.fail(new IllegalStateException());
        assertThat(trail.job("job").restartOf(failed.id()).run(run -> run.window(IDS, () -> 130L)))
                .isEqualTo(Status.SUCCEEDED);
        new JdbcWatermarks(database(), Database.Access.MANAGE).reset("ids", "120", "120", "ops");
        trail.flush();

        assertThat(db.rows("SELECT result FROM etl_watermark_history ORDER BY history_id"))
                .containsExactly("ADVANCED", "UNCHANGED", "UNCHANGED", "FAILED", "UNCHANGED", "RESET");
        assertThat(db.row("SELECT changed_at FROM etl_watermark")).isEqualTo(changedAt);
        assertThat(db.rows("SELECT message FROM etl_events WHERE message LIKE 'The watermark%'"))
                .containsExactlyInAnyOrder(
                        "The watermark 'ids' advanced to 120.",
                        "The watermark 'ids' is unchanged at 120.",
                        "The watermark 'ids' is unchanged at 120.",
                        "The watermark 'ids' is unchanged at 120.");
    }

    @Test
    void aLoadThatLeavesItUnchangedIsNotInTheWayOfAnOverlappingOne() {
        trail.run("job", run -> run.window(IDS, () -> 120L));

        Status outer = trail.run("job", run -> {
            run.window(IDS, () -> 130L);
            assertThat(trail.run("idle", idle -> idle.window(IDS, () -> null))).isEqualTo(Status.SUCCEEDED);
        });

        assertThat(outer).isEqualTo(Status.SUCCEEDED);
        assertThat(mark()).isEqualTo("130");
    }

    @Test
    void aTimestampKeepsItsNanoseconds() {
        Instant newest = Instant.parse("2027-01-01T10:00:00.123456789Z");
        Watermark<Instant> changes = Watermark.of("changes", Instant.EPOCH, Duration.ofMinutes(5));

        trail.run("job", run -> run.window(changes, () -> newest));

        trail.run(
                "job",
                run -> assertThat(run.window(changes, () -> newest).from()).isEqualTo(newest.minusSeconds(300)));
        assertThatThrownBy(() -> trail.run("job", run -> run.window(Watermark.of("changes", 0, 0), () -> 1L)))
                .hasMessageContaining("not a Long");
        assertThat(nextFrom()).isEqualTo("2027-01-01T09:55:00.123456789Z");
    }

    @Test
    void rejectsHoldItBackUnlessTheUserPassesThem() {
        for (Watermark<Long> watermark : List.of(IDS, IDS.passingRejects())) {
            Status status = trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        step.window(watermark, () -> 120L);
                        step.record(111).rejected("E1", "bad");
                    }));

            assertThat(status).isEqualTo(Status.SUCCEEDED);
            assertThat(mark()).isEqualTo(watermark.passesRejects() ? "120" : "100");
        }
        trail.flush();
        assertThat(db.row("SELECT message FROM etl_events WHERE event = 'OnWarning'"))
                .contains("stays where it is", "the step 'load' rejected 1", "passingRejects()");
    }

    @Test
    void aStepHoldsOnlyTheWindowsThatWereOpenBeforeItEnded() {
        trail.run("job", run -> {
            run.window(Watermark.of("earlier", 0, 0), () -> 7L);
            run.step("import", step -> step.rejected(4));
            run.window(IDS, () -> 120L);
        });

        assertThat(db.rows("SELECT mark_value FROM etl_watermark ORDER BY watermark_name"))
                .containsExactly("0", "120");
    }

    @Test
    void everyStepOfARestartMayBeWorkingOnTheWindowThatItInherits() {
        Run failed = trail.job("job").start();
        failed.window(IDS, () -> 120L);
        failed.fail(new IllegalStateException());

        trail.job("job").restartOf(failed.id()).run(run -> {
            run.step("merge what was staged", step -> step.rejected(1));
            run.window(IDS, () -> 120L);
        });

        assertThat(mark()).isEqualTo("100");
    }

    @Test
    void aRestartGetsTheSameWindow() {
        Run failed = trail.job("job").start();
        Window<Long> window = failed.window(IDS, () -> 120L);
        failed.fail(new IllegalStateException());

        Run failedEarly = trail.job("job").restartOf(failed.id()).start();
        failedEarly.fail(new IllegalStateException());
        trail.flush();

        trail.job("job")
                .restartOf(failedEarly.id())
                .run(run -> assertThat(run.window(IDS, () -> 999L)).isEqualTo(window));

        assertThat(mark()).isEqualTo("120");
    }

    @Test
    void ofTwoOverlappingRunsOnlyOneAdvancesIt() {
        Run slow = trail.job("job").start();
        slow.window(IDS, () -> 110L);

        trail.run("job", run -> run.window(IDS, () -> 120L));
        slow.succeed();

        assertThat(slow.status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
        assertThat(mark()).isEqualTo("120");
    }

    @Test
    void aFailedAdvanceIsNoSuccess() {
        Status status = trail.run("job", run -> {
            run.window(IDS, () -> 120L);
            db.execute("DROP TABLE etl_watermark_history");
        });

        assertThat(status).isEqualTo(Status.COMPLETED_WITH_ERRORS);
        assertThat(mark()).isEqualTo("100");
    }

    @Test
    void aRowFromTheFarFutureHidesNoLaterRowAlsoAfterARestart() {
        Watermark<Instant> changes = Watermark.of("changes", Instant.EPOCH, Duration.ZERO);
        Instant wrong = Instant.parse("2207-01-01T00:00:00Z");
        Instant start = Instant.now();
        Run failed = trail.job("job").start();
        Window<Instant> window = failed.window(changes, () -> wrong);
        failed.fail(new IllegalStateException());
        Status restarted = trail.job("job")
                .restartOf(failed.id())
                .run(run -> assertThat(run.window(changes, () -> wrong)).isEqualTo(window));

        Instant written = Instant.now();
        trail.run("job", run -> {
            Window<Instant> next = run.window(changes, () -> wrong);
            assertThat(written).isAfter(next.from()).isBeforeOrEqualTo(next.to());
        });

        assertThat(restarted).isEqualTo(Status.SUCCEEDED);
        assertThat(window.to()).isBetween(start, written);
        assertThat(Instant.parse(mark()))
                .isBetween(start.minusSeconds(301), Instant.now().minusSeconds(300));
        trail.flush();
        assertThat(db.rows("SELECT message FROM etl_events WHERE event = 'OnWarning'"))
                .hasSize(2)
                .allMatch(warning -> warning.contains("dated 2207-01-01T00:00:00Z"));
    }

    @Test
    void aSourceThatStartsAnewIsAnErrorAlsoInARestartUntilTheMarkIsReset() {
        trail.run("job", run -> run.window(IDS, () -> 1_000L));
        Run failed = trail.job("job").start();
        failed.window(IDS, () -> 120L);
        failed.fail(new IllegalStateException());

        assertThat(trail.job("job").restartOf(failed.id()).run(run -> run.window(IDS, () -> 120L)))
                .isEqualTo(Status.COMPLETED_WITH_ERRORS);
        assertThat(trail.run("job", run -> run.window(IDS, () -> 120L))).isEqualTo(Status.COMPLETED_WITH_ERRORS);
        trail.flush();
        assertThat(runs().get(0).progress().error())
                .contains("at 1000", "only 120", "etltrail watermark \"ids\" --reset VALUE", "toleratingDeletes()");
        assertThat(trail.run("job", run -> run.window(IDS, () -> null))).isEqualTo(Status.SUCCEEDED);
        assertThat(trail.run("job", run -> run.window(IDS.toleratingDeletes(), () -> 120L)))
                .isEqualTo(Status.SUCCEEDED);
        assertThat(mark()).isEqualTo("1000");

        JdbcWatermarks marks = new JdbcWatermarks(database(), Database.Access.MANAGE);
        marks.reset("ids", marks.current(IDS, "Long").value(), "100", "ops");
        assertThat(trail.run("job", run -> run.window(IDS, () -> 120L))).isEqualTo(Status.SUCCEEDED);
        assertThat(mark()).isEqualTo("120");
    }

    @Test
    void aSourceThatGrowsPastAWatermarkThatWasAheadIsLoadedFromTheFirstValue() {
        trail.run("job", run -> run.window(IDS, () -> 1_000L));
        assertThat(trail.run("job", run -> run.window(IDS, () -> 120L))).isEqualTo(Status.COMPLETED_WITH_ERRORS);
        trail.run("job", run -> run.window(IDS, () -> null));

        Run failed = trail.job("job").start();
        assertThat(failed.window(IDS, () -> 1_100L)).isEqualTo(new Window<>(100L, 1_100L));
        failed.fail(new IllegalStateException());

        assertThat(load(1_200L)).isEqualTo(new Window<>(100L, 1_200L));
        assertThat(load(1_300L)).isEqualTo(new Window<>(1_195L, 1_300L));
        trail.flush();
        assertThat(db.rows("SELECT message FROM etl_events WHERE event = 'OnWarning'"))
                .filteredOn(warning -> warning.contains("was ahead of its source at 1000"))
                .hasSize(1);
        assertThat(db.row("SELECT note FROM etl_watermark_history WHERE result = 'RESET'"))
                .contains(failed.id().toString());
    }

    @Test
    void aSourceThatWasBrieflyBehindIsReadAgainOnlyOnce() {
        load(1_000L);
        trail.run("job", run -> run.window(IDS, () -> 990L));

        assertThat(load(1_000L)).isEqualTo(new Window<>(100L, 1_000L));
        assertThat(load(1_000L)).isEqualTo(new Window<>(995L, 1_000L));
    }

    @Test
    void aResetOrToleratingDeletesSavesTheLoadFromTheFirstValue() {
        load(1_000L);
        trail.run("job", run -> run.window(IDS, () -> 990L));
        new JdbcWatermarks(database(), Database.Access.MANAGE).reset("ids", "1000", "1000", "ops");
        assertThat(load(1_100L)).isEqualTo(new Window<>(995L, 1_100L));

        trail.run("job", run -> run.window(IDS, () -> 990L));
        trail.run(
                "job",
                run -> assertThat(run.window(IDS.toleratingDeletes(), () -> 1_200L))
                        .isEqualTo(new Window<>(1_095L, 1_200L)));
        assertThat(mark()).isEqualTo("1200");
    }

    @Test
    void anOlderWindowDoesNotAdvanceAWatermarkThatWasFoundAheadSince() {
        load(1_000L);
        Run failed = trail.job("job").start();
        failed.window(IDS, () -> 1_100L);
        failed.fail(new IllegalStateException());
        trail.run("job", run -> run.window(IDS, () -> 120L));

        trail.job("job").restartOf(failed.id()).run(run -> run.window(IDS, () -> 120L));

        assertThat(mark()).isEqualTo("1000");
        assertThat(load(1_200L)).isEqualTo(new Window<>(100L, 1_200L));
    }

    @Test
    void withoutAZoneADateThatIsHoursAheadHidesNoLaterRow() {
        for (ZoneId zone : List.of(ZoneId.systemDefault(), ZoneId.of("Pacific/Auckland"))) {
            Watermark<LocalDateTime> local =
                    Watermark.of("in " + zone, LocalDateTime.parse("2020-01-01T00:00"), Duration.ZERO);
            LocalDateTime wrong = LocalDateTime.now(zone).plusHours(3);
            trail.run("job", run -> run.window(local, () -> wrong));

            LocalDateTime written = LocalDateTime.now(zone);
            trail.run("job", run -> {
                Window<LocalDateTime> window = run.window(local, () -> wrong);
                assertThat(written).isAfter(window.from()).isBeforeOrEqualTo(window.to());
            });
        }
    }

    @Test
    void theRepeatedHourIsReadAgainWithOrWithoutAZone() {
        Watermark<LocalDateTime> local = Watermark.of("local", LocalDateTime.parse("2020-01-01T00:00"), Duration.ZERO);
        for (String time : List.of("02:55", "02:10", "02:00", "03:05")) {
            LocalDateTime row = LocalDateTime.parse("2025-10-26T" + time);
            Status status = trail.run("job", run -> {
                Window<LocalDateTime> window = run.window(local, () -> row);
                assertThat(row).isAfter(window.from()).isBeforeOrEqualTo(window.to());
            });
            assertThat(status).isEqualTo(Status.SUCCEEDED);
        }
        assertThat(nextFrom()).as("Athens repeats this hour").isEqualTo("2025-10-26T02:59:59");

        trail.run("job", run -> run.window(local.inZone(ZoneId.of("Europe/Berlin")), () -> null));
        assertThat(nextFrom()).isEqualTo("2025-10-26T03:05");
    }

    @Test
    void aStoreThatIsMadeAgainDoesNotRestartIt() throws Exception {
        trail.run("job", run -> run.window(IDS, () -> 120L));
        trail.close();
        if (product == Product.SQLITE) {
            Files.delete(folder.resolve("log.db"));
        } else {
            String name = db.url().replaceFirst(".*(etltrail_test_\\w+).*", "$1");
            Servers.shared(product).admin().execute("DROP DATABASE " + name, "CREATE DATABASE " + name);
        }
        trail = builder().open();

        for (int night = 0; night < 2; night++) {
            assertThatThrownBy(() -> trail.run("job", run -> run.window(IDS, () -> 130L)))
                    .hasMessageContainingAll("no longer there", "last saw it at 120", "--create VALUE");
        }
        new JdbcWatermarks(database(), Database.Access.MANAGE).create("ids", "Long", "120");
        trail.run("job", run -> assertThat(run.window(IDS, () -> 130L)).isEqualTo(new Window<>(115L, 130L)));
    }

    /** Runs a load that must succeed, and returns its window. */
    private Window<Long> load(long newest) {
        Run run = trail.job("job").start();
        Window<Long> window = run.window(IDS, () -> newest);
        run.succeed();
        assertThat(run.status()).isEqualTo(Status.SUCCEEDED);
        return window;
    }

    private String nextFrom() {
        return read(log -> log.watermarks().get(0).nextFrom());
    }

    private String mark() {
        return db.row("SELECT mark_value FROM etl_watermark");
    }
}
