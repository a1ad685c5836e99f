package io.etltrail.providers.internal.trace;

import io.etltrail.Health;
import io.etltrail.spi.Batch;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.Observer;
import io.etltrail.spi.Source;
import java.io.IOException;
import java.text.ParseException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records as an observer, since an event that came through the journal would have the wrong thread and time. */
final class TraceLog implements LogProvider, Observer {

    private final String name;
    private final @Nullable OwnRecording recording;
    private volatile boolean opened;

    TraceLog(String name, @Nullable OwnRecording recording) {
        this.name = name;
        this.recording = recording;
    }

    @Override
    public String destination() {
        return "Flight Recorder" + (recording == null ? "" : ", " + recording.shown());
    }

    @Override
    public void opened(Supplier<Health> health) {
        opened = true;
        try {
            record();
        } catch (IOException | ParseException e) {
            // The first batch tries again, and its failure is reported like that of any log.
        }
    }

    @Override
    public Span begin(Source source, @Nullable Span parent) {
        return new TraceSpan(name, source);
    }

    @Override
    public void write(Batch batch) throws IOException, ParseException {
        record();
    }

    private void record() throws IOException, ParseException {
        if (opened && recording != null) {
            recording.startIfNotStarted();
        }
    }

    @Override
    public boolean isBestEffort() {
        return true;
    }

    @Override
    public void close() {
        if (recording != null) {
            recording.stop();
        }
    }
}
