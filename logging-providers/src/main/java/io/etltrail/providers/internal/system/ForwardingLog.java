package io.etltrail.providers.internal.system;

import io.etltrail.spi.Batch;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.LogProvider;
import java.io.IOException;
import java.util.List;

/** A log that passes events on, and cannot know whether they are kept. */
abstract class ForwardingLog implements LogProvider {

    abstract void forward(List<EventEntry> events) throws IOException;

    @Override
    public final void write(Batch batch) throws IOException {
        List<EventEntry> events = batch.entries().stream()
                .filter(EventEntry.class::isInstance)
                .map(EventEntry.class::cast)
                .toList();
        if (!events.isEmpty()) {
            forward(events);
        }
    }

    @Override
    public final boolean isBestEffort() {
        return true;
    }
}
