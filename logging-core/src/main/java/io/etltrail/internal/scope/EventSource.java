package io.etltrail.internal.scope;

import io.etltrail.Status;
import io.etltrail.integration.TrackedScope;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Source;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run or step as the source of events. */
public abstract class EventSource implements TrackedScope {

    final TrailRuntime runtime;
    final Source source;
    final EventFactory events;

    private final ProgressPace pace = new ProgressPace();

    EventSource(TrailRuntime runtime, EventFactory events) {
        this.runtime = runtime;
        this.events = events;
        source = events.source();
    }

    /** The run that this is or is part of. */
    public abstract RunScope run();

    public Redactor redactor() {
        return events.redactor();
    }

    public ObserverSpans spans() {
        return events.spans();
    }

    @Override
    public boolean logs(String event) {
        return events.selects(event);
    }

    @Override
    public Instant now() {
        return runtime.options().clock().instant();
    }

    @Override
    public UUID id() {
        return source.id();
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public void info(String message) {
        event(EventEntry.INFORMATION, message);
    }

    @Override
    public void warning(String message) {
        event(EventEntry.WARNING, message);
    }

    @Override
    public void warning(String message, Throwable cause) {
        warning(message + redactor().rootCause(cause));
    }

    @Override
    public void error(Throwable error) {
        raise(EventEntry.ERROR, () -> redactor().errorWithStack(error), Status.FAILED.dataCode(), null);
    }

    @Override
    public void progress(long done, long total) {
        int percent = total > 0 ? (int) Math.max(0, Math.min(100, done * 100.0 / total)) : 0;
        if (logs(EventEntry.PROGRESS) && pace.isDue(percent)) {
            String message = total > 0
                    ? String.format(Locale.ROOT, "%,d of %,d (%d%%)", done, total, percent)
                    : String.format(Locale.ROOT, "%,d so far", done);
            raise(EventEntry.PROGRESS, () -> message, percent, null);
        }
    }

    @Override
    public void variable(String name, @Nullable Object value) {
        raise(
                EventEntry.VARIABLE_CHANGED,
                () -> Text.fit(name, Text.NAME_LIMIT) + " = "
                        + (value == null ? "null" : redactor().value(name, Text.of(value))),
                0,
                null);
    }

    @Override
    public void event(String name, String message) {
        event(name, message, 0, null);
    }

    @Override
    public void event(String name, String message, int dataCode, byte @Nullable [] data) {
        raise(Text.fit(name, Text.CODE_LIMIT), () -> redactor().message(message, Text.MESSAGE_LIMIT), dataCode, data);
    }

    /** The message must be redacted. */
    void raise(String event, Supplier<@Nullable String> message, int dataCode, byte @Nullable [] data) {
        if (logs(event)) {
            Instant now = now();
            run().append(events.of(event, now, now, message, dataCode, data));
        }
    }
}
