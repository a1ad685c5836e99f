package io.etltrail.internal.journal;

import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Makes batches of a journal's entries. Held writes are passed over, and delivered where their verdict stands, so a
 * frame that awaits its verdict holds up no other, and a reader's whole state is one position.
 */
public final class JournalReader implements Closeable {

    /** Bounds the memory of a batch whose entries are large. */
    private static final int MAX_CHARS = 4_000_000;

    private final JournalFolder folder;
    private final FrameReader frames;

    public JournalReader(JournalFolder folder) {
        this.folder = folder;
        frames = new FrameReader(folder);
    }

    /** Stops after the frame that brings it to that many records and other entries. */
    public Batch read(long from, long end, int items) throws IOException {
        Gathered gathered = new Gathered();
        long position = from;
        while (gathered.items < items && gathered.chars < MAX_CHARS) {
            FrameReader.Located next = frames.next(position, end);
            if (next == null) {
                position = Math.max(position, end);
                break;
            }
            position = next.end();
            Verdict verdict = next.frame().verdict();
            if (verdict != null && verdict.kind() != Verdict.Kind.VOID) {
                gathered.add(settled(verdict, end));
            }
            if (!next.frame().carried()) {
                next.frame().entries().forEach(gathered::add);
            }
        }
        return new Batch(folder.id(), from, position, gathered.entries);
    }

    private Entry settled(Verdict verdict, long end) throws IOException {
        Held held = frames.heldAt(verdict.heldAt(), end);
        return held == null
                ? new GapEntry("the records of a committed chunk cannot be read from the journal")
                : new RecordsEntry(held.source(), held.rowsAfter(verdict.kind(), verdict.atMs()));
    }

    @Override
    public void close() throws IOException {
        frames.close();
    }

    /** Joins neighbouring rows of a step, and keeps only the newest counts of a step that is still running. */
    private static final class Gathered {

        private final List<Entry> entries = new ArrayList<>();
        private final Map<UUID, Integer> progressAt = new HashMap<>();
        private final Map<UUID, List<RecordRow>> openRows = new HashMap<>();
        private int items;
        private long chars;

        void add(Entry entry) {
            if (entry instanceof RecordsEntry records) {
                addRows(records.source(), records.rows());
            } else if (entry instanceof StepEntry step && !step.state().status().hasEnded()) {
                Integer earlier = progressAt.putIfAbsent(step.source().id(), entries.size());
                if (earlier == null) {
                    entries.add(step);
                    items++;
                } else {
                    entries.set(earlier, step);
                }
            } else {
                progressAt.clear();
                openRows.clear();
                entries.add(entry);
                items++;
                chars += Weight.of(entry);
            }
        }

        private void addRows(Source source, List<RecordRow> rows) {
            if (rows.isEmpty()) {
                return;
            }
            List<RecordRow> joined = openRows.get(source.id());
            if (joined == null) {
                joined = new ArrayList<>();
                openRows.put(source.id(), joined);
                entries.add(new RecordsEntry(source, joined));
            }
            joined.addAll(rows);
            items += rows.size();
            for (RecordRow row : rows) {
                chars += Weight.of(row);
            }
        }
    }
}
