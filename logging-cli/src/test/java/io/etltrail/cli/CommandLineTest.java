package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.reader.CsvReader;
import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.SchemaMode;
import io.etltrail.Watermark;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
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
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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
                    record 4712               | 1 | of the form FILE:LINE
                    watermark ids --create 5  | 1 | --reset changes it
                    watermark x --create 1.2. | 2 | as 'etltrail watermark' lists it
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
    void aKeyOfSeveralKindsIsShownAndErasedByKind() throws Exception {
        try (EtlTrail trail = on("2026-03-03T02:00:00Z")) {
            trail.run(
                    "import",
                    run -> run.step(
                            "orders",
                            step -> step.record("4711").attribute("to", "a=b").written()));
        }

        assertThat(out("record", "4711").lines()).contains("load 4711", "orders 4711");
        assertThat(out("record", "4711", "--kind", "orders", "--json"))
                .contains("\"record_kind\" : \"orders\"")
                .doesNotContain("REJECTED");
        assertThat(run("record", "4711", "--kind", "order").err()).contains("Its kinds are: load, orders.");
        try (Served served = Served.on(home)) {
            assertThat(served.get("record?key=4711").body()).contains(" load</h2>", " orders</h2>");
            assertThat(served.get("record?key=4711&kind=orders").body())
                    .contains(" orders</h2>", "All kinds")
                    .doesNotContain("REJECTED");
        }
        assertThat(run("erase", "4711", "--all-kinds", "--run", "last").err()).contains("no unreadable line");
        Result unsure = run("erase", "4711");
        assertThat(unsure.code()).isNotZero();
        assertThat(unsure.err()).contains("load (2 rows), orders (1 rows)", "--all-kinds");
        assertThat(out("erase", "4711", "--all-kinds", "--dry-run")).startsWith("Would erase 3 rows (load, orders)");
        assertThat(run("erase", "4711", "--attribute", "to=a").err()).contains("either a KEY or --attribute");
        assertThat(out("erase", "--attribute", "to=a=b")).startsWith("Erased 1 rows (orders)");
        assertThat(out("erase", "4711", "--kind", "load")).startsWith("Erased 2 rows (load)");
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
        assertThat(out("runs", "--job", "stranded", "--url", embedded())).contains("SUCCEEDED");
        assertThat(out("doctor", "--url", embedded())).doesNotContain("FAULT");
    }

    @Test
    void anOldStoreIsReadOnlyOnPurpose() {
        String moved = "jdbc:sqlite:" + home.resolve("moved.db");
        EtlTrail.builder().home(home).jdbc(moved, null, null).open().close();

        for (String command : List.of("show", "watermark", "check", "doctor", "serve --port 0", "erase 4711")) {
            Result result = run(command.split(" "));
            assertThat(result.code()).as(command).isOne();
            assertThat(result.out() + result.err())
                    .contains("--url \"" + moved + "\", or --url \"" + embedded() + "\" for the embedded store");
        }
        assertThat(out("show", "--url", embedded())).startsWith("import  FAILED");

        EtlTrail.builder().home(home).open().close();
        assertThat(run("show").err()).hasLineCount(1).contains("Other runs of this home need --url", moved);
        assertThat(out("show")).startsWith("import  FAILED");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aHomeNamesItsServerAndARefusedLoginItsVariables(Product product, @TempDir Path fresh) throws Exception {
        home = fresh;
        String url = product.newDatabase(fresh).url();
        try (EtlTrail trail = EtlTrail.builder()
                .home(home)
                .jdbc(url, "stranger", "sesame-4711")
                .schema("etl")
                .open()) {
            trail.run("stranded", run -> {});
        }

        assertThat(run("show").err()).contains(url.split("\\?", 2)[0] + "\" --schema etl.");
        assertThat(Files.readString(home.resolve("stores.properties"))).doesNotContain("stranger", "sesame");
        String refused = url + (url.contains("?") ? "&" : "?") + "user=stranger";
        for (String command : List.of("show", "replay", "doctor")) {
            Result result = run(command, "--url", refused);
            assertThat(result.out() + result.err()).contains("ETLTRAIL_JDBC_USERNAME and ETLTRAIL_JDBC_PASSWORD");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"40", "2027-01-31T22:00", "2027-01-31T22:00:00Z"})
    void aWatermarkIsCreatedAsItIsListed(String value) {
        out("watermark", "new", "--create", value);

        assertThat(out("watermark")).containsPattern("new +" + value + " +- ");
    }

    @Test
    void aMovedStoreLoadsNothingUntilItsWatermarkIsCarriedOver() {
        String moved = "jdbc:sqlite:" + home.resolve("moved.db");
        Watermark<Long> ids = Watermark.of("ids", 0, 5);
        try (EtlTrail trail =
                EtlTrail.builder().home(home).jdbc(moved, null, null).open()) {
            for (int night = 0; night < 2; night++) {
                assertThatThrownBy(() -> trail.run("import", run -> run.window(ids, () -> 60L)))
                        .hasMessageContainingAll("was kept in the embedded store", "--create VALUE");
            }
            trail.run("other", run -> run.window(Watermark.of("brand-new", 0, 0), () -> 1L));

            out("watermark", "ids", "--create", "40", "--url", moved);

            trail.run(
                    "import",
                    run -> assertThat(run.window(ids, () -> 60L).from()).isEqualTo(35));
        }
        assertThat(out("watermark", "--url", moved)).containsPattern("ids +60 +55 ");
    }

    @Test
    void aDeadProcessesJournalIsMentionedUntilItIsReplayed(@TempDir Path folder) {
        try (Child job = Child.java(folder, Hanging.class, home)) {
            job.awaitOutput("hanging");
            assertThat(run("show").err()).isEmpty();
            job.kill();
        }

        for (String command : List.of("show", "check")) {
            assertThat(run(command).err()).hasLineCount(1).contains("etltrail replay --home");
        }
        out("replay");
        assertThat(run("show").err()).isEmpty();
    }

    static final class Hanging {

        private Hanging() {}

        public static void main(String[] arguments) throws InterruptedException {
            EtlTrail.builder().home(Path.of(arguments[0])).open().job("hang").start();
            System.out.println("hanging");
            Thread.sleep(60_000);
        }
    }

    @Test
    void theHomeMayBeNamedByTheFolderAroundItOrByItsStore(@TempDir Path work) {
        home = work.resolve(".etltrail");
        try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
            trail.run("inside", run -> {});
        }

        for (Path typed : List.of(work, home.resolve("etltrail.db"))) {
            home = typed;
            assertThat(out("show")).startsWith("inside");
        }
    }

    @Test
    void aJobsNameMeansItsLastRun() {
        try (EtlTrail trail = on("2026-03-03T02:00:00Z")) {
            trail.run("feed", run -> {});
        }

        assertThat(out("show", "import")).startsWith("import  FAILED");
        assertThat(out("show", "feed")).startsWith("feed  SUCCEEDED");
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

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHistorySaysWhenSuccessesAreNotInTheStore(boolean inStoreAlone) {
        try (EtlTrail trail = EtlTrail.builder()
                .home(home)
                .storeFailuresOnly(inStoreAlone)
                .records(records -> records.failuresOnly(!inStoreAlone))
                .open()) {
            trail.run(
                    "sync",
                    run -> run.step("orders", step -> {
                        step.record("A1").rejected("E1", "no");
                        step.record("B2").inserted();
                    }));
        }

        assertThat(run("record", "A1").err()).contains("Some steps of 'sync' only counted their successes");
        assertThat(run("record", "B2").err()).contains("store-failures-only");
        assertThat(run("record", "4711").err()).as("a key of another kind").doesNotContain("'sync'");
    }

    @Test
    void theUpgradeForADbaHoldsOnlyWhatIsNew() {
        assertThat(out("schema", "--from", "1", "--dialect", "sqlserver", "--schema", "etl"))
                .contains("ELSE 'ALTER' END;\nEXEC(@verb + N' VIEW etl.etl_runs", "SET schema_version = 2")
                .doesNotContainPattern("(?<!'Babelfish%' )DROP")
                .doesNotContain("CREATE TABLE etl.etl_run_log", "ON etl.etl_runs TO");
        assertThat(out("schema", "--from", "1")).startsWith("-- EtlTrail schema 2 for sqlite, as an upgrade");
        for (String version : List.of("0", "2")) {
            assertThat(run("schema", "--from", version).code()).isEqualTo(2);
        }
    }

    private String embedded() {
        return "jdbc:sqlite:" + home.resolve("etltrail.db");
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
