package io.etltrail.micrometer.internal;

import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The meters that show the current state. The alerts use these, because unlike counters they are correct from the first
 * scrape.
 */
public final class Gauges {

    public static final String SECONDS = "seconds";

    private record Key(String name, Tags tags) {}

    private final MeterRegistry registry;
    private final Map<Key, DoubleSupplier> values = new ConcurrentHashMap<>();

    public Gauges(MeterRegistry registry) {
        this.registry = registry;
    }

    void active(String job, DoubleSupplier runs) {
        set("etl.run.active", null, Tags.of(CumulativeMeters.JOB, job), runs);
    }

    public void lastSuccess(String job, Instant endedAt) {
        ofJob(job, "etl.run.last.success", SECONDS, endedAt.toEpochMilli() / 1000.0);
    }

    /** Sets the gauges of the job's latest run that has ended. */
    public synchronized void lastRun(String job, Status status, @Nullable Long elapsedMs, Counts own) {
        Tags tags = Tags.of(CumulativeMeters.JOB, job);
        Stream.of(Status.values())
                .filter(Status::hasEnded)
                .forEach(each -> set(
                        "etl.run.last.status", null, tags.and("status", each.name()), () -> each == status ? 1 : 0));
        for (Outcome outcome : Outcome.values()) {
            Key rows = new Key("etl.run.last.rows", tags.and("outcome", outcome.name()));
            if (outcome.isWritten() && own.ofUnknownKind() > 0 && !own.asTotal().isKnown(outcome.count())) {
                remove(rows); // NaN would spoil a sum over the outcomes.
            } else {
                set(rows.name(), null, rows.tags(), () -> (double) CumulativeMeters.rows(own, outcome));
            }
        }
        ofJob(job, "etl.run.last.duration", SECONDS, elapsedMs == null ? Double.NaN : elapsedMs / 1000.0);
    }

    /** A watermark that is a time is as old as that time. One that is a number is as old as its last change. */
    public void watermark(String name, String value, Instant changedAt) {
        long sinceMs = asTime(value, changedAt).toEpochMilli();
        set("etl.watermark.age", SECONDS, Tags.of("watermark", name), () -> (nowMs() - sinceMs) / 1000.0);
    }

    public void ofJob(String job, String name, @Nullable String unit, double value) {
        set(name, unit, Tags.of(CumulativeMeters.JOB, job), () -> value);
    }

    /** Sets a gauge in seconds from a value in milliseconds, or removes the gauge if the value is null. */
    void secondsOfJob(String job, String name, @Nullable Long ms) {
        if (ms == null) {
            remove(new Key(name, Tags.of(CumulativeMeters.JOB, job)));
        } else {
            ofJob(job, name, SECONDS, ms / 1000.0);
        }
    }

    void removeJob(String job) {
        values.keySet().stream()
                .filter(key -> key.tags().stream().anyMatch(Tag.of(CumulativeMeters.JOB, job)::equals))
                .forEach(this::remove);
    }

    /**
     * Sets the gauge of active runs unless it exists. One that was set from the store is better, since it also counts
     * runs in other processes.
     */
    public void activeUnlessSet(String job, DoubleSupplier runs) {
        if (!values.containsKey(new Key("etl.run.active", Tags.of(CumulativeMeters.JOB, job)))) {
            active(job, runs);
        }
    }

    private void set(String name, @Nullable String unit, Tags tags, DoubleSupplier value) {
        Key key = new Key(name, tags);
        if (values.put(key, value) == null) {
            Gauge.builder(name, () -> values.getOrDefault(key, value).getAsDouble())
                    .baseUnit(unit)
                    .tags(tags)
                    .register(registry);
        }
    }

    private void remove(Key key) {
        if (values.remove(key) != null) {
            registry.removeByPreFilterId(new Meter.Id(key.name(), key.tags(), null, null, Meter.Type.GAUGE));
        }
    }

    private long nowMs() {
        return registry.config().clock().wallTime();
    }

    private static Instant asTime(String value, Instant otherwise) {
        try {
            return value.endsWith("Z")
                    ? Instant.parse(value)
                    : LocalDateTime.parse(value).atZone(ZoneId.systemDefault()).toInstant();
        } catch (DateTimeParseException number) {
            return otherwise;
        }
    }
}
