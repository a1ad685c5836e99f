package io.etltrail.internal.journal;

import io.etltrail.spi.GapEntry;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks over the frames of a journal. What is damaged or missing comes back as a frame that reports the gap. */
final class FrameReader implements Closeable {

    private final JournalFolder folder;
    private @Nullable SegmentReader open;
    private int openNumber;

    FrameReader(JournalFolder folder) {
        this.folder = folder;
    }

    /** The frame at the position or the first after it, or null if there is none before the end. */
    @Nullable
    Located next(long position, long end) throws IOException {
        while (position < end) {
            int number = Position.segment(position);
            int offset = Position.offset(position);
            long following = Math.min(end, Position.of(number + 1, 0));
            SegmentReader segment = segment(number);
            if (segment == null) {
                if (offset == 0 || !folder.wasReleased(number)) {
                    return gap(position, following, "segment " + number + " of the journal is missing");
                }
            } else {
                int limit = number == Position.segment(end) ? Position.offset(end) : segment.length();
                if (offset < limit) {
                    SegmentReader.Found found = segment.frameAt(offset, limit, false);
                    if (found != null) {
                        return new Located(found.frame(), position, Position.of(number, found.end()));
                    }
                    int sound = segment.skipDamage(offset, limit);
                    return gap(
                            position,
                            Position.of(number, sound),
                            (sound - offset) + " bytes of the journal are damaged");
                }
            }
            position = following;
        }
        return null;
    }

    /** The writes that the frame at this position holds, or null if it cannot be read. */
    @Nullable
    Held heldAt(long position, long end) throws IOException {
        int number = Position.segment(position);
        SegmentReader segment = segment(number);
        if (segment == null) {
            return null;
        }
        int limit = number == Position.segment(end) ? Position.offset(end) : segment.length();
        SegmentReader.Found found = segment.frameAt(Position.offset(position), limit, true);
        return found == null ? null : found.frame().held();
    }

    private static Located gap(long start, long end, String reason) {
        return new Located(Frame.of(List.of(new GapEntry(reason))), start, end);
    }

    private @Nullable SegmentReader segment(int number) throws IOException {
        if (open == null || openNumber != number) {
            close();
            try {
                open = new SegmentReader(folder.segment(number));
                openNumber = number;
            } catch (FileNotFoundException e) {
                if (!Files.notExists(folder.segment(number))) {
                    throw e; // It is there, but cannot be opened now.
                }
            }
        }
        return open;
    }

    @Override
    public void close() throws IOException {
        SegmentReader closing = open;
        open = null;
        if (closing != null) {
            closing.close();
        }
    }

    record Located(Frame frame, long start, long end) {}
}
