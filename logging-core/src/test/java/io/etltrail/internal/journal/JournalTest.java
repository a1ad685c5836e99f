package io.etltrail.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import io.etltrail.testing.Child;
import io.etltrail.testing.OpenFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JournalTest {

    private static final Source STEP = new Source(new UUID(1, 1), "job", Instant.EPOCH, new UUID(2, 2), "step");
    private static final Manifest MANIFEST =
            new Manifest(List.of(new Manifest.Log("store", "store", "here", Map.of())));

    @TempDir
    Path home;

    @Test
    void cutAtAnyByteItDeliversAllBeforeTheCutAndReportsTheGap() throws IOException {
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
            List<Long> ends = fiveFrames(folder);
            byte[] whole = Files.readAllBytes(folder.segment(0));
            for (int length = 0; length < whole.length; length++) {
                Files.write(folder.segment(0), Arrays.copyOf(whole, length));
                long cut = length;

                List<Entry> entries = readAll(folder);

                assertThat(rows(entries)).as("cut at %d", cut).hasSize((int)
                        ends.stream().filter(end -> end <= cut).count());
                assertThat(entries).last().isInstanceOf(GapEntry.class);
            }
        }
    }

    @Test
    void anyFlippedBitCostsOneFrameAndIsReported() throws IOException {
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
            fiveFrames(folder);
            byte[] whole = Files.readAllBytes(folder.segment(0));
            List<RecordRow> all = rows(readAll(folder));
            for (int bit = 0; bit < whole.length * 8; bit++) {
                byte[] damaged = whole.clone();
                damaged[bit / 8] = (byte) (damaged[bit / 8] ^ (1 << (bit % 8)));
                Files.write(folder.segment(0), damaged);

                List<Entry> entries = readAll(folder);

                assertThat(rows(entries)).as("bit %d", bit).hasSize(4).isSubsetOf(all);
                assertThat(entries).filteredOn(GapEntry.class::isInstance).hasSize(1);
            }
        }
    }

    @Test
    void noPayloadCanBreakTheReaderEvenWithARightChecksum() throws IOException {
        Random random = new Random(1);
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
            int gaps = 0;
            for (int i = 0; i < Integer.getInteger("fuzz", 5_000); i++) {
                JournalOutput frame = FrameEncoder.encode(new Frame(
                        List.of(running(Counts.UNKNOWN), record(1)),
                        new CommitResult(0, CommitResult.Kind.COMMITTED, 0),
                        pending(2)));
                for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
                    frame.bytes()[FrameHeader.SIZE + random.nextInt(frame.size() - FrameHeader.SIZE)] =
                            (byte) random.nextInt();
                }
                FrameHeader.write(frame, 0, FrameHeader.crc(frame));
                Files.write(folder.segment(0), Arrays.copyOf(frame.bytes(), frame.size()));

                gaps += readAll(folder).stream().anyMatch(GapEntry.class::isInstance) ? 1 : 0;
            }
            assertThat(gaps).isPositive();
        }
    }

    @Test
    void aMissingSegmentIsAGap() throws IOException {
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST);
                Journal journal = new Journal(folder, 1)) {
            for (int i = 1; i <= 3; i++) {
                journal.append(Frame.of(List.of(record(i))));
            }
            folder.handles().delete(folder.segment(1));

            assertThat(readAll(folder))
                    .extracting(entry -> entry.getClass().getSimpleName())
                    .containsExactly("RecordsEntry", "GapEntry", "RecordsEntry");
        }
    }

    /** Appends, commit results, reads and releases in any order, over tiny segments, and then the process dies. */
    @Test
    void whateverTheOrderEachRowComesOutOnceWithItsTrueOutcome() throws IOException {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
                List<String> expected = new ArrayList<>();
                List<Entry> delivered = new ArrayList<>();
                Map<Long, Integer> open = new HashMap<>();
                long cursor = 0;
                try (Journal journal = new Journal(folder, 100 + random.nextInt(600))) {
                    journal.append(Frame.of(List.of(running(Counts.UNKNOWN))));
                    for (int row = 1; row < 60; row++) {
                        int choice = random.nextInt(4);
                        if (choice == 0) {
                            open.put(journal.append(new Frame(List.of(), null, pending(row))), row);
                        } else if (choice == 1 && !open.isEmpty()) {
                            long at = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
                            CommitResult.Kind kind =
                                    random.nextBoolean() ? CommitResult.Kind.COMMITTED : CommitResult.Kind.VOID;
                            journal.append(new Frame(List.of(), new CommitResult(at, kind, 0), null));
                            int settled = open.remove(at);
                            expected.addAll(
                                    kind == CommitResult.Kind.COMMITTED ? List.of(settled + " WRITTEN") : List.of());
                        } else if (choice == 2) {
                            cursor = read(folder, cursor, journal.end(), delivered);
                            journal.release(cursor);
                        } else {
                            journal.append(Frame.of(List.of(record(row))));
                            expected.add(row + " WRITTEN");
                        }
                    }
                }
                open.values().forEach(row -> expected.add(row + " IN_DOUBT"));

                long end = Journal.seal(folder);
                assertThat(Journal.seal(folder))
                        .as("sealing again adds nothing")
                        .isEqualTo(end);
                read(folder, cursor, end, delivered);

                assertThat(rows(delivered))
                        .extracting(row -> row.key() + " " + row.outcome())
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(expected);
                assertThat(delivered).noneMatch(GapEntry.class::isInstance);
                StepEntry last = (StepEntry) delivered.get(delivered.size() - 1);
                assertThat(last.state().status()).isEqualTo(Status.ABANDONED);
                assertThat(last.counts().orZero(Count.IN_DOUBT)).isEqualTo(open.size());
            }
        }
    }

    /** The earlier transaction is pending, and the later one takes its place and then gets its commit result. */
    @ParameterizedTest
    @EnumSource(CommitResult.Kind.class)
    void killedAfterAnyFrameATransactionInPartsHasOneOutcome(CommitResult.Kind kind) throws IOException {
        byte[] whole;
        long heldEarlier;
        long heldLater;
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST);
                Journal journal = new Journal(folder, Journal.SEGMENT_BYTES)) {
            journal.append(Frame.of(List.of(running(Counts.UNKNOWN))));
            long earlier = appendParts(journal, 1, 3, null);
            heldEarlier = journal.end();
            long later = appendParts(journal, 11, 4, new CommitResult(earlier, CommitResult.Kind.VOID, 0));
            heldLater = journal.end();
            PendingWrites all = part(0, 4, PendingWrites.FIRST, true);
            journal.append(new Frame(List.of(running(all.countsAfter(kind))), new CommitResult(later, kind, 0), null));
            whole = Files.readAllBytes(folder.segment(0));
        }
        for (int cut = 0; cut < whole.length; ) {
            cut += FrameHeader.SIZE + ByteBuffer.wrap(whole).getInt(cut + 8);
            try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
                Files.write(folder.segment(0), Arrays.copyOf(whole, cut));
                Journal.seal(folder);

                List<Entry> entries = readAll(folder);

                CommitResult.Kind ending = cut > heldLater
                        ? kind
                        : cut >= heldEarlier ? CommitResult.Kind.IN_DOUBT : CommitResult.Kind.VOID;
                Outcome outcome = ending == CommitResult.Kind.ROLLED_BACK
                        ? Outcome.ROLLED_BACK
                        : ending == CommitResult.Kind.IN_DOUBT ? Outcome.IN_DOUBT : Outcome.WRITTEN;
                List<String> keys = ending == CommitResult.Kind.VOID
                        ? List.of()
                        : cut < heldLater ? List.of("1", "2", "3") : List.of("11", "12", "13", "14");
                assertThat(rows(entries))
                        .as("cut at %d", cut)
                        .allMatch(row -> row.outcome() == outcome)
                        .extracting(RecordRow::key)
                        .isEqualTo(keys);
                StepEntry last = (StepEntry) entries.get(entries.size() - 1);
                assertThat(last.counts().orZero(outcome.count())).isEqualTo(keys.size());
            }
        }
    }

    /** Transactions in parts overlap, while segments are thinned and released and the log takes a batch now and then. */
    @Test
    void whateverIsThinnedEachRowComesOutOnceOrIsCountedInAGap() throws IOException {
        long droppedInAll = 0;
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            try (JournalFolder folder = JournalFolder.create(home, MANIFEST);
                    Journal journal = new Journal(folder, 200 + random.nextInt(1_500))) {
                List<Entry> delivered = new ArrayList<>();
                Map<Long, Integer> open = new TreeMap<>();
                long cursor = 0;
                long logged = 0;
                long dropped = 0;
                for (int turn = 1; turn < 50; turn++) {
                    int choice = random.nextInt(7);
                    if (choice < 2) {
                        int parts = 1 + random.nextInt(5);
                        open.put(appendParts(journal, turn * 10, parts, null), parts);
                    } else if (choice < 4 && !open.isEmpty()) {
                        long at = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
                        CommitResult.Kind kind =
                                List.of(CommitResult.Kind.values()).get(random.nextInt(4));
                        journal.append(new Frame(List.of(), new CommitResult(at, kind, 0), null));
                        int parts = open.remove(at);
                        logged += kind == CommitResult.Kind.VOID ? 0 : parts;
                    } else if (choice == 4) {
                        try (JournalReader reader = new JournalReader(folder)) {
                            Batch batch = reader.read(cursor, journal.end(), 1 + random.nextInt(3));
                            delivered.addAll(batch.entries());
                            cursor = batch.to();
                        }
                        journal.release(cursor);
                    } else if (journal.full().nextToThin().isPresent()) {
                        dropped += thinOne(journal, cursor);
                    }
                }
                read(folder, cursor, journal.end(), delivered);

                assertThat(rows(delivered))
                        .as("seed %d", seed)
                        .doesNotHaveDuplicates()
                        .hasSize((int) (logged - dropped));
                assertThat(delivered.stream()
                                .mapToLong(entry -> entry instanceof GapEntry gap ? gap.entries() : 0)
                                .sum())
                        .as("seed %d", seed)
                        .isEqualTo(dropped);
                assertThat(delivered).noneMatch(entry -> entry instanceof GapEntry gap && gap.source() == null);
                droppedInAll += dropped;
            }
        }
        assertThat(droppedInAll).isPositive();
    }

    private static long thinOne(Journal journal, long cursor) throws IOException {
        return journal.full()
                .thin(journal.full().nextToThin().orElseThrow(), new TreeSet<>(List.of(cursor)))
                .getOrDefault(cursor, 0L);
    }

    /** On Windows each of these changes would throw, and elsewhere it would leave a deleted file open. */
    @Test
    void aReaderThatRestsBetweenBatchesKeepsNoSegmentFromBeingReplacedOrDeleted() throws IOException {
        JournalFolder folder = JournalFolder.create(home, MANIFEST);
        try (JournalReader reader = new JournalReader(folder)) {
            try (folder;
                    Journal journal = new Journal(folder, 1)) {
                journal.append(Frame.of(List.of(record(1), running(Counts.UNKNOWN))));
                long first = journal.end();
                journal.append(Frame.of(List.of(record(2))));
                assertThat(rows(reader.read(0, first, 9).entries())).hasSize(1);

                journal.erase(new SegmentErasure(entry -> entry instanceof RecordsEntry ? null : entry, first));
                assertThat(OpenFiles.deletedIn(home)).isEmpty();
                assertThat(reader.read(0, first, 9).entries()).singleElement().isInstanceOf(StepEntry.class);

                thinOne(journal, 0);
                assertThat(OpenFiles.deletedIn(home)).isEmpty();
                assertThat(reader.read(0, first, 9).entries()).hasSize(1);

                journal.release(first);
                assertThat(OpenFiles.deletedIn(home)).isEmpty();
                assertThat(rows(reader.read(first, journal.end(), 9).entries()))
                        .isEqualTo(record(2).rows());
                folder.markDelivered("store");
            }
            assertThat(OpenFiles.deletedIn(home)).isEmpty();
            assertThat(folder.path()).doesNotExist();
        }
    }

    /** Windows ignores any other. A pipe shows the handle's kind: it opens for a reader only once it has a writer. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aSegmentIsForcedThroughAHandleThatMayWrite() throws IOException {
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST);
                Child pipe = new Child(
                        home,
                        List.of("sh", "-c", "mkfifo \"$0\" && echo made && exec cat \"$0\"", "" + folder.segment(0)))) {
            pipe.awaitOutput("made");
            assertTimeoutPreemptively(
                    Duration.ofSeconds(30),
                    () -> assertThatIOException().as("a pipe cannot be forced").isThrownBy(() -> folder.sync(0, 0)));
            pipe.awaitSuccess();
        }
    }

    @Test
    void forcingOutlastsAnInterruptAndMakesNoSegmentAgain() throws IOException {
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST);
                Journal journal = new Journal(folder, 1)) {
            journal.append(Frame.of(List.of(record(1))));
            journal.append(Frame.of(List.of(record(2))));
            thinOne(journal, 0);
            Thread.currentThread().interrupt();
            try {
                journal.sync();
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(folder.segment(0)).doesNotExist();
            assertThat(folder.segment(1)).hasSize(folder.recordedLength(1));
        }
    }

    /** Appends a row in each part, and leaves the last pending. Returns its position. */
    private static long appendParts(Journal journal, int firstRow, int parts, CommitResult withLast)
            throws IOException {
        long first = PendingWrites.FIRST;
        long last = 0;
        for (int i = 1; i <= parts; i++) {
            PendingWrites part = part(firstRow + i - 1, i, first, i == parts);
            last = journal.append(new Frame(List.of(), i == parts ? withLast : null, part));
            first = i == 1 ? last : first;
        }
        return last;
    }

    private static PendingWrites part(int row, int rowsSoFar, long first, boolean isLast) {
        return new PendingWrites(
                STEP,
                Counts.UNKNOWN.plus(Outcome.WRITTEN, rowsSoFar),
                true,
                first,
                isLast,
                0,
                record(row).rows());
    }

    @Test
    void aJournalThatHasAnOwnerCannotBeAdopted() throws IOException {
        JournalFolder owned = JournalFolder.create(home, MANIFEST);
        assertThat(JournalFolder.adopt(owned.path())).isNull();

        owned.close();

        try (JournalFolder adopted = JournalFolder.adopt(owned.path())) {
            assertThat(adopted.manifest()).isEqualTo(MANIFEST);
        }
    }

    private static List<Long> fiveFrames(JournalFolder folder) throws IOException {
        List<Long> ends = new ArrayList<>();
        try (Journal journal = new Journal(folder, Journal.SEGMENT_BYTES)) {
            for (int i = 1; i <= 5; i++) {
                journal.append(Frame.of(List.of(record(i))));
                ends.add(journal.end());
            }
            journal.sync();
        }
        return ends;
    }

    private static List<Entry> readAll(JournalFolder folder) throws IOException {
        List<Entry> entries = new ArrayList<>();
        read(folder, 0, folder.end(), entries);
        return entries;
    }

    private static long read(JournalFolder folder, long from, long end, List<Entry> into) throws IOException {
        try (JournalReader reader = new JournalReader(folder)) {
            Batch batch = reader.read(from, end, Integer.MAX_VALUE);
            into.addAll(batch.entries());
            return batch.to();
        }
    }

    private static List<RecordRow> rows(List<Entry> entries) {
        return entries.stream()
                .flatMap(entry -> entry instanceof RecordsEntry records ? records.rows().stream() : null)
                .toList();
    }

    private static StepEntry running(Counts counts) {
        return new StepEntry(STEP, State.running(Instant.EPOCH), null, counts);
    }

    private static RecordsEntry record(int number) {
        return new RecordsEntry(
                STEP, List.of(new RecordRow(number, Integer.toString(number), Outcome.WRITTEN, null, Map.of(), 0, 0)));
    }

    private static PendingWrites pending(int number) {
        return new PendingWrites(
                STEP,
                Counts.UNKNOWN.plus(Outcome.WRITTEN, 1),
                true,
                record(number).rows());
    }
}
