package io.etltrail;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Names the place where the last good delta load of a source ended. The place itself is kept in the store.
 *
 * <p>Each factory takes the value after which the very first load starts, so that no load is a full one by accident.
 * An overlap starts each later window that much earlier, to catch rows whose transaction committed late.
 */
public final class Watermark<T extends Comparable<? super T>> {

    private static final int NAME_LIMIT = 200;
    private static final Duration DEFAULT_SLACK = Duration.ofMinutes(5);
    private static final Duration SLACK_LIMIT = Duration.ofDays(36_525);

    private final String name;
    private final Values<T> values;
    private final @Nullable ZoneId zone;
    private final Duration slack;
    private final boolean passesRejects;
    private final boolean toleratesDeletes;

    /** What depends on the type of the values. */
    private record Values<V>(
            V first, String overlap, Function<String, V> parser, BiFunction<V, @Nullable ZoneId, V> lessOverlap) {}

    private Watermark(
            String name,
            Values<T> values,
            @Nullable ZoneId zone,
            Duration slack,
            boolean passesRejects,
            boolean toleratesDeletes) {
        this.name = name;
        this.values = values;
        this.zone = zone;
        this.slack = slack;
        this.passesRejects = passesRejects;
        this.toleratesDeletes = toleratesDeletes;
    }

    /** For a timestamp column with a time zone. */
    public static Watermark<Instant> of(String name, Instant first, Duration overlap) {
        return create(
                name,
                new Values<>(first, overlap.toString(), Instant::parse, (mark, zone) -> mark.minus(overlap)),
                overlap.isNegative());
    }

    /** For a timestamp column without a time zone. Name the zone of its values with {@link #inZone} if you know it. */
    public static Watermark<LocalDateTime> of(String name, LocalDateTime first, Duration overlap) {
        return create(
                name,
                new Values<>(
                        first,
                        overlap.toString(),
                        LocalDateTime::parse,
                        (mark, zone) -> ClockChanges.startAfter(mark, overlap, zone)),
                overlap.isNegative());
    }

    /** For a growing number, such as an id or a row version. */
    public static Watermark<Long> of(String name, long first, long overlap) {
        return create(
                name,
                new Values<Long>(
                        first,
                        Long.toString(overlap),
                        Long::valueOf,
                        (mark, zone) -> mark - overlap > mark ? Long.MIN_VALUE : mark - overlap),
                overlap < 0);
    }

    private static <T extends Comparable<? super T>> Watermark<T> create(
            String name, Values<T> values, boolean overlapIsNegative) {
        if (name.isBlank() || name.length() > NAME_LIMIT || !name.equals(name.strip())) {
            throw new EtlTrailException("A watermark's name has 1 to 200 characters and no blank at either end.");
        }
        Objects.requireNonNull(values.first(), "the first value of a watermark");
        if (overlapIsNegative) {
            throw new EtlTrailException("The overlap of the watermark '" + name + "' is negative: it would skip rows.");
        }
        return new Watermark<>(name, values, null, DEFAULT_SLACK, false, false);
    }

    /** Returns a copy that advances past rejected rows. Those rows are then not loaded again until they change. */
    public Watermark<T> passingRejects() {
        return new Watermark<>(name, values, zone, slack, true, toleratesDeletes);
    }

    /**
     * Returns a copy for a source that may delete its newest rows, and never gives a new row an earlier value. If the
     * source's newest value is then below the watermark, that is not taken to mean that the source was reset.
     */
    public Watermark<T> toleratingDeletes() {
        return new Watermark<>(name, values, zone, slack, passesRejects, true);
    }

    /**
     * Returns a copy that knows the time zone of the source's local times. Without a zone, the watermark does not
     * move past the present in the JVM's zone, a row is left for later only if it is in the future in every
     * zone, and an hour that any zone repeats is read again.
     */
    public Watermark<T> inZone(ZoneId sourceZone) {
        if (!(first() instanceof LocalDateTime)) {
            throw new EtlTrailException("The watermark '" + name + "' takes no zone, since it holds no LocalDateTime.");
        }
        return new Watermark<>(
                name, values, Objects.requireNonNull(sourceZone, "the zone"), slack, passesRejects, toleratesDeletes);
    }

    /**
     * Returns a copy with a limit to how far the source's clock may differ from the job's. The default is 5 minutes. If
     * the source's newest time is further in the future, the window ends at the present, with a warning.
     */
    public Watermark<T> withSlack(Duration clockDifference) {
        if (first() instanceof Long) {
            throw new EtlTrailException("The watermark '" + name + "' takes no slack, since it holds a number.");
        }
        if (clockDifference.isNegative() || clockDifference.compareTo(SLACK_LIMIT) > 0) {
            throw new EtlTrailException("The slack of the watermark '" + name + "' must be from 0 to 100 years.");
        }
        return new Watermark<>(name, values, zone, clockDifference, passesRejects, toleratesDeletes);
    }

    public String name() {
        return name;
    }

    public T first() {
        return values.first();
    }

    /** The overlap as the store keeps it: a number, or a duration such as {@code PT5M}. */
    public String overlap() {
        return values.overlap();
    }

    public boolean passesRejects() {
        return passesRejects;
    }

    public boolean toleratesDeletes() {
        return toleratesDeletes;
    }

    /** The zone of its local times, or null if none was named. */
    public @Nullable ZoneId zone() {
        return zone;
    }

    public Duration slack() {
        return slack;
    }

    /** Reads a value as the store keeps it. */
    public T parse(String stored) {
        return values.parser().apply(stored);
    }

    /**
     * Returns where a window starts if the last good one ended at the mark. The start is earlier by the overlap, and
     * before any hour that daylight saving repeats, but is never moved to before the first value.
     */
    public T startAfter(T mark) {
        if (mark.compareTo(first()) <= 0) {
            return mark;
        }
        T earlier = values.lessOverlap().apply(mark, zone);
        return earlier.compareTo(first()) >= 0 ? earlier : first();
    }
}
