package io.etltrail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {

    @TempDir
    Path folder;

    private final AtomicLong clockOffsetMs = new AtomicLong();
    private Path home;
    private EtlTrail trail;

    @BeforeEach
    void open() {
        home = folder.resolve("home");
        InstantSource time = () -> Instant.now().plusMillis(clockOffsetMs.get());
        trail = EtlTrail.builder()
                .home(home)
                .clock(time.withZone(ZoneOffset.UTC))
                .open();
    }

    @AfterEach
    void close() {
        trail.close();
    }

    private Recorder log() {
        trail.flush();
        return Recorder.storeOf(home);
    }

    @Test
    void anExceptionReachesTheCallerAndIsOneEventAtItsSource() {
        IOException failure = new IOException("outer", new SQLException("the root", "08001", 17));

        assertThatThrownBy(() -> trail.run(
                        "job",
                        run -> run.step(
                                "a",
                                a -> a.step("b", b -> {
                                    throw failure;
                                }))))
                .isSameAs(failure);

        assertThat(log().lastRun().state().error())
                .isEqualTo("SQLException: the root [SQLState 08001, vendor code 17]\nwrapped in IOException: outer");
        assertThat(log().events())
                .containsExactly(
                        "job OnPreExecute",
                        "a OnPreExecute",
                        "b OnPreExecute",
                        "b OnError",
                        "b OnTaskFailed",
                        "b OnPostExecute",
                        "a OnTaskFailed",
                        "a OnPostExecute",
                        "job OnPostExecute");
    }

    @Test
    void aScopeThatIsClosedOrLeftWithNoOutcomeHasFailed() {
        Status status = trail.run("job", run -> {
            run.startStep("closed").close();
            run.startStep("left");
        });

        assertThat(status).isEqualTo(Status.COMPLETED_WITH_ERRORS);
        assertThat(log().steps().values())
                .extracting(step -> step.state().status())
                .containsExactly(Status.FAILED, Status.FAILED);
    }

    @Test
    void anInterruptedRunIsStoppedAndItsLogIsWhole() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> trail.run(
                        "job",
                        run -> run.step("step", step -> {
                            step.record("k").written();
                            throw new InterruptedException();
                        })))
                .isInstanceOf(InterruptedException.class);
        trail.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(log().lastRun().state().status()).isEqualTo(Status.STOPPED);
        assertThat(log().rows()).hasSize(1);
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aChunkIsWrittenOnlyOnceItCommits() {
        trail.run(
                "job",
                run -> run.step("step", step -> {
                    try (Chunk chunk = step.chunk()) {
                        chunk.record("retried").inserted();
                        chunk.discard();
                        chunk.record("retried").inserted();
                        chunk.commit(() -> assertThat(log().rows()).isEmpty());
                        chunk.record("unsure").updated();
                        assertThatThrownBy(() -> chunk.commit(() -> {
                                    throw new SQLException("no reply");
                                }))
                                .hasMessage("no reply");
                        chunk.record("undone").deleted();
                        chunk.record("bad").rejected("E1", "bad");
                    }
                }));

        assertThat(log().rows())
                .extracting(row -> row.key() + " " + row.outcome())
                .containsExactly("retried INSERTED", "unsure IN_DOUBT", "bad REJECTED", "undone ROLLED_BACK");
        assertThat(log().steps().get("step").counts())
                .hasToString("1 written (1 inserted), 1 rejected, 1 rolled back, 1 in doubt");
        assertThat(log().lastRun().state().status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
    }

    @Test
    void whatARetryRejectsOrFiltersAgainIsLoggedOnce() {
        Consumer<Chunk> attempt = chunk -> {
            chunk.record("bad").rejected("E1", "bad");
            chunk.record("twice in the input").filtered();
            chunk.record("twice in the input").filtered();
            chunk.filtered(10);
        };

        trail.run(
                "job",
                run -> run.step("step", step -> {
                    try (Chunk chunk = step.chunk()) {
                        chunk.record("left out of the retry").rejected("E1", "bad");
                        chunk.record("retried alone").rejected("E1", "bad");
                        chunk.rejected(100);
                        attempt.accept(chunk);
                        chunk.discard();
                        attempt.accept(chunk);
                        chunk.discard();
                    }
                    try (Chunk chunk = step.chunk()) {
                        attempt.accept(chunk);
                        chunk.commit(() -> {});
                        chunk.record("retried alone").rejected("E1", "bad");
                        chunk.commit(() -> {});
                        chunk.record("bad").rejected("E2", "a further record with that key");
                        chunk.rejected(100);
                    }
                }));

        assertThat(log().steps().get("step").counts()).hasToString("12 filtered, 204 rejected");
        assertThat(log().rows()).hasSize(6);
    }

    @Test
    void rowsThatAreReadAndNeverAccountedForAreLost() {
        trail.run("job", run -> {
            run.step("extract", step -> step.read(100));
            run.step("load", step -> {
                step.read(100);
                step.inserted(90);
                step.inserted(-2);
            });
        });

        assertThat(log().steps().get("extract").counts()).hasToString("100 read");
        assertThat(log().steps().get("load").counts()).hasToString("100 read, 90 written (90 inserted), 10 lost");
        assertThat(log().steps().get("load").counts().get(Count.UPDATED)).isNull();
        assertThat(log().lastRun().state().error()).contains("'load' lost 10");
    }

    @Test
    void threadsShareAStep() {
        trail.run(
                "job",
                run -> run.step(
                        "step",
                        step -> IntStream.range(0, 8)
                                .mapToObj(thread -> CompletableFuture.runAsync(
                                        () -> IntStream.range(0, 2_000)
                                                .forEach(i -> step.record(thread + "-" + i)
                                                        .written()),
                                        work -> new Thread(work).start()))
                                .toList()
                                .forEach(CompletableFuture::join)));

        assertThat(log().rows().stream().map(RecordRow::position).distinct()).hasSize(16_000);
        assertThat(log().steps().get("step").counts().get(Count.WRITTEN)).isEqualTo(16_000);
    }

    @Test
    void durationsAreRightWhenTheClockSteps() throws Exception {
        for (long stepMs : new long[] {-3_600_000, 3_600_000}) {
            trail.run(
                    "job",
                    run -> run.step("step", step -> {
                        RecordLog record = step.record("k");
                        Thread.sleep(30);
                        clockOffsetMs.addAndGet(stepMs);
                        record.written();
                    }));

            State state = log().lastRun().state();
            assertThat(state.elapsedMs()).isBetween(30L, 60_000L);
            assertThat(state.endedAt()).isAfterOrEqualTo(state.startedAt());
        }
        assertThat(log().rows()).allMatch(row -> row.endedAtMs() >= row.startedAtMs());
    }

    @Test
    void progressForEveryRowIsAnEventForEachPercent() {
        trail.run("job", run -> IntStream.rangeClosed(1, 5_000).forEach(done -> run.progress(done, 5_000)));

        assertThat(log().all(EventEntry.class))
                .filteredOn(event -> event.event().equals("OnProgress"))
                .hasSize(101)
                .last()
                .extracting(EventEntry::message)
                .isEqualTo("5,000 of 5,000 (100%)");
    }

    @Test
    void closingWaitsForARunThatIsStillOpen() {
        Run run = trail.job("job").start();
        trail.close();

        run.step("late", step -> step.record("k").written());
        run.succeed();

        assertThat(Recorder.storeOf(home).lastRun().state().status()).isEqualTo(Status.SUCCEEDED);
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    @Test
    void theHomeIsTheOwnersAlone() throws IOException {
        assumeTrue(home.getFileSystem().supportedFileAttributeViews().contains("posix"));

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("journal"))))
                .isEqualTo("rwx------");
    }

    @Test
    void aWatermarkNeedsAHomeThatWasChosen() {
        assumeTrue(System.getenv("ETLTRAIL_HOME") == null);
        try (EtlTrail homeless = EtlTrail.builder().enabled(false).open()) {
            assertThatThrownBy(() -> homeless.run("job", run -> run.window(Watermark.of("ids", 0, 0), () -> 1L)))
                    .hasMessageContaining("needs etltrail.home");
        }
    }
}
