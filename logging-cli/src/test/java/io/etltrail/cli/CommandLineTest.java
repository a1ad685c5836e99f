package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.reader.CsvReader;
import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.testing.Db;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {

    @TempDir
    Path home;

    private String firstRun;

    private record Result(int code, String out, String err) {}

    @BeforeEach
    void logTwoRuns() {
        try (EtlTrail trail = on("2026-03-01T02:00:00Z")) {
            trail.run(
                    "import",
                    run -> run.step("load", step -> {
                        step.window(Watermark.of("ids", 0, 0).passingRejects(), () -> 40L);
                        step.record("4711").rejected("E42", "no country");
                        step.record("=1+1").rejected("E1", "a \"quote\", a comma\nand \u001b[31mred");
                        step.inserted(3_364);
                    }));
        }
        try (EtlTrail trail = on("2026-03-02T02:00:00Z")) {
            assertThatThrownBy(() -> trail.run(
                            "import",
                            run -> run.step(
                                    "outer",
                                    outer -> outer.step("load", step -> {
                                        step.record("4711").inserted();
                                        throw new IllegalStateException("wrapper", new ArithmeticException("the root"));
                                    }))))
                    .isInstanceOf(IllegalStateException.class);
        }
        firstRun = Db.embedded(home).row("SELECT run_id FROM etl_runs WHERE master_id = 1");
    }

    @Test
    void showPutsTheRootCauseFirstAndDrawsTheTree() {
        List<String> lines = out("show", "last").lines().toList();

        assertThat(lines.get(0)).isEqualTo("import  FAILED");
        assertThat(lines.get(1)).endsWith("ArithmeticException: the root");
        assertThat(lines)
                .anyMatch(line -> line.matches("In step +load"))
                .anyMatch(line -> line.startsWith("outer "))
                .anyMatch(line -> line.startsWith("  load "));
    }

    @Test
    void aRunIsAnIdItsStartOrAMasterId() {
        for (String run : List.of(firstRun, firstRun.toUpperCase(Locale.ROOT), firstRun.substring(0, 22), "1")) {
            assertThat(out("show", run)).contains("3,364 written", "2 rejected");
        }
        assertThat(out("show", "1", "--json"))
                .contains(
                        "\"rows_written\" : 3364", "\"rows_read\" : null", "\"started_at\" : \"2026-03-01T02:00:00Z\"");
    }

    @Test
    void runsAreFilteredByJobStatusAndTime() {
        assertThat(out("runs").lines().skip(1).map(line -> line.strip().substring(0, 1)))
                .containsExactly("2", "1");
        assertThat(out("runs", "--job", "import", "--status", "succeeded"))
                .contains(firstRun)
                .doesNotContain("FAILED");
        assertThat(out("runs", "--until", "1 March 2026")).contains(firstRun).doesNotContain("FAILED");
        assertThat(out("runs", "--since", "2026-03-01T02:00:01Z"))
                .contains("FAILED")
                .doesNotContain(firstRun);
        assertThat(out("runs", "--status", "completed with errors", "--json").strip())
                .isEqualTo("[ ]");
    }

    @Test
    void recordTellsAKeysHistory() {
        assertThat(out("record", "4711").lines().skip(1))
                .satisfiesExactly(
                        first -> assertThat(first).contains("REJECTED", "E42: no country"),
                        second -> assertThat(second).contains("INSERTED"));
    }

    @Test
    void usersTextStaysTextInATerminalAndASpreadsheet() {
        assertThat(out("record", "=1+1", "--json")).contains("\"=1+1\"").doesNotContain("\u001b");
        assertThat(out("rejects", "1")).doesNotContain("\u001b");

        assertThat(CsvReader.builder().ofNamedCsvRecord(out("rejects", "1", "--csv")).stream()
                        .map(row -> row.getField("record_key") + " " + row.getField("error_message")))
                .containsExactly("4711 no country", "'=1+1 a \"quote\", a comma\nand \u001b[31mred");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    runs --job imprt          | 1 | Did you mean 'import'?
                    show 77                   | 1 | 'etltrail runs' lists them
                    show 01                   | 1 | Give more of its id
                    record 4712               | 1 | Keys compare exactly
                    watermark id              | 1 | Did you mean 'ids'?
                    abandon 1                 | 1 | has ended as SUCCEEDED
                    runs --status faild       | 2 | Did you mean 'FAILED'?
                    runs --since 01/02/2026   | 2 | 2026-02-01 or 2026-01-02
                    runs --json --csv         | 2 | not both
                    runs --stauts x           | 2 | Did you mean '--status'?
                    runs --url oracle:x       | 2 | must start with jdbc:
                    purge                     | 2 | Give at least one age
                    purge --runs 6m           | 2 | minutes or months
                    watermark ids --reset 1,5 | 2 | digits alone
                    schema --dialect oracle   | 2 | sqlserver
            schema --apply --adf      | 2 | makes only the store
                    """)
    void aMistakeGetsOneLineThatSaysWhatToDo(String command, int code, String advice) {
        Result result = run(command.split(" "));

        assertThat(result.code()).isEqualTo(code);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains(advice);
    }

    @Test
    void aCommandThatReadsMakesNoStore(@TempDir Path empty) {
        home = empty;

        assertThat(run("runs").err()).contains("There is no store at");
        assertThat(run("replay").code()).isZero();
        assertThat(empty).isEmptyDirectory();
    }

    @Test
    void aWatermarkIsListedResetAndRemembered() {
        assertThat(out("watermark")).containsPattern("ids +40");

        assertThat(out("watermark", "ids", "--reset", "7")).contains("was 40 and is now 7");

        assertThat(out("watermark", "ids").lines().skip(1))
                .satisfiesExactly(
                        reset -> assertThat(reset).containsPattern("RESET +40 +7"),
                        advance -> assertThat(advance).containsPattern("ADVANCED +0 +40"));
    }

    @Test
    void purgeAndEraseSayWhatTheyDo() throws Exception {
        assertThat(out("purge", "--runs", "30d", "--dry-run")).startsWith("Would delete 1 runs, 1 records");
        assertThat(out("purge", "--runs", "30d")).startsWith("Deleted 1 runs, 1 records");

        Result erased = run("erase", "4711");
        assertThat(erased.out()).startsWith("Erased 1 rows");
        assertThat(erased.err()).contains("does not cover");
        assertThat(new String(Files.readAllBytes(home.resolve("etltrail.db")), StandardCharsets.ISO_8859_1))
                .doesNotContain("no country");
    }

    @Test
    void abandonNeedsForceForARunThatIsAlive() {
        try (EtlTrail trail = EtlTrail.builder().home(home).open();
                Run run = trail.job("stuck").start()) {
            trail.flush();

            assertThat(run("abandon", run.id().toString()).err()).contains("--force");
            assertThat(out("abandon", "last", "--force")).contains("ABANDONED");
            assertThat(out("replay")).contains("IN_USE");
        }
    }

    @Test
    void replayGoesElsewhereOnlyWhenToldTo() {
        String unready = "jdbc:sqlite:" + home.resolve("unready.db");
        try (EtlTrail trail = EtlTrail.builder()
                .home(home)
                .jdbc(unready, null, null)
                .schemaMode(SchemaMode.VALIDATE)
                .open()) {
            trail.run("stranded", run -> {});
        }

        assertThat(run("replay").out()).contains("FAILED", "There is no log in");
        assertThat(run("replay", "--url", "jdbc:sqlite:" + home.resolve("etltrail.db"))
                        .out())
                .contains("add --redirect");
        assertThat(out("replay", "--redirect")).contains("DELIVERED");
        assertThat(out("runs", "--job", "stranded")).contains("SUCCEEDED");
        assertThat(out("doctor")).doesNotContain("FAULT");
    }

    @Test
    void schemaPrintsTheDdlAndTheGrants() {
        assertThat(out(
                        "schema",
                        "--dialect",
                        "SQL Server",
                        "--schema",
                        "etl",
                        "--user",
                        "loader",
                        "--adf",
                        "--sysssislog"))
                .contains(
                        "CREATE TABLE etl.etl_record_log",
                        "sp_ADF_LogsRecording_Insert",
                        "sp_ssis_addlogentry",
                        "GRANT SELECT ON etl.etl_runs TO loader\nGO");
    }

    private EtlTrail on(String time) {
        return EtlTrail.builder()
                .home(home)
                .clock(Clock.fixed(Instant.parse(time), ZoneOffset.UTC))
                .open();
    }

    private String out(String... arguments) {
        Result result = run(arguments);
        assertThat(result.code()).as(result.err()).isZero();
        return result.out();
    }

    private Result run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] all = Stream.concat(Stream.of(arguments), Stream.of("--home", home.toString()))
                .toArray(String[]::new);
        int code = Main.run(new PrintWriter(out), new PrintWriter(err), all);
        return new Result(code, out.toString(), err.toString());
    }
}
