package io.etltrail.micrometer.internal;

import io.etltrail.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A timer for each way of ending. */
record StatusTimer(MeterRegistry registry, String name, Tags tags) {

    /** Prometheus sees no increase in a series that begins at one. */
    void startAtZero() {
        Stream.of(Status.values()).filter(Status::hasEnded).forEach(this::timer);
    }

    /** A run that an operator closed has no duration, and still counts. */
    void record(Status status, @Nullable Long elapsedMs) {
        timer(status).record(Duration.ofMillis(elapsedMs == null ? 0 : Math.max(0, elapsedMs)));
    }

    private Timer timer(Status status) {
        return registry.timer(name, tags.and("status", status.name()));
    }
}
