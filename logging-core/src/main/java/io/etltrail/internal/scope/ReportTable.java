package io.etltrail.internal.scope;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How often each report is expected. A few are kept in a map, and many in a hash table on disk, with linear probing and
 * a digest and a count in each slot. Not thread-safe.
 */
final class ReportTable {

    private static final int SLOT_BYTES = 3 * Long.BYTES;
    private static final int SLOTS_PER_READ = 1_024;
    private static final UUID FREE = new UUID(0, 0);

    private final Supplier<Path> folder;
    private final Map<UUID, Long> few = new HashMap<>();
    private @Nullable ScratchFile many;
    private long slots;
    private long usedSlots;
    private long expected;

    ReportTable(Supplier<Path> folder) {
        this.folder = folder;
    }

    /**
     * Makes room for that many calls of {@link #add}, and must be called before them. It keeps half of the slots free.
     */
    void makeRoom(long more) throws IOException {
        if (many == null ? few.size() + more <= KeyedReport.MOST_IN_MEMORY : usedSlots + more <= slots / 2) {
            return;
        }
        ScratchFile smaller = many;
        long smallerSlots = slots;
        slots = (3 * (expected + more) / SLOTS_PER_READ + 1) * SLOTS_PER_READ;
        usedSlots = 0;
        many = new ScratchFile(folder.get(), slots * SLOT_BYTES);
        for (Map.Entry<UUID, Long> report : few.entrySet()) {
            change(report.getKey(), report.getValue());
        }
        few.clear();
        if (smaller != null) {
            try {
                copy(smaller, smallerSlots);
            } finally {
                smaller.delete();
            }
        }
    }

    private void copy(ScratchFile from, long fromSlots) throws IOException {
        for (long slot = 0; slot < fromSlots; slot += SLOTS_PER_READ) {
            for (ByteBuffer some = from.read(slot * SLOT_BYTES, SLOTS_PER_READ * SLOT_BYTES); some.hasRemaining(); ) {
                UUID digest = new UUID(some.getLong(), some.getLong());
                long count = some.getLong();
                if (count > 0) {
                    change(digest, count);
                }
            }
        }
    }

    void add(UUID digest) throws IOException {
        change(digest, 1);
        expected++;
    }

    /** Returns whether the report is expected, and if so lowers its count by one. */
    boolean take(KeyedReport report) throws IOException {
        if (expected == 0 || !change(report.digest(), -1)) {
            return false;
        }
        if (--expected == 0) {
            clear();
        }
        return true;
    }

    /** Returns false, and changes nothing, if the count would fall below 0. */
    private boolean change(UUID digest, long by) throws IOException {
        if (many == null) {
            long count = few.getOrDefault(digest, 0L) + by;
            few.compute(digest, (unused, old) -> count > 0 ? count : null);
            return count >= 0;
        }
        for (long slot = Math.floorMod(digest.getLeastSignificantBits(), slots); ; slot = (slot + 1) % slots) {
            ByteBuffer bytes = many.read(slot * SLOT_BYTES, SLOT_BYTES);
            UUID found = new UUID(bytes.getLong(), bytes.getLong());
            if (found.equals(digest) || found.equals(FREE)) {
                long count = bytes.getLong() + by;
                if (count >= 0) {
                    usedSlots += found.equals(FREE) ? 1 : 0;
                    ByteBuffer changed = ByteBuffer.allocate(SLOT_BYTES);
                    changed.putLong(digest.getMostSignificantBits()).putLong(digest.getLeastSignificantBits());
                    changed.putLong(count);
                    many.write(slot * SLOT_BYTES, changed.array());
                }
                return count >= 0;
            }
        }
    }

    void clear() {
        few.clear();
        if (many != null) {
            many.delete();
        }
        many = null;
        expected = 0;
    }
}
