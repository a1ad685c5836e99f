package io.etltrail.internal.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The names of files and tables that a segment already contains. Every chunk mentions them, so only the first frame
 * spells a name out, and later ones point at those bytes. A reader can therefore still start at any frame.
 */
final class SegmentNames {

    private final Map<String, Location> locations = new ConcurrentHashMap<>();

    /** Where the UTF-8 bytes of a name are. */
    record Location(int offset, int length) {}

    /** A 14-bit checksum of the name, to detect damaged bytes. It takes at most two bytes as a varint. */
    static int check(String name) {
        return name.hashCode() & 0x3FFF;
    }

    @Nullable
    Location locationOf(String name) {
        return locations.get(name);
    }

    /** Takes the names of a frame that has been written at the offset. */
    void add(Map<String, Location> inFrame, int frameOffset) {
        inFrame.forEach((name, location) ->
                locations.putIfAbsent(name, new Location(frameOffset + location.offset(), location.length())));
    }

    /** Reads the names that a segment's frames point at. */
    static final class Reader {

        private static final int MOST_CACHED = 2_000;

        private final RandomAccessFile file;
        private final Map<Location, String> cache = new HashMap<>();

        Reader(RandomAccessFile file) {
            this.file = file;
        }

        /** Null if those bytes are damaged, which their own frame reports as a gap. */
        @Nullable
        String at(Location location, int check) {
            if (cache.size() > MOST_CACHED) {
                cache.clear();
            }
            String name = cache.computeIfAbsent(location, this::read);
            return check(name) == check ? name : null;
        }

        private String read(Location location) {
            try {
                Objects.checkFromIndexSize(location.offset(), location.length(), file.length());
                byte[] bytes = new byte[location.length()];
                file.seek(location.offset());
                file.readFully(bytes);
                return new String(bytes, StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
