package io.etltrail.internal.journal;

import io.etltrail.spi.Entry;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rewritten segment while it is being written. Each frame stores its original offsets, so its position does not
 * change.
 */
final class SegmentDraft implements Closeable {
    private final JournalFolder folder;
    private final Path path;
    private final FileOutputStream file;
    private final OutputStream out;
    private int offset;

    SegmentDraft(JournalFolder folder) throws IOException {
        this.folder = folder;
        path = folder.path().resolve("thinning");
        file = new FileOutputStream(path.toFile());
        out = new BufferedOutputStream(file);
    }

    /** Adds what is left of a frame, unless nothing is. */
    void add(
            FrameReader.Located was,
            List<Entry> entries,
            @Nullable CommitResult commitResult,
            @Nullable PendingWrites pending)
            throws IOException {
        boolean carried = was.frame().carried();
        if (entries.isEmpty() && commitResult == null && pending == null && !carried) {
            return;
        }
        Frame.Extent extent = new Frame.Extent(JournalPosition.offset(was.start()), JournalPosition.offset(was.end()));
        JournalOutput bytes = FrameEncoder.encode(new Frame(entries, commitResult, pending, carried, extent));
        FrameHeader.write(bytes, offset, FrameHeader.crc(bytes));
        out.write(bytes.bytes(), 0, bytes.size());
        offset += bytes.size();
    }

    /** Puts it in the place of the segment, which the caller must no longer have open. */
    void replace(int number) throws IOException {
        out.flush();
        file.getFD().sync();
        file.close();
        folder.replace(number, path);
    }

    @Override
    public void close() throws IOException {
        file.close();
        Files.deleteIfExists(path);
    }
}
