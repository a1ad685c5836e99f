package io.etltrail.internal.scope;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The keyed reports of one transaction, which spill to disk if there are many. Adding is cheap, because they are read
 * only if the transaction is discarded.
 */
final class ReportList {

    private static final int BLOCK_BYTES = KeyedReport.MOST_IN_MEMORY * 2 * Long.BYTES;

    private final Supplier<Path> folder;
    private final List<KeyedReport> newest = new ArrayList<>();
    private @Nullable ScratchFile older;
    private long olderBytes;

    /** A failure to write to disk. It is thrown only if the reports are read. */
    private @Nullable IOException failure;

    ReportList(Supplier<Path> folder) {
        this.folder = folder;
    }

    void add(KeyedReport report) {
        newest.add(report);
        if (newest.size() == KeyedReport.MOST_IN_MEMORY) {
            try {
                spill();
            } catch (IOException e) {
                failure = e;
            }
            newest.clear();
        }
    }

    private void spill() throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        for (KeyedReport report : newest) {
            UUID digest = report.digest();
            block.putLong(digest.getMostSignificantBits()).putLong(digest.getLeastSignificantBits());
        }
        if (older == null) {
            older = new ScratchFile(folder.get(), 0);
        }
        older.write(olderBytes, block.array());
        olderBytes += BLOCK_BYTES;
    }

    void addTo(ReportTable table) throws IOException {
        if (failure != null) {
            throw failure;
        }
        table.makeRoom(olderBytes / (2 * Long.BYTES) + newest.size());
        for (long offset = 0; older != null && offset < olderBytes; offset += BLOCK_BYTES) {
            for (ByteBuffer block = older.read(offset, BLOCK_BYTES); block.hasRemaining(); ) {
                table.add(new UUID(block.getLong(), block.getLong()));
            }
        }
        for (KeyedReport report : newest) {
            table.add(report.digest());
        }
    }

    void clear() {
        newest.clear();
        if (older != null) {
            older.delete();
        }
        older = null;
        olderBytes = 0;
        failure = null;
    }
}
