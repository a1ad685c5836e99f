package io.etltrail.jdbc.internal.write;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that stand for the names of a step's sources and tables. Each is a hash, so any connection can work it out
 * without asking the database. Stored rows depend on it, so it must never change.
 */
final class NameRefs {

    private record Known(String name, long ref) {}

    /**
     * A cache, so that most records need no hashing. Threads may overwrite each other's entries, which only costs
     * another hash.
     */
    private static final @Nullable Known[] RECENT = new Known[1_024];

    private NameRefs() {}

    static long of(String name) {
        int slot = Math.floorMod(name.hashCode(), RECENT.length);
        Known known = RECENT[slot];
        if (known == null || !known.name().equals(name)) {
            UUID hash = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
            known = new Known(name, hash.getMostSignificantBits() ^ hash.getLeastSignificantBits());
            RECENT[slot] = known;
        }
        return known.ref();
    }
}
