package io.etltrail.internal.journal;

import io.etltrail.spi.Entry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RunEntry;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Iterates over the frames of a journal. A damaged or missing stretch is returned as a frame with a gap entry. */
final class FrameReader implements Closeable {

    private final JournalFolder folder;
    private @Nullable Segment open;
    private int restorations;

    /** A frame between two positions. */
    record Located(Frame frame, long start, long end) {}

    FrameReader(JournalFolder folder) {
        this.folder = folder;
    }

    /** The frame at the position or the first after it, or null if there is none before the end. */
    @Nullable
    Located next(long position, long end) throws IOException {
        while (position < end) {
            int number = JournalPosition.segment(position);
            int offset = JournalPosition.offset(position);
            long following = Math.min(end, JournalPosition.of(number + 1, 0));
            Segment segment = segment(number);
            Located found;
            if (segment != null) {
                found = segment.next(offset, end, false);
            } else if (folder.isEndOfReleased(position)) {
                found = null; // The segment was read to its end before it was deleted.
            } else {
                found = missing(position, end);
            }
            if (found != null) {
                return found;
            }
            position = following;
        }
        return null;
    }

    /** The writes that the frame at this position contains, or null if it cannot be read. */
    @Nullable
    PendingWrites pendingAt(long position, long end) throws IOException {
        Segment segment = segment(JournalPosition.segment(position));
        Located found = segment == null ? null : segment.next(JournalPosition.offset(position), end, true);
        return found == null || found.start() != position ? null : found.frame().pending();
    }

    /**
     * Returns the gap from a missing segment to the next one that exists. It includes the runs and steps that were open
     * at the end of the gap, because the log may not know them yet, and must show those runs as incomplete.
     */
    private Located missing(long position, long end) throws IOException {
        int first = JournalPosition.segment(position);
        int number = Math.max(first + 1, folder.firstSegment());
        while (JournalPosition.of(number, 0) < end && segment(number) == null) {
            number++;
        }
        Segment after = JournalPosition.of(number, 0) < end ? segment(number) : null;
        Located carried = after == null ? null : after.next(0, end, false);
        List<Entry> entries = new ArrayList<>();
        if (carried != null && carried.frame().carried()) {
            for (Entry entry : carried.frame().entries()) {
                entries.add(entry instanceof RunEntry run ? run.with(run.state(), false) : entry);
            }
        }
        entries.add(new GapEntry(
                number == first + 1
                        ? "segment " + first + " of the journal is missing"
                        : "segments " + first + " to " + (number - 1) + " of the journal are missing"));
        return new Located(Frame.of(entries), position, Math.min(end, JournalPosition.of(number, 0)));
    }

    private static Located gap(long start, long end, String reason) {
        return new Located(Frame.of(List.of(new GapEntry(reason))), start, end);
    }

    private @Nullable Segment segment(int number) throws IOException {
        if (open == null || open.number != number || restorations != folder.restorations()) {
            close();
            open = openSegment(number);
            if (open == null) {
                folder.restoreIfDeleted();
                open = openSegment(number);
            }
        }
        return open;
    }

    private @Nullable Segment openSegment(int number) throws IOException {
        restorations = folder.restorations();
        SegmentReader whole = reader(folder.segment(number));
        SegmentReader file = whole != null ? whole : reader(folder.thinned(number));
        return file == null ? null : new Segment(number, file, whole == null, folder.recordedLength(number));
    }

    private static @Nullable SegmentReader reader(Path file) throws IOException {
        try {
            return new SegmentReader(file);
        } catch (FileNotFoundException e) {
            if (!Files.notExists(file)) {
                throw e; // It is there, but cannot be opened now.
            }
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        Segment closing = open;
        open = null;
        if (closing != null) {
            closing.file.close();
        }
    }

    private static final class Segment {

        final int number;
        final SegmentReader file;
        private final boolean thinned;
        private int length;

        /**
         * Frames have moved in a thinned segment, so it must be searched. All frames before {@code searchedTo} in the
         * file had original offsets that ended by {@code searchedOffset}.
         */
        private int searchedTo;

        private int searchedOffset;

        /**
         * Every {@code searchedTo} so far, by its {@code searchedOffset}. The reader needs them to go back from a
         * commit result to its pending writes.
         */
        private final TreeMap<Integer, Integer> searched = new TreeMap<>(Map.of(0, 0));

        Segment(int number, SegmentReader file, boolean thinned, int recordedLength) {
            this.number = number;
            this.file = file;
            this.thinned = thinned;
            length = recordedLength;
        }

        @Nullable
        Located next(int offset, long end, boolean withPendingRows) throws IOException {
            if (thinned) {
                return nextThinned(offset, withPendingRows);
            }
            int limit = number == JournalPosition.segment(end) ? JournalPosition.offset(end) : length;
            SegmentReader.Found found = offset < limit ? file.frameAt(offset, limit, withPendingRows) : null;
            if (found == null && number != JournalPosition.segment(end) && file.length() > length) {
                length = file.length(); // It has grown since its length was recorded.
                return next(offset, end, withPendingRows);
            }
            if (found != null) {
                return new Located(found.frame(), at(offset), at(found.end()));
            }
            if (offset >= limit) {
                return null;
            }
            int sound = file.skipDamage(offset, limit);
            return gap(at(offset), at(sound), (sound - offset) + " bytes of the journal are damaged or missing");
        }

        private @Nullable Located nextThinned(int offset, boolean withPendingRows) throws IOException {
            Map.Entry<Integer, Integer> nearest = Objects.requireNonNull(searched.floorEntry(offset));
            if (offset < searchedOffset || nearest.getKey() > searchedOffset) {
                searchedTo = nearest.getValue();
                searchedOffset = nearest.getKey();
            }
            for (int limit = file.length(); searchedTo < limit; ) {
                SegmentReader.Found found = file.frameAt(searchedTo, limit, withPendingRows);
                if (found == null || found.frame().was() == null) {
                    searchedTo = file.skipDamage(searchedTo, limit);
                    searchedOffset = offset + 1;
                    return gap(at(offset), at(offset + 1), "a thinned segment of the journal is damaged");
                }
                Frame.Extent was = Objects.requireNonNull(found.frame().was());
                if (was.end() > offset) {
                    return new Located(found.frame(), at(was.start()), at(was.end()));
                }
                searchedTo = found.end();
                searchedOffset = was.end();
                searched.put(searchedOffset, searchedTo);
            }
            return null;
        }

        private long at(int offset) {
            return JournalPosition.of(number, offset);
        }
    }
}
