package io.etltrail.providers.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.jna.platform.win32.Kernel32;
import com.sun.jna.platform.win32.WinBase;
import com.sun.jna.platform.win32.WinNT;
import io.etltrail.Counts;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.SchemaMode;
import io.etltrail.Status;
import io.etltrail.internal.Formulas;
import io.etltrail.internal.layout.SsisEvents;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.providers.internal.Outside;
import io.etltrail.spi.Batch;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.StoreSettings;
import io.etltrail.spi.TableUse;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileLogTest {

    private static final Map<String, String> ENDINGS = Map.of("text", ".csv", "xml", ".xml", "jsonl", ".jsonl");
    private static final Source STEP =
            new Source(UUID.randomUUID(), "=job, \"x\" \uD83D\uDE00", Instant.EPOCH, UUID.randomUUID(), "step}");
    private static final long NOON = Instant.parse("2030-01-01T02:00:00Z").toEpochMilli();

    @TempDir
    Path home;

    private final UUID journal = UUID.randomUUID();

    private LogProvider open(String type, Map<String, String> settings) {
        LogType found = Stream.of(new TextLogType(), new XmlLogType(), new JsonLinesLogType())
                .filter(each -> each.name().equals(type))
                .findFirst()
                .orElseThrow();
        return found.create(new LogSettings(
                "a", settings, "test", new StoreSettings(home, null, null, null, null, SchemaMode.CREATE)));
    }

    private static RecordRow row(long position, String key, long atMs) {
        return new RecordRow(position, key, Outcome.WRITTEN, null, Map.of(), atMs, atMs);
    }

    private void append(LogProvider log, RecordRow... rows) throws Exception {
        long from = log.resumeAt(journal).orElseThrow();
        log.write(new Batch(journal, from, from + rows.length, List.of(new RecordsEntry(STEP, List.of(rows)))));
    }

    private List<Path> files(String ending) throws IOException {
        return Outside.files(home.resolve("logs"), ending);
    }

    private List<String> column(String ending, String name) throws IOException {
        return Outside.entries(home.resolve("logs"), ending).stream()
                .map(entry -> entry.get(name))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "xml", "jsonl"})
    void aBatchThatIsCutShortAnywhereIsStoredOnceInTheEnd(String type) throws Exception {
        Random random = new Random(7);
        List<String> alphabet = List.of(
                ",", "\"", "\r", "\n", "\r\n", "<", "&", "]]>", "\\", "\u00e9", "\uD83D\uDE00", "\u2028", " ", "#");
        List<String> keys = new ArrayList<>();
        Path bookmark = home.resolve("logs/.a" + ENDINGS.get(type) + ".bookmarks/" + journal);
        for (int round = 0; round < 30; round++) {
            LogProvider log = open(type, Map.of("content", "records", "roll-size", "4 KB"));
            log.resumeAt(journal);
            byte[] before = Files.readAllBytes(bookmark);
            List<String> more = Stream.generate(() -> "k"
                            + random.ints(8, 0, alphabet.size())
                                    .mapToObj(alphabet::get)
                                    .collect(Collectors.joining()))
                    .limit(1 + random.nextInt(30))
                    .toList();
            append(log, more.stream().map(key -> row(1, key, NOON)).toArray(RecordRow[]::new));
            if (random.nextBoolean()) {
                keys.addAll(more);
                continue;
            }
            Files.write(bookmark, before);
            List<Path> files = files(ENDINGS.get(type));
            try (FileChannel last = FileChannel.open(files.get(files.size() - 1), StandardOpenOption.WRITE)) {
                last.truncate(last.size() - random.nextInt(150));
            }
        }
        assertThat(open(type, Map.of("content", "records")).resumeAt(journal)).hasValue(keys.size());
        assertThat(column(ENDINGS.get(type), "record_key")).isEqualTo(keys);
        assertThat(files(ENDINGS.get(type)))
                .hasSizeBetween(10, keys.size() / 5)
                .allSatisfy(file -> assertThat(Files.size(file)).isLessThan(4096 + 600));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "xml", "jsonl"})
    void aRecordHasAllItsFields(String type) throws Exception {
        RecordRow.Rejection why = new RecordRow.Rejection(Phase.WRITE, "@E1", "too long");
        append(
                open(type, Map.of("content", "records")),
                new RecordRow(1, "-1", Outcome.INSERTED, null, Map.of("size", "XL"), 0, 1),
                new RecordRow(2, "+x", Outcome.REJECTED, why, Map.of("size", "S"), 1, 2));
        List<Map<String, String>> rows = Outside.entries(home.resolve("logs"), ENDINGS.get(type));
        String guard = type.equals("text") ? "'" : "";
        assertThat(rows)
                .allSatisfy(row -> assertThat(row)
                        .containsEntry("job_name", guard + STEP.jobName())
                        .containsEntry("step_name", "step}")
                        .containsEntry("run_id", STEP.runId().toString()));
        assertThat(rows.get(0))
                .containsAllEntriesOf(Map.of(
                        "position",
                        "1",
                        "record_key",
                        "-1",
                        "outcome",
                        "INSERTED",
                        "started_at",
                        "1970-01-01T00:00:00.000Z",
                        "ended_at",
                        "1970-01-01T00:00:00.001Z"));
        assertThat(rows.get(1))
                .containsAllEntriesOf(Map.of(
                        "record_key",
                        guard + "+x",
                        "phase",
                        "WRITE",
                        "error_code",
                        guard + "@E1",
                        "error_message",
                        "too long",
                        "started_at",
                        "1970-01-01T00:00:00.001Z"));
        assertThat(rows)
                .extracting(row -> row.get("attributes").replaceAll("\\W", ""))
                .containsExactly("sizeXL", "sizeS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "jsonl"})
    void plainRowsAndOthersInAnyMixReadBackAsTheyWere(String type) throws Exception {
        Random random = new Random(11);
        Source step = new Source(STEP.runId(), "KEY \u00e9", Instant.EPOCH, STEP.stepId(), "" + Long.MAX_VALUE);
        List<RecordRow> rows = new ArrayList<>();
        for (int position = 1; position <= 2_000; position++) {
            String key = random.ints(1 + random.nextInt(3), ' ', 0x82)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            Outcome outcome = random.nextInt(9) == 0 ? Outcome.FILTERED : Outcome.UPDATED;
            rows.add(new RecordRow(position, key, outcome, null, Map.of(), position / 7, position / 5));
        }
        LogProvider log = open(type, Map.of("content", "records"));
        log.write(new Batch(journal, log.resumeAt(journal).orElseThrow(), 1, List.of(new RecordsEntry(step, rows))));

        assertThat(Outside.entries(home.resolve("logs"), ENDINGS.get(type)))
                .zipSatisfy(
                        rows,
                        (read, row) -> assertThat(read)
                                .containsEntry("job_name", step.jobName())
                                .containsEntry("step_name", step.name())
                                .containsEntry("position", "" + row.position())
                                .containsEntry(
                                        "record_key", type.equals("text") ? Formulas.guard(row.key()) : row.key())
                                .containsEntry("outcome", row.outcome().name())
                                .containsEntry("started_at", EntryFields.time(row.startedAtMs()))
                                .containsEntry("ended_at", EntryFields.time(row.endedAtMs())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "xml", "jsonl"})
    void everyFormatKeepsAFilteredRecordsReasonAndOnlyJsonAddsItsOrigin(String type) throws Exception {
        String file = "C:\\in\\\"KEY\" \u00e9.csv";
        RecordRow.Rejection why = new RecordRow.Rejection(Phase.WRITE, "NO_ROW_CHANGED", "It changed no row.");
        append(
                open(type, Map.of("content", "records")),
                new RecordRow(1, "a", Outcome.WRITTEN, null, Map.of(), 0, 0, new RecordRow.Origin(file, 2)),
                new RecordRow(2, "b", Outcome.FILTERED, why, Map.of(), 0, 0, new RecordRow.Origin(file, 3)),
                new RecordRow(3, "c", Outcome.WRITTEN, null, Map.of(), 0, 0, new RecordRow.Origin("s3://b/k", 0)),
                row(4, "d", 0));

        String ending = ENDINGS.get(type);
        assertThat(column(ending, "error_code").get(1)).isEqualTo("NO_ROW_CHANGED");
        if (type.equals("jsonl")) {
            assertThat(column(ending, "source")).containsExactly(file, file, "s3://b/k", null);
            assertThat(column(ending, "source_line")).containsExactly("2", "3", null, null);
        } else {
            assertThat(Files.readString(files(ending).get(0))).doesNotContain("source", "s3:");
        }
    }

    @Test
    void aStepsLineEndsWithItsExitTimesTablesAndSources() throws Exception {
        State end = new State(Status.SUCCEEDED, Instant.EPOCH, Instant.EPOCH, 0L, null, "NOOP", null);
        StepDetails details = new StepDetails(
                new PhaseTimes(1L, null, 3L, 4L),
                List.of(new TableUse("shop", "item", 5L, 0L, null, 5L, false, 1, 2)),
                List.of(new InputUse("/in/a.csv", 10L, null, 5)),
                false);
        LogProvider log = open("jsonl", Map.of());
        StepEntry step = new StepEntry(STEP, end, null, Counts.UNKNOWN, details, null);
        log.write(new Batch(journal, log.resumeAt(journal).orElseThrow(), 1, List.of(step)));

        assertThat(Files.readString(files(".jsonl").get(0)).replace('"', '\''))
                .endsWith("'elapsed_ms':0,'exit_code':'NOOP','read_ms':1,'write_ms':3,'commit_ms':4,"
                        + "'tables':[{'database_name':'shop','table_name':'item','rows_inserted':5,'rows_updated':0,"
                        + "'rows_written':5,'was_read':false,'statements':1,'elapsed_ms':2}],"
                        + "'sources':[{'source':'/in/a.csv','size_bytes':10,'rows_read':5}]}\n");
    }

    @Test
    void rollsAtMidnightAndStartsAnewIfItsFileIsTakenOrItsColumnsChange() throws Exception {
        long nextDay = NOON + TimeUnit.DAYS.toMillis(1);
        LogProvider log = open("text", Map.of("content", "records"));
        append(log, row(1, "a", NOON), row(2, "b", nextDay), row(3, "c", NOON));
        assertThat(files(".csv"))
                .extracting(file -> file.getFileName().toString())
                .containsExactly("a-2030-01-01-" + journal + "-0001.csv", "a-2030-01-02-" + journal + "-0002.csv");
        Files.delete(files(".csv").get(1));
        append(log, row(4, "d", nextDay));
        EventEntry event = SsisEvents.packageStart(STEP, null, null);
        LogProvider changed = open("text", Map.of());
        changed.write(new Batch(journal, changed.resumeAt(journal).orElseThrow(), 9, List.of(event)));
        assertThat(column(".csv", "record_key")).containsExactly("a", "d", null);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyItsOwnerMayReadAFile() throws Exception {
        append(open("jsonl", Map.of()), row(1, "a", NOON));
        assertThat(Files.getPosixFilePermissions(files(".jsonl").get(0)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "xml", "jsonl"})
    @EnabledOnOs(OS.WINDOWS)
    void itGoesOnInANewFileWhileAViewerHoldsTheLastUnlessThatNeedsRepair(String type) throws Exception {
        String ending = ENDINGS.get(type);
        LogProvider log = open(type, Map.of("content", "records"));
        append(log, row(1, "a", NOON));
        Closeable viewer = holdLikeExcel(files(ending).get(0));
        try (viewer) {
            append(log, row(2, "b", NOON));
        }
        assertThat(files(ending)).hasSize(2);

        Files.writeString(files(ending).get(1), "the rest of a failed batch", StandardOpenOption.APPEND);
        Closeable nextViewer = holdLikeExcel(files(ending).get(1));
        try (nextViewer) {
            assertThatIOException().isThrownBy(() -> append(log, row(3, "c", NOON)));
        }
        append(log, row(3, "c", NOON));
        assertThat(column(ending, "record_key")).containsExactly("a", "b", "c");
    }

    /** Others may read the file, but neither write to it nor delete it. */
    private static Closeable holdLikeExcel(Path file) {
        WinNT.HANDLE handle = Kernel32.INSTANCE.CreateFile(
                file.toString(), WinNT.GENERIC_READ, WinNT.FILE_SHARE_READ, null, WinNT.OPEN_EXISTING, 0, null);
        assertThat(handle).isNotEqualTo(WinBase.INVALID_HANDLE_VALUE);
        return () -> Kernel32.INSTANCE.CloseHandle(handle);
    }

    /** A folder that is not empty stands for a file that is open on Windows. */
    @Test
    void retentionPassesOverAFileThatCannotBeDeletedAndKeepsItsBookmark() throws Exception {
        Path logs = home.resolve("logs");
        Path bookmarks = Files.createDirectories(logs.resolve(".a.csv.bookmarks"));
        FileTime old = FileTime.from(Instant.now().minus(Duration.ofDays(8)));
        for (int i = 0; i < 10; i++) {
            Files.setLastModifiedTime(Files.createFile(bookmarks.resolve("" + new UUID(0, i))), old);
            Path file = logs.resolve("a-2020-01-01-" + new UUID(0, i) + "-0001.csv");
            Files.createFile(i == 5 ? Files.createDirectory(file).resolve("inside") : file);
            Files.setLastModifiedTime(file, old);
        }
        append(open("text", Map.of("retention", "1 Week")), row(1, "a", NOON));
        assertThat(files("-0001.csv")).containsExactly(logs.resolve("a-2020-01-01-" + new UUID(0, 5) + "-0001.csv"));
        assertThat(bookmarks.toFile().list()).containsExactlyInAnyOrder("" + new UUID(0, 5), "" + journal);
    }

    @Test
    void retentionDeletesOnlyItsOwnOldFiles() throws Exception {
        Path logs = Files.createDirectory(home.resolve("logs"));
        String middle = "-2020-01-01-" + UUID.randomUUID() + "-000";
        List<String> kept = List.of(
                "a.csv", "a-notes.csv", "a-b" + middle + "1.csv", "a" + middle + "1.xml", "a" + middle + "1.csv.bak");
        for (String name :
                Stream.concat(kept.stream(), Stream.of("a" + middle + "1.csv")).toList()) {
            Files.setLastModifiedTime(
                    Files.createFile(logs.resolve(name)),
                    FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        }
        Path recent = Files.createFile(logs.resolve("a" + middle + "2.csv"));
        append(open("text", Map.of("retention", "1 Week")), row(1, "a", NOON));
        assertThat(logs.resolve("a" + middle + "1.csv")).doesNotExist();
        assertThat(recent).exists();
        assertThat(kept).allSatisfy(name -> assertThat(logs.resolve(name)).exists());
    }

    @Test
    void theLayoutOfSsisSplitsAtItsFirstTenCommas() throws Exception {
        Clock clock = Clock.fixed(
                LocalDateTime.parse("2024-07-27T15:30:38")
                        .atZone(ZoneId.systemDefault())
                        .toInstant(),
                ZoneOffset.UTC);
        try (EtlTrail trail = EtlTrail.builder()
                .home(home)
                .clock(clock)
                .log("a", "text", Map.of("layout", "SSIS"))
                .events(events -> events.event("Audit"))
                .open()) {
            trail.run("a,b", run -> run.event("Audit", "one, two\r\nOnError,forged"));
        }
        assertThat(Files.readString(files(".log").get(0), StandardCharsets.UTF_16LE)
                        .split("\r\n"))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("\uFEFF#Fields: event,computer,"),
                        line -> assertThat(line).startsWith("PackageStart,"),
                        line -> assertThat(line)
                                .matches(
                                        "User:Audit,[^,]+,[^,]+,a b,(\\{[0-9A-F-]{36}},){2}(7/27/2024 3:30:38 PM,){2}0,0x,one, two"),
                        line -> assertThat(line).isEqualTo(" OnError,forged"),
                        line -> assertThat(line).startsWith("PackageEnd,").endsWith(",0,0x,End of package execution."));
    }

    /** Logs records into all three formats until it is killed. */
    static final class Endless {
        static EtlTrail open(String home) {
            EtlTrailBuilder builder = EtlTrail.builder().home(Path.of(home));
            ENDINGS.keySet()
                    .forEach(type -> builder.log(type, type, Map.of("content", "records", "roll-size", "64 KB")));
            return builder.open();
        }

        public static void main(String[] arguments) {
            open(arguments[0])
                    .run(
                            "endless",
                            run -> run.step("load", step -> {
                                for (int i = 1; ; i++) {
                                    step.record(arguments[1] + i).written();
                                    if (i % 50 == 0) {
                                        System.out.println("logged " + i + ".");
                                        LockSupport.parkNanos(20_000_000);
                                    }
                                }
                            }));
        }
    }

    @Test
    void processesThatShareSettingsAndAreKilledLeaveEachRecordOnce() throws Exception {
        try (Child first = Child.java(home, Endless.class, home, "a");
                Child second = Child.java(home, Endless.class, home, "b")) {
            first.awaitOutput("logged 1500.");
            second.awaitOutput("logged 1500.");
        }
        assertThat(files(".xml")).isNotEmpty();
        Endless.open(home.toString()).close();
        List<String> stored = Db.embedded(home).rows("SELECT record_key FROM etl_records");
        assertThat(stored).contains("a1500", "b1500");
        for (String ending : ENDINGS.values()) {
            assertThat(column(ending, "record_key").stream().sorted().toList())
                    .isEqualTo(stored.stream().sorted().toList());
        }
        if (!OS.WINDOWS.isCurrentOs()) {
            Outside.run(home, "xmllint", Stream.concat(Stream.of("--noout"), files(".xml").stream()));
        }
    }
}
