package io.etltrail.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.testing.Child;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClientRefreshTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void theMasterTotalsJavaStepsAndProcedures(Product product) throws IOException {
        Sample sample = Sample.on(product, folder);

        sample.run("client-refresh");

        assertThat(
                        sample.log()
                                .rows(
                                        "SELECT step_name, status, COALESCE(rows_inserted, 0), COALESCE(rows_updated, 0), COALESCE(rows_deleted, 0) FROM etl_steps"))
                .containsExactlyInAnyOrder(
                        "stage_clients|SUCCEEDED|6|0|0",
                        "merge_clients|SUCCEEDED|3|2|0",
                        "remove_clients|SUCCEEDED|0|0|1",
                        "clear_stage|SUCCEEDED|0|0|6");
        assertThat(sample.log().row("SELECT success, rows_inserted, rows_updated, rows_deleted FROM ProcessLogMaster"))
                .isEqualTo("1|9|2|7");
        assertThat(sample.log().number("SELECT COUNT(*) FROM sample_client")).isEqualTo(6);

        Path twins = Files.writeString(folder.resolve("twins.csv"), "code,name\nC-9,One\nC-9,Two\n");
        try (Child again = sample.start("client-refresh", twins)) {
            assertThat(again.awaitExit()).isEqualTo(1);
        }

        assertThat(sample.log().row("SELECT status, error_message FROM etl_runs WHERE master_id > 1"))
                .startsWith("FAILED")
                .containsPattern("(?i)duplicate|unique");
    }
}
