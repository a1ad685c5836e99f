package io.etltrail;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.scope.RunScope;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TimedPhase;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a framework's tracker tells a step: its times, its inputs and how it ended. */
class StepDetailsTest {

    private static final String SHA_256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    @TempDir
    Path folder;

    private Path home;
    private EtlTrail trail;
    private RunScope run;

    @BeforeEach
    void open() {
        home = folder.resolve("home");
        trail = EtlTrail.builder().home(home).open();
        run = (RunScope) trail.job("job").start();
    }

    @AfterEach
    void close() {
        run.close();
        trail.close();
    }

    private Recorder log() {
        trail.flush();
        return Recorder.storeOf(home);
    }

    private Map<String, InputUse> inputsOf(String step) {
        Map<String, InputUse> newest = new HashMap<>();
        log().all(StepEntry.class).stream()
                .filter(entry -> entry.source().name().equals(step))
                .forEach(entry -> entry.details().inputs().forEach(input -> newest.put(input.source(), input)));
        return newest;
    }

    @Test
    void aPhaseThatGotNoTimeIsNullAndAChunkTimesItsCommit() throws Exception {
        StepScope step = run.startStep("load");
        step.addTime(TimedPhase.READ, 0);
        IntStream.range(0, 1_000).parallel().forEach(i -> step.addTime(TimedPhase.WRITE, 1_000_000));
        step.chunk().commit(() -> Thread.sleep(20));

        PhaseTimes times = log().steps().get("load").details().times();

        assertThat(times.readMs()).isZero();
        assertThat(times.processMs()).isNull();
        assertThat(times.writeMs()).isEqualTo(1_000);
        assertThat(times.commitMs()).isGreaterThanOrEqualTo(20);
    }

    @Test
    void aQuickStepsChecksumArrivesThoughTheFileIsDeletedAndTheTrailClosed() throws IOException {
        Path large = Files.write(folder.resolve("large"), new byte[30_000_000]);
        Path file = Files.writeString(folder.resolve("in.csv"), "abc");
        StepScope step = run.startStep("load");
        step.inputs().addFile(large);
        String source = step.inputs().addFile(folder.resolve("home/../in.csv"));
        IntStream.range(0, 5_000).parallel().forEach(i -> step.inputs().countRow(source));
        step.succeed();
        Files.delete(file);
        run.succeed();
        trail.close();

        assertThat(inputsOf("load")).containsEntry(source, new InputUse(file.toString(), 3L, SHA_256_OF_ABC, 5_000));
        assertThat(log().all(StepEntry.class))
                .filteredOn(entry ->
                        entry.state().status().hasEnded() && !entry.details().late())
                .hasSize(1);
    }

    @Test
    void onceAStepHasEndedTheJobMayReplaceItsInputAndDeleteItsFolder() throws IOException {
        Path inbox = Files.createDirectory(folder.resolve("inbox"));
        Path file = Files.writeString(inbox.resolve("in.csv"), "abc");
        StepScope step = run.startStep("load");
        Stream.of(sparse("slow", 100_000_000), file).forEach(step.inputs()::addFile);
        step.succeed();
        Files.move(Files.createFile(inbox.resolve("next")), file, StandardCopyOption.ATOMIC_MOVE);
        Files.delete(file);
        Files.delete(inbox);

        assertThat(inputsOf("load").get(file.toString()).checksum()).isEqualTo(SHA_256_OF_ABC);
    }

