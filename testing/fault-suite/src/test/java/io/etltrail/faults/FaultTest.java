package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.cli.Main;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A folder to work in, and the command line as an operator has it. */
abstract class FaultTest {

    @TempDir
    Path folder;

    Path home() {
        return folder.resolve("home");
    }

    Child etltrail(Db store, String... arguments) {
        return new Child(
                folder,
                Child.javaCommand(
                        folder, List.of("-XX:+TieredCompilation", "-Xmx128m"), Main.class, (Object[]) arguments),
                Map.of("ETLTRAIL_JDBC_USERNAME", store.user(), "ETLTRAIL_JDBC_PASSWORD", store.password()));
    }

    void replay(Db store) {
        try (Child replay = etltrail(store, "replay", "--home", home().toString())) {
            assertThat(replay.awaitExit(Duration.ofMinutes(10)))
                    .as(replay.output())
                    .isZero();
        }
    }

    /** Every record and event of each run is there once, and the counts say the same. */
    static void assertWhole(Db store, int runs, int recordsEach) {
        assertThat(store.rows("SELECT status, log_complete, rows_written + rows_rejected FROM etl_runs"))
                .hasSize(runs)
                .containsOnly("SUCCEEDED|1|" + recordsEach);
        long all = (long) runs * recordsEach;
        assertThat(store.row("SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"))
                .isEqualTo(all + "|" + all);
        long chunks = runs * ((recordsEach + 999L) / 1_000);
        assertThat(store.row("SELECT COUNT(*), COUNT(DISTINCT message) FROM etl_events WHERE event = 'OnChunk'"))
                .isEqualTo(chunks + "|" + chunks);
    }
}
