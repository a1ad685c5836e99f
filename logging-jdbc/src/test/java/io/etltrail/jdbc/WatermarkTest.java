package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Status;
import io.etltrail.Watermark;
import io.etltrail.Window;
import io.etltrail.jdbc.internal.read.Marks;
import java.time.Duration;
import java.time.Instant;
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
        trail.run("job", run -> windows.add(run.window(IDS, () -> 3L)));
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

    private String nextFrom() {
        return session(session -> new Marks(session).list().get(0).nextFrom());
    }

    private String mark() {
        return db.row("SELECT mark_value FROM etl_watermark");
    }
}
