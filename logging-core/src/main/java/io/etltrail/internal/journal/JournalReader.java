package io.etltrail.internal.journal;

import io.etltrail.internal.RowMarks;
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
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a journal's entries in batches. A chunk's records are journaled before its commit, and are added to a batch
 * only when the reader reaches the commit's result. An open transaction therefore delays no other entries, and the
 * reader's whole state is one {@link LogCursor}.
 */
public final class JournalReader implements Closeable {

    /** Bounds the memory of a batch whose entries are large. */
    private static final int MAX_CHARS =
            (int) Math.max(4_000_000, Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 64));

    private final JournalFolder folder;
    private final FrameReader frames;
    private final boolean withCounted;

    /** The frame in which the last batch ended. It is kept because finding its pieces means reading all of it. */
    private @Nullable Pieces unfinished;

    /** What one frame delivers. A batch may end between two pieces only if the frame is large. */
    private static final class Pieces {

        final long start;
        final long end;
        final List<Supplier<Entry>> entries = new ArrayList<>();
        boolean isLarge;

        Pieces(long start, long end) {
            this.start = start;
            this.end = end;
        }

        void add(Entry entry) {
            entries.add(() -> entry);
        }

        void addRows(List<RecordRow> rows, Function<List<RecordRow>, Entry> toEntry) {
            if (rows instanceof SlicedRows sliced) {
                isLarge = true;
                IntStream.range(0, sliced.slices())
                        .forEach(slice -> entries.add(() -> toEntry.apply(sliced.slice(slice))));
            } else {
                add(toEntry.apply(rows));
            }
        }
    }

    public JournalReader(JournalFolder folder) {
        this(folder, false);
    }

    /**
     * With {@code withCounted}, batches include the {@linkplain RowMarks#onlyCounted only counted} successes, which the
     * store needs.
     */
    public JournalReader(JournalFolder folder, boolean withCounted) {
        this.withCounted = withCounted;
        this.folder = folder;
        frames = new FrameReader(folder);
    }

    /** Reads on from a cursor, and stops once it has that many records and other entries. */
    public Batch read(long from, long end, int items) throws IOException {
        return folder.segmentLock().read(frames, () -> gather(from, end, items));
    }

    private Batch gather(long from, long end, int items) throws IOException {
        Gathered gathered = new Gathered(items);
        long position = LogCursor.position(from);
        int delivered = LogCursor.pieces(from);
        while (!gathered.isFull()) {
            Pieces frame = piecesAt(position, end);
            if (frame == null) {
                position = Math.max(position, end);
                delivered = 0;
                break;
            }
            delivered = frame.isLarge && frame.start == position ? delivered : 0;
            while (delivered < frame.entries.size() && !(frame.isLarge && gathered.isFull())) {
                gathered.add(frame.entries.get(delivered++).get());
            }
            unfinished = delivered < frame.entries.size() ? frame : null;
            position = unfinished == null ? frame.end : frame.start;
            delivered = unfinished == null ? 0 : delivered;
        }
        return new Batch(folder.id(), from, LogCursor.after(from, position, delivered), gathered.entries());
    }

    private @Nullable Pieces piecesAt(long position, long end) throws IOException {
        if (unfinished != null && unfinished.start == position) {
            return unfinished;
        }
        FrameReader.Located next = frames.next(position, end);
        if (next == null) {
            return null;
        }
        Pieces pieces = new Pieces(next.start(), next.end());
        CommitResult commitResult = next.frame().commitResult();
        if (commitResult != null && commitResult.kind() != CommitResult.Kind.VOID) {
            addSettled(pieces, commitResult, frames.pendingAt(commitResult.pendingAt(), end));
        }
        for (Entry entry :
                next.frame().carried() ? List.<Entry>of() : next.frame().entries()) {
            if (entry instanceof RecordsEntry records) {
                pieces.addRows(
                        records.rows(),
                        rows -> new RecordsEntry(records.source(), withCounted ? rows : RowMarks.withoutCounted(rows)));
            } else {
                pieces.add(entry);
            }
        }
        return pieces;
    }

    private void addSettled(Pieces pieces, CommitResult commitResult, @Nullable PendingWrites pending) {
        if (pending == null) {
            pieces.add(new GapEntry("the records of a committed chunk cannot be read from the journal"));
        } else if (pending.logsRowsAfter(commitResult.kind()) && pending.droppedRows() > 0) {
            pieces.add(new GapEntry(pending.source(), pending.droppedRows(), SegmentThinning.REASON));
        } else if (withCounted || pending.logsRowsAfter(commitResult.kind())) {
            pieces.addRows(
                    pending.rows(),
                    rows -> new RecordsEntry(
                            pending.source(),
                            pending.withRows(rows).rowsAfter(commitResult.kind(), commitResult.atMs())));
        }
    }

    @Override
    public void close() throws IOException {
        folder.segmentLock().close(frames);
    }

    /** Joins neighbouring rows of a step, and keeps only the newest counts of a step that is still running. */
    private static final class Gathered {

        private final List<Entry> entries = new ArrayList<>();
        private final Map<UUID, MergedStep> progress = new HashMap<>();
        private final Map<UUID, List<RecordRow>> openRows = new HashMap<>();
        private final int mostItems;
        private int items;
        private long chars;

        private record MergedStep(int index, NewestStep step) {}

        Gathered(int mostItems) {
            this.mostItems = mostItems;
        }

        boolean isFull() {
            return items >= mostItems || chars >= MAX_CHARS;
        }

        void add(Entry entry) {
            if (entry instanceof RecordsEntry records) {
                addRows(records.source(), records.rows());
            } else if (entry instanceof StepEntry step && !step.state().status().hasEnded()) {
                addProgress(step);
            } else {
                mergeProgress();
                openRows.clear();
                entries.add(entry);
                items++;
                chars += EntrySize.of(entry);
            }
        }

        List<Entry> entries() {
            mergeProgress();
            return entries;
        }

        private void addProgress(StepEntry step) {
            MergedStep earlier = progress.get(step.source().id());
            if (earlier == null) {
                progress.put(step.source().id(), new MergedStep(entries.size(), new NewestStep(step)));
                entries.add(step);
                items++;
                chars += EntrySize.of(step);
            } else {
                chars += (long) EntrySize.DETAIL * earlier.step().add(step);
            }
        }

        private void mergeProgress() {
            progress.values()
                    .forEach(each -> entries.set(each.index(), each.step().entry()));
            progress.clear();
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
                chars += EntrySize.of(row);
            }
        }
    }
}
