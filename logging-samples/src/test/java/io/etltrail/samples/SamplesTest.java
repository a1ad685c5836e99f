package io.etltrail.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.testing.Child;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The samples as processes: twice in one home on the embedded store, and once on a server. */
class SamplesTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"SQLITE, 2", "POSTGRESQL, 1"})
    void theDeltaLoadRestartsInItsWindowAndThenLoadsOnlyWhatChanged(Product product, int times) {
        Sample sample = run(product, times, "delta-load");

        assertThat(
                        sample.log()
                                .rows(
                                        "SELECT status, rows_inserted, COALESCE(rows_updated, 0), CASE WHEN restart_of IS NULL THEN 'new' ELSE 'restart' END FROM etl_runs ORDER BY master_id"))
                .isEqualTo(repeated(times, "FAILED|20|0|new", "SUCCEEDED|30|0|restart", "SUCCEEDED|2|1|new"));
        assertThat(sample.log().rows("SELECT result FROM etl_watermark_history ORDER BY history_id"))
                .isEqualTo(repeated(times, "FAILED", "ADVANCED", "ADVANCED"));
        assertThat(sample.log().number("SELECT COUNT(DISTINCT window_to) FROM etl_watermark_history"))
                .isEqualTo(2L * times);
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 2", "POSTGRESQL, 1"})
    void theItemSyncLogsEachSuccessAndFailure(Product product, int times) {
        Sample sample = run(product, times, "item-sync");

        assertThat(
                        sample.log()
                                .rows(
                                        "SELECT Itemcode, ActivityStatus, U_COR_BU_TXTQ FROM ADF_LogsRecording ORDER BY PipelineStartTime, Itemcode"))
                .isEqualTo(repeated(
                        times,
                        "A-100|Succeeded|Zinc plated",
                        "A-101|Succeeded|Brass",
                        "A-102|Failed|Steel",
                        "A-103|Succeeded|Steel",
                        "A-104|Failed|Steel",
                        "A-105|Succeeded|Nylon"));
        assertThat(sample.log().rows("SELECT ErrorDescription FROM ADF_LogsRecording WHERE ActivityStatus = 'Failed'"))
                .allSatisfy(error -> assertThat(error).containsIgnoringCase("FrgnName"));
        assertThat(sample.log().rows("SELECT status, rows_inserted, rows_updated, rows_rejected FROM etl_runs"))
                .isEqualTo(repeated(times, "SUCCEEDED|2|2|2"));
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRESQL"})
    void partitionsAreStepsOfOneRunOnThreadsAndInASecondJvm(Product product) {
        Sample sample = run(product, 1, "partitioned");
        sample.run("partitioned", "--second-jvm=true");

        assertThat(sample.log().rows("SELECT status, rows_read, rows_inserted, rows_filtered FROM etl_runs"))
                .isEqualTo(repeated(2, "SUCCEEDED|400|384|16"));
        assertThat(
                        sample.log()
                                .rows(
                                        "SELECT p.step_name, s.step_name, s.rows_inserted FROM etl_steps s JOIN etl_steps p ON p.step_id = s.parent_step_id ORDER BY s.master_id, s.step_name"))
                .isEqualTo(repeated(
                        2,
                        "all_regions|load:east|96",
                        "all_regions|load:north|96",
                        "all_regions|load:south|96",
                        "all_regions|load:west|96"));
        assertThat(
                        sample.log()
                                .rows(
                                        "SELECT COUNT(DISTINCT journal_id) FROM etl_step_log GROUP BY master_id ORDER BY master_id"))
                .as("the processes that logged each run")
                .containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 2", "POSTGRESQL, 1"})
    void theTemplateSendsPlainJavaToSeveralLogs(Product product, int times) throws IOException {
        Sample sample = run(product, times, "plain-java");

        assertThat(sample.log()
                        .rows("SELECT status, rows_read, rows_inserted, rows_filtered, rows_rejected FROM etl_runs"))
                .isEqualTo(repeated(times, "SUCCEEDED|5|3|1|1"));
        assertThat(logFiles("audit-*.csv")).contains("CHF,REJECTED,PROCESS,BAD_RATE", "USD,INSERTED");
        assertThat(logFiles("events-*.xml")).contains("no rate for CHF").doesNotContain("Published");
        assertThat(logFiles("shipper-*.jsonl")).contains("no rate for CHF", "Published 3 rates");
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 2", "POSTGRESQL, 1"})
    void withNoNameItRunsTheCsvImport(Product product, int times) {
        assertThat(run(product, times).log().rows("SELECT job_name, rows_inserted FROM etl_runs"))
                .isEqualTo(repeated(times, "import_products|40"));
    }

    @Test
    void anUnknownNameGetsTheChoices() {
        try (Child child = Sample.on(Product.SQLITE, folder).start("delta")) {
            assertThat(child.awaitExit()).isEqualTo(2);
            assertThat(child.output()).contains("no sample 'delta'", "delta-load");
        }
    }

    private Sample run(Product product, int times, Object... arguments) {
        Sample sample = Sample.on(product, folder);
        for (int i = 0; i < times; i++) {
            sample.run(arguments);
        }
        return sample;
    }

    private static List<String> repeated(int times, String... rows) {
        return Collections.nCopies(times, List.of(rows)).stream()
                .flatMap(List::stream)
                .toList();
    }

    private String logFiles(String glob) throws IOException {
        StringBuilder text = new StringBuilder();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve(".etltrail/logs"), glob)) {
            for (Path file : files) {
                text.append(Files.readString(file));
            }
        }
        return text.toString();
    }
}
