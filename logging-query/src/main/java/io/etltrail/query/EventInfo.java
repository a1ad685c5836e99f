package io.etltrail.query;

import io.etltrail.spi.EventEntry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event, as in the view {@code etl_events}. */
public record EventInfo(
        long eventId,
        @Nullable String stepId,
        String event,
        @Nullable String source,
        @Nullable String message,
        int dataCode,
        Instant startedAt,
        Instant endedAt) {

    /**
     * The kind of the warnings that report a skipped record. They have their own kind because there can be so many that
     * they would hide all other warnings.
     */
    public static final String SKIP = "OnWarning (skip)";

    /** The event's name, or {@link #SKIP}. */
    public String kind() {
        return event.equals(EventEntry.WARNING) && dataCode == EventEntry.SKIPPED ? SKIP : event;
    }
}
