package io.etltrail.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.samples.csvimport.ProductImport;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample as a process of its own, from start to exit. */
class ProductImportTest {

    @TempDir
    Path folder;

    @Test
    void itLogsEveryLineWithNoLoggingCode() {
        String output = Child.java(folder, ProductImport.class).awaitSuccess();

        assertThat(output)
                .contains(
                        "Logging to the embedded store",
                        "ended SUCCEEDED",
                        "50 read, 40 written (40 inserted), 4 filtered, 6 rejected");
        assertThat(
                        log().rows(
                                        "SELECT record_key, phase FROM etl_records WHERE outcome = 'REJECTED' ORDER BY record_position"))
                .containsExactly(
                        "products.csv:8|READ",
                        "P-4711|PROCESS",
                        "P-4723|WRITE",
                        "P-4728|PROCESS",
                        "products.csv:40|READ",
                        "P-4705|WRITE");
        assertThat(log().row("SELECT complete, success, rows_inserted FROM ProcessLogMaster"))
                .isEqualTo("1|1|40");
    }

    @Test
    void aFailedJobHasTheExitCodeThatItHasWithoutTheLog() {
        String missing = "--products.file=file:missing.csv";

        int withoutLog = Child.java(folder, ProductImport.class, missing, "--etltrail.enabled=false")
                .awaitExit();
        assertThat(folder.resolve(".etltrail")).doesNotExist();

        assertThat(Child.java(folder, ProductImport.class, missing).awaitExit())
                .isEqualTo(withoutLog)
                .isNotZero();
        assertThat(log().row("SELECT status, error_message FROM etl_runs"))
                .startsWith("FAILED|")
                .contains("missing.csv");
    }

    @Test
    void secretsAreInNoFileOfTheHome() throws IOException {
        // The error names the file, and a store that refuses its work leaves the journal behind.
        String file = "--products.file=file:/in-a-parameter/jdbc:postgresql://db/x?password=in-a-url-too";
        for (String mode : List.of("validate", "create")) {
            Child.java(
                            folder,
                            ProductImport.class,
                            file,
                            "dbPassword=in-a-parameter",
                            "--etltrail.jdbc.schema-mode=" + mode)
                    .awaitExit();

            assertThat(allOfTheHome())
                    .contains("dbPassword", "password=****")
                    .doesNotContain("in-a-parameter", "in-a-url-too");
        }
    }

    private String allOfTheHome() throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder.resolve(".etltrail"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return all.toString();
    }

    private Db log() {
        return Db.embedded(folder.resolve(".etltrail"));
    }
}
