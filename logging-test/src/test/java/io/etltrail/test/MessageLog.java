package io.etltrail.test;

import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.LogProvider;
import java.util.function.Consumer;

/** The manual's example of a provider. */
record MessageLog(Consumer<String> queue) implements LogProvider {
    @Override
    public String destination() {
        return "the message queue";
    }

    @Override
    public void write(Batch batch) {
        for (Entry entry : batch.entries()) {
            if (entry instanceof EventEntry event) {
                queue.accept(event.event() + " " + event.message());
            }
        }
    }
}
