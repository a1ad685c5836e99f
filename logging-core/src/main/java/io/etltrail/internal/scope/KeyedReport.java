package io.etltrail.internal.scope;

import io.etltrail.Outcome;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** A reject or filter of a record that has a key. */
record KeyedReport(Outcome outcome, String key) {

    /** How many a list or table keeps in memory. With the longest keys, that is a few MB. */
    static final int MOST_IN_MEMORY = 4_096;

    /** The hash that is written to disk in place of the key. It is never all zeros, because a UUID has version bits. */
    UUID digest() {
        return UUID.nameUUIDFromBytes((outcome + " " + key).getBytes(StandardCharsets.UTF_8));
    }
}
