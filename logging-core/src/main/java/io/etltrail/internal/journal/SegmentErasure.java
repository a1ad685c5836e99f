package io.etltrail.internal.journal;

import io.etltrail.spi.Entry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites segments without the erased records and texts. All other entries keep their positions, so a log that is
 * behind, or has lost its entries, still gets them.
 */
public final class SegmentErasure {
    /** Returns the entry without its erased parts: an equal entry if nothing is erased, and null if everything is. */
    public interface Rule {
        @Nullable
        Entry apply(Entry entry);
    }

    private final Rule rule;
    private final long until;
    private boolean hasChanged;
    private boolean hasLargeFrame;

    /** Frames from the position on stay as they are. */
    public SegmentErasure(Rule rule, long until) {
        this.rule = rule;
        this.until = until;
    }

    long until() {
        return until;
    }

    /** For the journal of a dead process. Returns how many segments were rewritten. */
    public int applyTo(JournalFolder dead) throws IOException {
        dead.manifest().upgrade(dead.path());
        int rewritten = 0;
        for (int number = dead.firstSegment(); JournalPosition.of(number, 0) < until; number++) {
            rewritten += rewrite(dead, number) ? 1 : 0;
        }
        return rewritten;
    }

    /** Rewrites a segment that is no longer appended to, and returns whether it had anything to erase. */
    boolean rewrite(JournalFolder folder, int number) throws IOException {
        if (Files.notExists(folder.segment(number)) && Files.notExists(folder.thinned(number))) {
            return false;
        }
        hasChanged = false;
        hasLargeFrame = false;
        copy(folder, number, null);
        if (!hasChanged) {
            return false;
        }
        if (hasLargeFrame) {
            // A log's cursor may stand inside such a frame, and would mean nothing in the new one.
            throw new IOException("it has a very large chunk in the format of the first version");
        }
        folder.sync(number, Integer.MAX_VALUE); // That records its length, which may be the journal's end.
        try (SegmentDraft draft = new SegmentDraft(folder)) {
            copy(folder, number, draft);
            draft.replace(number);
        }
        return true;
    }

    /**
     * Copies what is left of the segment into the draft. With a null draft, it only finds out whether anything would
     * change.
     */
    private void copy(JournalFolder folder, int number, @Nullable SegmentDraft draft) throws IOException {
        long end = JournalPosition.of(number + 1, 0);
        try (FrameReader frames = new FrameReader(folder)) {
            for (var at = frames.next(JournalPosition.of(number, 0), end);
                    at != null;
                    at = frames.next(at.end(), end)) {
                List<Entry> entries = new ArrayList<>();
                for (Entry entry : at.frame().entries()) {
                    Entry left = whatIsLeft(entry, at.start());
                    if (left != null) {
                        entries.add(left);
                    }
                }
                PendingWrites pending = at.frame().pending() == null ? null : frames.pendingAt(at.start(), end);
                if (pending != null) {
                    Entry left = whatIsLeft(new RecordsEntry(pending.source(), pending.rows()), at.start());
                    pending = pending.withRows(
                            left instanceof RecordsEntry records ? records.rows() : List.<RecordRow>of());
                }
                if (draft != null) {
                    draft.add(at, entries, at.frame().commitResult(), pending);
                }
            }
        }
    }

    private @Nullable Entry whatIsLeft(Entry entry, long position) {
        hasLargeFrame |= entry instanceof RecordsEntry records && records.rows() instanceof SlicedRows;
        Entry left = position < until ? rule.apply(entry) : entry;
        hasChanged |= !entry.equals(left);
        return left;
    }
}
