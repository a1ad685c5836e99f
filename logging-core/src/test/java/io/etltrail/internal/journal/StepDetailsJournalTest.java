package io.etltrail.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Status;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableUse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepDetailsJournalTest {

    private static final Source STEP = new Source(new UUID(1, 1), "job", Instant.EPOCH, new UUID(2, 2), "step");
    private static final Manifest MANIFEST =
            new Manifest(List.of(new Manifest.Log("store", "store", "here", Map.of())));

    @TempDir
    Path home;

    @Test
    void aKillKeepsAllAsOfTheLastChunkWhereverBatchesAndSegmentsEndAndEvenIfThinned() throws IOException {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            boolean thinned = seed % 2 == 1;
            Map<String, InputUse> inputs = new HashMap<>();
            Map<String, TableUse> tables = new HashMap<>();
            List<RecordRow> rows = new ArrayList<>();
            try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
                try (Journal journal = new Journal(folder, 1_000 + random.nextInt(3_000))) {
                    for (long chunk = 1; chunk <= 60; chunk++) {
                        InputUse input = new InputUse(file(random), 9L, "ab".repeat(32), chunk);
                        TableUse table = new TableUse(
                                "db", "table_" + random.nextInt(9), chunk, null, 0L, chunk, true, chunk, 7);
                        inputs.put(input.source(), input);
                        tables.put(table.table(), table);
                        List<RecordRow> some = List.of(row(random), row(random), row(random));
                        rows.addAll(some);
                        journal.append(Frame.of(List.of(new RecordsEntry(STEP, some), step(chunk, table, input))));
                    }
                    for (int left = thinned ? 2 : 0; left > 0; left--) {
                        journal.full().thin(journal.full().nextToThin().orElseThrow(), new TreeSet<>(List.of(0L)));
                    }
                }

                List<Entry> entries = read(folder, Journal.seal(folder), 1 + random.nextInt(20));

                NewestStep merged = new NewestStep(all(entries, StepEntry.class).get(0));
                all(entries, StepEntry.class).forEach(merged::add);
                StepDetails kept = merged.entry().details();
                assertThat(merged.entry().state().status()).isEqualTo(Status.ABANDONED);
                assertThat(kept.times()).isEqualTo(new PhaseTimes(60L, null, 0L, 1L));
                assertThat(kept.inputs()).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(inputs.values());
                assertThat(kept.tables()).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(tables.values());
                if (thinned) {
                    assertThat(rowsOf(entries)).isSubsetOf(rows).hasSizeLessThan(rows.size());
                } else {
                    assertThat(rowsOf(entries)).isEqualTo(rows);
                }
            }
        }
    }

    @Test
    void aSegmentSpellsANameOutOnceAndDamageToItGivesNoWrongName() throws IOException {
        String file = "/data/in/orders.csv";
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
            try (Journal journal = new Journal(folder, Journal.SEGMENT_BYTES)) {
                for (int line = 1; line <= 3; line++) {
                    RecordRow.Origin origin = new RecordRow.Origin(file, line);
                    RecordRow row = new RecordRow(line, "k", Outcome.WRITTEN, null, Map.of(), 0, 0, origin);
                    journal.append(Frame.of(List.of(new RecordsEntry(STEP, List.of(row)))));
                }
                journal.sync();
            }
            String bytes = Files.readString(folder.segment(0), StandardCharsets.ISO_8859_1);
            assertThat(bytes).containsOnlyOnce(file);
            Files.writeString(folder.segment(0), bytes.replace("orders", "others"), StandardCharsets.ISO_8859_1);

            List<Entry> entries = read(folder, folder.end(), 100);

            assertThat(all(entries, GapEntry.class)).hasSize(1);
            assertThat(rowsOf(entries))
                    .extracting(
                            row -> row.origin().source() + " " + row.origin().line())
                    .containsExactly("(damaged in the journal) 2", "(damaged in the journal) 3");
        }
    }

    @Test
    void aRunWhoseStepWentOnAfterTheExitBeganEndsWithThatStep() throws IOException {
        Source run = new Source(STEP.runId(), "job", Instant.EPOCH, null, "job");
        State running = State.running(Instant.EPOCH);
        StepEntry step = new StepEntry(STEP, running, null, Counts.UNKNOWN, StepDetails.NONE, null);
        RecordRow late = new RecordRow(1, "k", Outcome.WRITTEN, null, Map.of(), 36_000, 36_000);
        try (JournalFolder folder = JournalFolder.create(home, MANIFEST)) {
            try (Journal journal = new Journal(folder, 100_000)) {
                journal.append(Frame.of(
                        List.of(new RunEntry(run, running, null, null, "", "", Map.of(), Map.of(), true), step)));
                journal.abandon("It exited.", 6_000, Set.of());
                journal.append(Frame.of(List.of(new RecordsEntry(STEP, List.of(late)), step)));
            }

            assertThat(all(read(folder, Journal.seal(folder), 100), RunEntry.class))
                    .last()
                    .extracting(entry -> entry.state().elapsedMs())
                    .isEqualTo(36_000L);
        }
    }

    private static StepEntry step(long chunk, TableUse table, InputUse input) {
        StepDetails details =
                new StepDetails(new PhaseTimes(chunk, null, 0L, 1L), List.of(table), List.of(input), false);
        return new StepEntry(STEP, State.running(Instant.EPOCH), null, Counts.UNKNOWN, details, null);
    }

    private static String file(Random random) {
        return "/data/größe-" + random.nextInt(12) + ".csv";
    }

    private static RecordRow row(Random random) {
        RecordRow.Origin origin = random.nextInt(5) == 0 ? null : new RecordRow.Origin(file(random), random.nextInt(4));
        RecordRow.Rejection why = random.nextBoolean() ? null : new RecordRow.Rejection(Phase.WRITE, "E", "why");
        Outcome outcome = random.nextBoolean() ? Outcome.FILTERED : Outcome.LOST;
        return new RecordRow(random.nextInt(999), "k", outcome, why, Map.of(), 0, 0, origin);
    }

    /** Each batch has a reader of its own, which knows nothing of the frames before. */
    private static List<Entry> read(JournalFolder folder, long end, int items) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (long cursor = 0; LogCursor.position(cursor) < end; ) {
            try (JournalReader reader = new JournalReader(folder)) {
                Batch batch = reader.read(cursor, end, items);
                entries.addAll(batch.entries());
                cursor = batch.to();
            }
        }
        return entries;
    }

    private static <T> List<T> all(List<Entry> entries, Class<T> type) {
        return entries.stream().filter(type::isInstance).map(type::cast).toList();
    }

    private static List<RecordRow> rowsOf(List<Entry> entries) {
        return all(entries, RecordsEntry.class).stream()
                .flatMap(records -> records.rows().stream())
                .toList();
    }
}
