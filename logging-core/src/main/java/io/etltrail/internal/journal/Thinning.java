package io.etltrail.internal.journal;

import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Rewrites a full segment without what matters least, for a log that is down at the quota. Each frame keeps its
 * position, so every cursor stays right, and a gap entry says what each step has lost.
 */
public final class Thinning {

    /** How much a segment has been thinned. Runs, steps and errors are always kept. */
    public enum Level {
        WHOLE,
        WITHOUT_SUCCESSES,
        ERRORS_ONLY
    }

    private final JournalFolder folder;
    private final int number;
    private final Level level;
    private final long delivered;

    private final TreeMap<Long, Kept> kept = new TreeMap<>();
    private final Set<Long> settledHere = new HashSet<>();
    private final Map<UUID, Kept> lastProgress = new HashMap<>();
    private final Map<UUID, Loss> losses = new HashMap<>();
    private long dropped;

    private record Kept(FrameReader.Located was, List<Entry> entries) {}

    private record Loss(Source source, long entries, Kept last) {}

    /** What lies before {@code delivered} is no loss to anybody. */
    Thinning(JournalFolder folder, int number, Level level, long delivered) {
        this.folder = folder;
        this.number = number;
        this.level = level;
        this.delivered = delivered;
    }

    /** Returns how many records and events were dropped. */
    long run() throws IOException {
        long end = Position.of(number + 1, 0);
        Path draft = folder.path().resolve("thinning");
        try (FrameReader frames = new FrameReader(folder)) {
            for (var at = frames.next(Position.of(number, 0), end); at != null; at = frames.next(at.end(), end)) {
                take(at, frames, end);
            }
            losses.values()
                    .forEach(loss -> loss.last()
                            .entries()
                            .add(new GapEntry(
                                    loss.source(),
                                    loss.entries(),
                                    "this log was down when the journal reached its quota")));
            write(draft, frames, end);
        }
        Files.move(draft, folder.thinned(number), StandardCopyOption.ATOMIC_MOVE);
        Files.deleteIfExists(folder.segment(number));
        return dropped;
    }

    private void take(FrameReader.Located at, FrameReader frames, long end) throws IOException {
        Frame frame = at.frame();
        Kept keep = new Kept(at, new ArrayList<>());
        Verdict verdict = frame.verdict();
        // Writes whose verdict stands in another segment are kept: there are no more of them than threads.
        if (verdict != null
                && verdict.kind() != Verdict.Kind.IN_DOUBT
                && Position.segment(verdict.heldAt()) == number) {
            settledHere.add(verdict.heldAt());
            Held held = frames.heldAt(verdict.heldAt(), end);
            if (held != null) {
                lose(held.source(), held.rowsAfter(verdict.kind(), 0).size(), keep);
            }
        }
        for (Entry entry : frame.entries()) {
            if (frame.carried()) {
                keep.entries().add(entry);
            } else {
                take(entry, keep);
            }
        }
        kept.put(at.start(), keep);
    }

    private void take(Entry entry, Kept keep) {
        if (entry instanceof RecordsEntry records) {
            List<RecordRow> failures = records.rows().stream()
                    .filter(row -> level != Level.ERRORS_ONLY && row.outcome().isFailure())
                    .toList();
            lose(records.source(), records.rows().size() - failures.size(), keep);
            if (!failures.isEmpty()) {
                keep.entries().add(new RecordsEntry(records.source(), failures));
            }
        } else if (entry instanceof EventEntry event
                && level == Level.ERRORS_ONLY
                && !event.event().equals(EventEntry.ERROR)) {
            lose(event.source(), 1, keep);
        } else {
            if (entry instanceof StepEntry step) {
                Kept earlier = step.state().status().hasEnded()
                        ? lastProgress.remove(step.source().id())
                        : lastProgress.put(step.source().id(), keep);
                if (earlier != null) {
                    earlier.entries()
                            .removeIf(each -> each instanceof StepEntry old
                                    && old.source().equals(step.source()));
                }
            }
            keep.entries().add(entry);
        }
    }

    private void lose(Source source, long entries, Kept at) {
        if (entries > 0 && at.was().end() > delivered) {
            losses.merge(
                    source.id(), new Loss(source, entries, at), (a, b) -> new Loss(source, a.entries() + entries, at));
            dropped += entries;
        }
    }

    private void write(Path draft, FrameReader frames, long end) throws IOException {
        try (FileOutputStream file = new FileOutputStream(draft.toFile());
                OutputStream out = new BufferedOutputStream(file)) {
            int offset = 0;
            for (Kept keep : kept.values()) {
                FrameReader.Located was = keep.was();
                Verdict verdict = was.frame().verdict();
                verdict = verdict == null || settledHere.contains(verdict.heldAt()) ? null : verdict;
                Held held = was.frame().held() == null || settledHere.contains(was.start())
                        ? null
                        : frames.heldAt(was.start(), end);
                if (!keep.entries().isEmpty()
                        || verdict != null
                        || held != null
                        || was.frame().carried()) {
                    Frame.Extent extent = new Frame.Extent(Position.offset(was.start()), Position.offset(was.end()));
                    Output bytes = FrameEncoder.encode(
                            new Frame(keep.entries(), verdict, held, was.frame().carried(), extent));
                    FrameHeader.write(bytes, offset, FrameHeader.crc(bytes));
                    out.write(bytes.bytes(), 0, bytes.size());
                    offset += bytes.size();
                }
            }
            out.flush();
            file.getFD().sync();
        }
    }
}
