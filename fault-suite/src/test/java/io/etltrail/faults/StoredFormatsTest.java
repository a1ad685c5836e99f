package io.etltrail.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.Watermark;
import io.etltrail.testing.Db;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** Homes that released versions wrote, each with an embedded store and a journal that a killed process left. */
class StoredFormatsTest extends FaultTest {

    @ParameterizedTest
    @ValueSource(strings = "format-1")
    void theyOpenWhole(String fixture) throws Exception {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/homes", fixture), home());
        Db store = Db.embedded(home());

        try (EtlTrail trail = EtlTrail.builder().home(home()).open()) {
            assertThat(trail.lastSuccess("stored")).isPresent();
            trail.run(
                    "next",
                    run -> assertThat(run.window(Watermark.of("ids", 0, 0), () -> 9L)
                                    .from())
                            .isEqualTo(7));
        }

        assertThat(store.rows(
                        "SELECT job_name, status, log_complete, parameters, rows_written, rows_rejected, rows_in_doubt FROM etl_runs"
                                + " WHERE job_name <> 'next' ORDER BY master_id"))
                .containsExactly(
                        "stored|SUCCEEDED|1|{\"day\":\"1\"}|2|1|null", "journaled|ABANDONED|1|{\"day\":\"1\"}|1|1|1");
        assertThat(
                        store.rows(
                                "SELECT record_key, outcome, error_code, attributes FROM etl_records WHERE job_name = 'journaled' ORDER BY record_position"))
                .containsExactly(
                        "Zürich|INSERTED|null|{\"size\":\"3\"}", "bad|REJECTED|E1|null", "last|IN_DOUBT|null|null");
        assertThat(store.rows("SELECT message, data_code, hex(data_bytes) FROM etl_events WHERE event = 'OnMine'"))
                .containsExactly("hello|5|01FF", "hello|5|01FF");
        assertThat(home().resolve("journal")).isEmptyDirectory();
    }

    /** Writes the fixture of a new format into the folder that it is given. Never run it over a released one. */
    static final class Writer {

        private Writer() {}

        public static void main(String[] arguments) {
            Path home = Path.of(arguments[0]);
            try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
                load(trail, "stored", () -> {});
            }
            // A store that seems too new takes nothing, so that all stays in the journal.
            Db.embedded(home).execute("UPDATE etl_schema SET schema_version = schema_version + 100");
            load(EtlTrail.builder().home(home).open(), "journaled", () -> {
                Db.embedded(home).execute("UPDATE etl_schema SET schema_version = schema_version - 100");
                Runtime.getRuntime().halt(0);
            });
        }

        private static void load(EtlTrail trail, String job, Runnable lastCommit) {
            trail.job(job)
                    .parameter("day", 1)
                    .run(run -> run.step("load", step -> {
                        if (job.equals("stored")) {
                            step.window(Watermark.of("ids", 0, 0).passingRejects(), () -> 7L);
                        }
                        step.event("OnMine", "hello", 5, new byte[] {1, -1});
                        try (Chunk chunk = step.chunk()) {
                            chunk.record("Zürich").attribute("size", 3).inserted();
                            chunk.record("bad").rejected("E1", "no size");
                            chunk.commit(() -> {});
                            chunk.record("last").updated();
                            trail.flush();
                            chunk.commit(lastCommit::run);
                        }
                    }));
        }
    }
}
