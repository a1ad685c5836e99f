package io.etltrail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.testing.OpenFiles;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Logs that are slow, down or broken, and the quota. */
class DeliveryTest {

    private static final long QUOTA = 1 << 20;
    private static final int RECORDS = 150_000;

    @TempDir
    Path home;

    private final Recorder other = new Recorder("other");
    private final AtomicLong largestJournal = new AtomicLong();

    @Test
    void atTheQuotaASlowLogSlowsTheJobAndLosesNothing() {
        other.onWrite = () -> LockSupport.parkNanos(100_000_000);

        try (EtlTrail trail = builder().open()) {
            load(trail);
        }

        assertThat(other.rows()).hasSize(RECORDS);
        assertThat(largestJournal.get()).isBetween(QUOTA / 2, QUOTA);
    }

    @Test
    void atTheQuotaAnOpenChunkThatHoldsBackTheOldestSegmentCostsNothing() {
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "waiting",
                    run -> run.step("wait", step -> {
                        try (Chunk chunk = step.chunk()) {
                            chunk.record("first").written();
                            chunk.commit(() -> load(trail));
                        }
                    }));
        }

        assertThat(other.rows()).hasSize(RECORDS + 1);
        assertThat(other.all(GapEntry.class)).isEmpty();
    }

    @Test
    void atTheQuotaALogThatIsDownLosesItsOldestSuccessesAndNoOtherLogLosesAnything() {
        other.onWrite = DeliveryTest::down;
        long dropped;
        try (EtlTrail trail = builder().open()) {
            load(trail);
            dropped = trail.health().logs().get(1).dropped();
        }
        assertThat(largestJournal.get()).isLessThanOrEqualTo(QUOTA);
        assertThat(Recorder.storeOf(home).rows()).hasSize(RECORDS);
        assertThat(Recorder.storeOf(home).all(GapEntry.class)).isEmpty();

        other.onWrite = () -> {};
        builder().open().close();

        assertThat(dropped)
                .isPositive()
                .isEqualTo(other.all(GapEntry.class).stream()
                        .mapToLong(GapEntry::entries)
                        .sum());
        assertThat(other.rows().stream().map(RecordRow::position).distinct())
                .hasSize(RECORDS - (int) dropped)
                .hasSameSizeAs(other.rows());
        assertThat(other.rows())
                .filteredOn(row -> row.outcome() == Outcome.REJECTED)
                .hasSize(RECORDS / 100);
        assertThat(other.rows().stream().anyMatch(row -> row.position() == RECORDS))
                .as("the newest are kept")
                .isTrue();
        assertThat(other.steps().get("load").counts().outcomes()).isEqualTo(RECORDS);
        assertThat(other.lastRun().state().status()).isEqualTo(Status.SUCCEEDED);
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    /**
     * One log is down from the start. The other two hang with a batch, which only one of them then stores. They fail once
     * first, so that they count as down after 5 s instead of 30.
     */
    @Test
    void atTheQuotaLogsThatHangKeepNoSegmentOpenAndEachCountsExactlyWhatItLost() throws IOException {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        Recorder storing = new Recorder("storing");
        Recorder failing = new Recorder("failing");
        List<Recorder> logs = List.of(other, storing, failing);
        other.onWrite = DeliveryTest::down;
        try (EtlTrail trail =
                builder().log("storing", storing).log("failing", failing).open()) {
            trail.run(
                    "before",
                    run -> run.step("load", step -> step.record("early").written()));
            await().until(() -> storing.rows().size() == 1 && failing.rows().size() == 1);
            storing.onWrite = () -> {
                storing.onWrite = answer::join;
                down();
            };
            failing.onWrite = () -> {
                failing.onWrite = () -> {
                    answer.join();
                    failing.onWrite = () -> {};
                    down();
                };
                down();
            };
            try {
                load(trail);
                assertThat(OpenFiles.deletedIn(home)).isEmpty();
                assertThat(trail.health().lostEntries()).isZero();
            } finally {
                other.onWrite = () -> {};
                answer.complete(null);
            }
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> trail.health().logs().stream()
                            .allMatch(log -> log.lag().isZero()));
            for (int i = 0; i < logs.size(); i++) {
                Recorder log = logs.get(i);
                assertThat(trail.health().logs().get(i + 1).dropped())
                        .as(log.destination())
                        .isPositive()
                        .isEqualTo(RECORDS + 1 - log.rows().size())
                        .isEqualTo(log.all(GapEntry.class).stream()
                                .mapToLong(GapEntry::entries)
                                .sum());
            }
        }
        assertThat(largestJournal.get()).isLessThanOrEqualTo(QUOTA);
        assertThat(Recorder.storeOf(home).rows()).hasSize(RECORDS + 1);
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aSegmentThatCannotBeDeletedCostsNoRecordAndGoesLater() throws IOException {
        other.onWrite = () -> LockSupport.parkNanos(100_000_000);
        try (EtlTrail trail = builder().open()) {
            trail.run("before", run -> {});
            Closeable obstacle = keepFromDeletion(JournalFolder.list(home).get(0));
            try (obstacle) {
                load(trail);
            }
            assertThat(largestJournal.get()).isGreaterThan(QUOTA);
            await().atMost(Duration.ofSeconds(30)).until(() -> journalBytes() < QUOTA);
        }
        assertThat(Recorder.storeOf(home).rows()).hasSize(RECORDS);
        assertThat(other.rows()).hasSize(RECORDS);
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    /** On Windows, as a backup does. Elsewhere, one of the first segment's files is a folder that is not empty. */
    private static Closeable keepFromDeletion(Path journal) throws IOException {
        if (OS.WINDOWS.isCurrentOs()) {
            return new FileInputStream(journal.resolve("00000000.seg").toFile());
        }
        Path inside = Files.createDirectories(journal.resolve("00000000.thin/inside"));
        return () -> Files.delete(inside);
    }

    @Test
    void aChunkThatIsLargerThanTheQuotaReachesTheWorkingLogAndIsThinnedForOneThatIsDown() {
        other.onWrite = DeliveryTest::down;
        long dropped;
        try (EtlTrail trail = builder().open()) {
            load(trail, RECORDS);
            assertThat(journalBytes()).isLessThanOrEqualTo(QUOTA + 300_000);
            dropped = trail.health().logs().get(1).dropped();
        }
        other.onWrite = () -> {};
        builder().open().close();

        assertThat(Recorder.storeOf(home).rows()).hasSize(RECORDS);
        assertThat(dropped).isPositive().isEqualTo(RECORDS - other.rows().size());
        assertThat(other.rows())
                .filteredOn(row -> row.outcome() == Outcome.REJECTED)
                .hasSize(RECORDS / 100);
    }

    @Test
    void aLargeChunkThatIsNeverClosedDoesNotKeepTheJournal() throws IOException {
        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        Chunk chunk = step.chunk();
                        for (int i = 0; i < RECORDS; i++) {
                            chunk.record("key-" + i).written();
                        }
                    }));
            for (int i = 0; i < 300 && journalBytes() > QUOTA / 2; i++) {
                System.gc();
                LockSupport.parkNanos(100_000_000);
            }
        }

        assertThat(other.rows()).isEmpty();
        assertThat(JournalFolder.list(home)).isEmpty();
    }

    @Test
    void inStrictModeTheJobFailsInstead() {
        other.onWrite = DeliveryTest::down;

        try (EtlTrail trail = builder().strict(true).open()) {
            assertThatThrownBy(() -> load(trail))
                    .isInstanceOf(EtlTrailException.class)
                    .hasMessageContaining("quota");
        }

        assertThat(Recorder.storeOf(home).lastRun().state().status()).isEqualTo(Status.FAILED);
    }

    @Test
    void aBestEffortLogNeverHoldsTheJournalBack() {
        other.bestEffort = true;
        other.onWrite = DeliveryTest::down;

        try (EtlTrail trail = builder().open()) {
            load(trail);
            trail.flush();
            assertThat(trail.health().logs().get(1).dropped()).isPositive();
        }

        assertThat(Recorder.storeOf(home).rows()).hasSize(RECORDS);
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aProviderThatThrowsAnErrorIsRetriedAndGetsEachEntryOnce() {
        AtomicLong attempts = new AtomicLong();
        other.onWrite = () -> {
            if (attempts.incrementAndGet() % 3 != 0) {
                Thread.currentThread().interrupt();
                throw new NoClassDefFoundError("broken");
            }
        };

        try (EtlTrail trail = builder().open()) {
            trail.run("job", run -> run.step("load", step -> step.record("k").written()));
        }

        assertThat(other.rows()).hasSize(1);
    }

    @Test
    void aProviderThatLogsThroughUsDoesNotFeedItself() {
        try (EtlTrail trail = builder().open()) {
            other.onWrite = () -> {
                trail.run("echo", run -> run.info("writing"));
                trail.flush();
            };
            trail.run("job", run -> {});
        }

        assertThat(other.events()).containsExactly("job OnPreExecute", "job OnPostExecute");
        assertThat(home.resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aDeadJournalGoesOnlyToItsOwnDestination() {
        other.onWrite = DeliveryTest::down;
        try (EtlTrail trail = builder().open()) {
            trail.run("job", run -> {});
        }
        Recorder elsewhere = new Recorder("elsewhere");

        EtlTrail.builder().home(home).log("other", elsewhere).open().close();

        assertThat(elsewhere.events()).isEmpty();
        assertThat(home.resolve("journal")).isNotEmptyDirectory();
    }

    private static void down() {
        throw new IllegalStateException("down");
    }

    private EtlTrailBuilder builder() {
        return EtlTrail.builder().home(home).quota(QUOTA).log("other", other);
    }

    private void load(EtlTrail trail) {
        load(trail, 200);
    }

    private void load(EtlTrail trail, int chunkSize) {
        trail.run(
                "job",
                run -> run.step("load", step -> {
                    try (Chunk chunk = step.chunk()) {
                        for (int i = 1; i <= RECORDS; i++) {
                            RecordLog record = chunk.record("key-" + i);
                            if (i % 100 == 50) {
                                record.rejected("E1", "bad");
                            } else {
                                record.written();
                            }
                            if (i % chunkSize == 0) {
                                chunk.commit(() -> largestJournal.accumulateAndGet(journalBytes(), Math::max));
                            }
                        }
                    }
                }));
    }

    private long journalBytes() {
        try {
            return JournalFolder.bytesAfter(JournalFolder.list(home).get(0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