    @Test
    void aFileThatALaterStepFindsRewrittenGetsItsOwnChecksum() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "abc");
        run.startStep("first").inputs().addFile(file);
        trail.flush();
        run.startStep("second").inputs().addFile(file);
        Files.writeString(file, "");
        run.startStep("third").inputs().addFile(file);
        run.stop();

        assertThat(Stream.of("first", "second", "third")
                        .map(step -> inputsOf(step).get(file.toString()).checksum()))
                .containsExactly(
                        SHA_256_OF_ABC,
                        SHA_256_OF_ABC,
                        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    }

    @Test
    void aFileThatGrowsBeforeItsHashingEndsAndOneThatIsTooLargeGetOnlyTheirSize() throws IOException {
        Path slow = sparse("slow", 300_000_000);
        Path tooLarge = sparse("too large", (1L << 30) + 1);
        Path file = Files.writeString(folder.resolve("in.csv"), "abc");
        StepScope step = run.startStep("load");
        Stream.of(slow, tooLarge, file).forEach(step.inputs()::addFile);
        Files.writeString(file, "d", StandardOpenOption.APPEND);
        step.succeed();

        assertThat(inputsOf("load").values())
                .contains(
                        new InputUse(file.toString(), 3L, null, 0),
                        new InputUse(tooLarge.toString(), (1L << 30) + 1, null, 0));
    }

    private Path sparse(String name, long size) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "rw")) {
            file.setLength(size);
        }
        return folder.resolve(name);
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPipeIsNeverOpened() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        StepScope step = run.startStep("load");
        step.inputs().addFile(pipe);
        step.succeed();

        assertThat(inputsOf("load").values()).containsExactly(new InputUse(pipe.toString(), null, null, 0));
    }

    @Test
    void aFolderNamedLikeASecretDoesNotHideTheFilesInIt() {
        try (RunScope lake =
                (RunScope) trail.job("lake").parameter("apiKey", "a=bc/defgh").start()) {
            StepScope step = lake.startStep("load");
            for (String file : List.of("part-0.csv", "part-1.csv")) {
                assertThat(step.inputs().addFile(folder.resolve("token_type=erc20/" + file)))
                        .isEqualTo(folder.resolve("token_type=****/" + file).toString());
                assertThat(step.inputs().addAddress("s3://ann:a=b/c@lake/token_type=erc20/" + file + "?sig=a=/b&v=2"))
                        .isEqualTo("s3://lake/token_type=****/" + file + "?v=2");
            }
            assertThat(step.inputs().addFile(folder.resolve("a=bc/defgh/in.csv")))
                    .isEqualTo(folder.resolve("****/in.csv").toString());
            assertThat(step.inputs().addAddress("s3://lake/a=bc/defgh/in.csv")).isEqualTo("s3://lake/****/in.csv");
            assertThat(step.inputs().addAddress("https://hooks.slack.com/services/T1/B2/abc"))
                    .isEqualTo("https://hooks.slack.com/services/****");
        }
    }

    @Test
    void inputsThatDifferOnlyInAMaskedValueStayApartThroughoutTheRun() throws IOException {
        Path first = Files.createDirectory(folder.resolve("token_type=erc20")).resolve("in.csv");
        Path second = Files.createDirectory(folder.resolve("token_type=nft")).resolve("in.csv");
        Files.writeString(first, "abc");
        Files.writeString(second, "abcde");
        String masked =
                folder + first.toString().substring(folder.toString().length()).replace("erc20", "****");

        StepScope step = run.startStep("load");
        Stream.of(first, second, first)
                .forEach(file -> step.inputs().countRow(step.inputs().addFile(file)));
        Stream.of("erc20/in.csv?sig=a", "nft/in.csv?sig=b", "erc20/in.csv?sig=c")
                .forEach(end -> step.inputs().countRow(step.inputs().addAddress("s3://lake/token_type=" + end)));
        step.succeed();

        assertThat(inputsOf("load").values())
                .map(input -> input.source() + "|" + input.sizeBytes() + "|" + input.rowsRead())
                .containsExactlyInAnyOrder(
                        masked + "|3|2",
                        masked + " (2)|5|1",
                        "s3://lake/token_type=****/in.csv|null|2",
                        "s3://lake/token_type=****/in.csv (2)|null|1");
        assertThat(run.startStep("again").inputs().addFile(second)).isEqualTo(masked + " (2)");
    }

    @Test
    void anAddressLosesItsSecretsAndWhatIsNoRegularFileHasNoSize() {
        StepScope step = run.startStep("load");
        step.inputs().addAddress("sftp://ann:hunter2hunter2@example.com/in.csv");
        step.inputs().addAddress("https://ghp_abcdefgh@example.com/a?page=2&token=abcdefgh12");
        step.inputs().addFile(folder);
        step.inputs().addFile(folder.resolve("missing"));
        step.succeed();

        assertThat(inputsOf("load").values())
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                "sftp://example.com/in.csv",
                                "https://example.com/a?page=2",
                                folder.toString(),
                                folder.resolve("missing").toString())
                        .map(source -> new InputUse(source, null, null, 0))
                        .toList());
    }

    @Test
    void eachOfVeryManyInputsIsJournaledOnlyWhenItChanges() {
        StepScope step = run.startStep("load");
        for (int i = 0; i < 100_000; i++) {
            step.inputs().countRow(step.inputs().addAddress("s3://bucket/part-" + i));
            if (i < 50_000 && i % 10 == 0) {
                step.written(10);
            }
        }
        step.succeed();

        assertThat(inputsOf("load").values()).hasSize(100_000).allMatch(input -> input.rowsRead() == 1);
        assertThat(log().all(StepEntry.class).stream()
                        .mapToInt(entry -> entry.details().inputs().size())
                        .sum())
                .isLessThan(101_000);
    }

    @Test
    void originsTimesAndAFileAddLittleToTheJournalOfSmallChunks() throws IOException {
        long plain = journalBytesOfChunks(false);
        long detailed = journalBytesOfChunks(true);

        assertThat(detailed).isGreaterThan(plain).isLessThan(plain * 115 / 100);
    }

    private long journalBytesOfChunks(boolean detailed) throws IOException {
        Path file = Files.writeString(folder.resolve("a-long-name-".repeat(10)), "abc");
        long before = journalBytes();
        StepScope step = run.startStep("load");
        String source = detailed ? step.inputs().addFile(file) : null;
        for (long position = 1; position <= 10_000; ) {
            TransactionWrites writes = step.writes();
            for (int i = 0; i < 10; i++, position++) {
                RecordRow.Origin origin = detailed ? new RecordRow.Origin(source, position) : null;
                writes.add(new RecordRow(position, "SKU-" + position, Outcome.WRITTEN, null, Map.of(), 0, 0, origin));
                if (detailed) {
                    step.inputs().countRow(source);
                    Stream.of(TimedPhase.values()).forEach(phase -> step.addTime(phase, 100_000));
                }
            }
            writes.journalPending().settle(CommitResult.Kind.COMMITTED);
        }
        step.succeed();
        return journalBytes() - before;
    }

    private long journalBytes() throws IOException {
        try (Stream<Path> files =
                Files.find(home, 3, (file, attributes) -> file.toString().endsWith(".seg"))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    @Test
    void aStepInheritsWhetherItsWriterIsTransactional() throws IOException {
        Path template = Files.writeString(
                folder.resolve("template.xml"),
                "<template><records transactional='true'/><step name='send'><records transactional='false'/></step>"
                        + "<step name='load'><records key='id'/></step></template>");
        try (EtlTrail other = EtlTrail.builder()
                        .home(folder.resolve("other"))
                        .template(template)
                        .open();
                RunScope job = (RunScope) other.job("job").start()) {
            assertThat(job.startStep("load").records().givenTransactional()).isTrue();
            assertThat(job.startStep("send").records().givenTransactional()).isFalse();
        }
        assertThat(run.startStep("load").records().givenTransactional()).isNull();
    }

    @Test
    void aDeniedSuccessIsOneErrorEventAndReachesTheRun() {
        StepScope step = run.startStep("load");
        step.denySuccess(new IllegalStateException("the listener broke"));
        step.exit("FAILED", "password=hunter2hunter2 was refused");
        step.succeed();
        run.exit("COMPLETED", "");
        run.succeed();

        assertThat(List.of(log().steps().get("load").state(), log().lastRun().state()))
                .allSatisfy(state -> {
                    assertThat(state.status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
                    assertThat(state.error()).contains("IllegalStateException");
                });
        assertThat(log().events())
                .containsOnlyOnce("load " + EventEntry.ERROR)
                .doesNotContain("job " + EventEntry.ERROR);
        assertThat(log().steps().get("load").state().exitCode()).isEqualTo("FAILED");
        assertThat(log().steps().get("load").state().exitDescription()).startsWith("password=****");
        assertThat(log().lastRun().state().exitCode()).isEqualTo("COMPLETED");
        assertThat(log().lastRun().state().exitDescription()).isNull();
    }
}
