package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Chunks that are far larger than the heap of the job, and of whoever delivers its journal. */
class LargeChunkTest extends FaultTest {

    private static final int HEAP_MB = 64;

    @ParameterizedTest
    @CsvSource({"700000, 0", "400, 50"})
    void aChunkOfManyOrWideRecordsIsLoggedWhole(int records, int attributes) {
        loader(records, attributes).with("files", attributes > 0).start(folder).awaitSuccess();

        Db store = Db.embedded(home());
        assertThat(store.row("SELECT status, log_complete, rows_written + rows_rejected FROM etl_runs"))
                .isEqualTo("SUCCEEDED|1|" + records);
        assertThat(store.row("SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"))
                .isEqualTo(records + "|" + records);
        assertThat(store.number(
                        "SELECT COALESCE(MIN(LENGTH(attributes)), 0) FROM etl_records WHERE outcome = 'INSERTED'"))
                .isGreaterThanOrEqualTo(attributes * 4_000L);
        assertThat(home().resolve("journal")).isEmptyDirectory();
    }

    /** Batch keeps a chunk's items in memory, and the log a small object for each, so this heap is larger. */
    @Test
    void soIsTheChunkOfABatchJob() {
        String output = loader(700_000, 0)
                .with("batch", true)
                .withHeap(176)
                .start(folder)
                .awaitSuccess();

        assertThat(output).contains("status COMPLETED");
        Db store = Db.embedded(home());
        assertThat(store.row("SELECT status, log_complete, rows_written FROM etl_runs"))
                .isEqualTo("SUCCEEDED|1|700000");
        assertThat(store.number("SELECT COUNT(DISTINCT record_key) FROM etl_records"))
                .isEqualTo(700_000);
    }

    @ParameterizedTest
    @CsvSource({"chunk, 0, 0", "commit, 0, 59400", "60000, 59400, 0"})
    void afterAKillItsWritesAreAllAbsentAllInDoubtOrAllWritten(String pause, int written, int inDoubt) {
        try (Child job = loader(60_000, 0).with("pause", pause).start(folder)) {
            job.awaitOutput("paused at " + pause);
        }

        new Loader("next", 0).withHeap(HEAP_MB).start(folder).awaitSuccess();

        Db store = Db.embedded(home());
        assertThat(store.row("SELECT status, log_complete, COALESCE(rows_written, 0), COALESCE(rows_in_doubt, 0)"
                        + " FROM etl_runs WHERE job_name = 'job'"))
                .isEqualTo("ABANDONED|1|" + written + "|" + inDoubt);
        assertThat(store.row("SELECT SUM(outcome = 'INSERTED'), SUM(outcome = 'IN_DOUBT'), SUM(outcome = 'REJECTED')"
                        + " FROM etl_records"))
                .isEqualTo(written + "|" + inDoubt + "|600");
    }

    @Test
    void itCanBeDiscardedRetriedAndRolledBackAndEachRejectIsLoggedOnce() {
        Child.java(folder, List.of("-Xmx48m", "-XX:TieredStopAtLevel=1"), Retrier.class)
                .awaitSuccess();

        Db store = Db.embedded(home());
        assertThat(store.rows("SELECT outcome, COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"
                        + " GROUP BY outcome ORDER BY outcome"))
                .containsExactly("ROLLED_BACK|300|300");
        assertThat(store.row("SELECT log_complete, rows_filtered, rows_written, rows_rolled_back FROM etl_runs"))
                .isEqualTo("1|120001|0|300");
        assertThat(home().resolve("journal")).isEmptyDirectory();
    }

    @Test
    void aRecordsAttributesEndAtTheirLimit() {
        loader(1, 20_000).start(folder).awaitSuccess();

        assertThat(Db.embedded(home()).row("SELECT attributes FROM etl_records"))
                .contains("\"a248\":")
                .doesNotContain("\"a249\":")
                .endsWith("\"...[cut]\":\"19751\"}");
    }

    @Test
    void largeFramesOfFormat1AreDeliveredOnceFromTheStoresCursorAlsoThroughAKill() throws IOException {
        unpack(Path.of("src/test/resources/homes/format-1-large-frames.zip.gz"));
        Path manifest = JournalFolder.list(home()).get(0).resolve("journal.properties");
        Db store = Db.embedded(home());
        try (Child first =
                new Loader("first", 0).withHeap(48).with("pause", "end").start(folder)) {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(20))
                    .ignoreExceptions()
                    .until(() -> store.number("SELECT COUNT(*) FROM etl_records") > 1);
            first.kill();
        }
        assertThat(manifest)
                .as("an old version would misread the cursor")
                .content()
                .contains("format=2");

        replay(store);

        int chunk = LargeFramesWriter.WIDE + LargeFramesWriter.NARROW;
        assertThat(
                        store.rows(
                                "SELECT outcome, COUNT(*), COUNT(DISTINCT record_position), MIN(record_position),"
                                        + " MAX(record_position), SUM(LENGTH(attributes) > 200000) FROM etl_records GROUP BY outcome ORDER BY 4"))
                .containsExactly(
                        "UPDATED|1|1|1|1|null",
                        wholeChunk("INSERTED", 2, chunk),
                        wholeChunk("ROLLED_BACK", 2 + chunk, chunk),
                        wholeChunk("IN_DOUBT", 2 + 2 * chunk, chunk));
        assertThat(store.row("SELECT status, log_complete, rows_in_doubt FROM etl_runs WHERE job_name = 'large'"))
                .isEqualTo("ABANDONED|1|" + chunk);
        assertThat(home().resolve("journal")).isEmptyDirectory();
    }

    private static String wholeChunk(String outcome, int first, int size) {
        return outcome + "|" + size + "|" + size + "|" + first + "|" + (first + size - 1) + "|"
                + LargeFramesWriter.WIDE;
    }

    private void unpack(Path fixture) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new GZIPInputStream(Files.newInputStream(fixture)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = home().resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }

    private static Loader loader(int records, int attributes) {
        return new Loader("job", records)
                .withHeap(HEAP_MB)
                .with("chunk", records)
                .with("attributes", attributes);
    }

    /** The keys of its filters alone, and its writes alone, are each more than its heap. */
    static final class Retrier {

        private Retrier() {}

        public static void main(String[] arguments) {
            try (EtlTrail trail = EtlTrail.builder()
                    .home(Path.of("home"))
                    .records(records -> records.failuresOnly(true))
                    .open()) {
                trail.run(
                        "job",
                        run -> run.step("load", step -> {
                            try (Chunk chunk = step.chunk()) {
                                attempt(chunk, 120_000);
                                chunk.discard();
                                attempt(chunk, 120_001);
                            }
                        }));
            }
        }

        private static void attempt(Chunk chunk, int filters) {
            for (int i = 0; i < filters; i++) {
                chunk.record("k".repeat(390) + i).filtered();
            }
            for (int i = 0; i < 300; i++) {
                Loader.widened(chunk.record("wide-" + i), 50).inserted();
            }
        }
    }
}
