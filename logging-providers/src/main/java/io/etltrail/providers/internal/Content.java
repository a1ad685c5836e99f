package io.etltrail.providers.internal;

import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import java.util.List;
import java.util.Set;

/** The setting {@code content}, which chooses the kinds of entry that a log takes. */
public final class Content {
    public static final String EVENTS = "events";
    public static final String RECORDS = "records";

    private Content() {}

    /** Reads the setting for a log that accepts every kind of entry. By default, all kinds are chosen. */
    public static Set<String> anyOf(SettingsReader reader) {
        return reader.choices("content", List.of("runs", "steps", EVENTS, RECORDS));
    }

    public static boolean includes(Set<String> content, Entry entry) {
        if (entry instanceof RecordsEntry) {
            return content.contains(RECORDS);
        } else if (entry instanceof EventEntry) {
            return content.contains(EVENTS);
        }
        return entry instanceof GapEntry || content.contains(entry instanceof RunEntry ? "runs" : "steps");
    }
}
