package io.etltrail;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Names the place where the last good delta load of a source ended. The place itself is kept in the store.
 *
 * <p>Each factory takes the value after which the very first load starts, so that no load is a full one by accident.
 * An overlap starts each later window that much earlier, to catch rows whose transaction committed late.
 */
public final class Watermark<T extends Comparable<? super T>> {

    private static final int NAME_LIMIT = 200;

    private final String name;
    private final T first;
    private final String overlap;
    private final Function<String, T> parser;
    private final UnaryOperator<T> lessOverlap;
    private final boolean passesRejects;

    private Watermark(
            String name,
            T first,
            String overlap,
            Function<String, T> parser,
            UnaryOperator<T> lessOverlap,
            boolean passesRejects) {
        if (name.isBlank() || name.length() > NAME_LIMIT || !name.equals(name.strip())) {
            throw new EtlTrailException("A watermark's name has 1 to 200 characters and no blank at either end.");
        }
        this.name = name;
        this.first = Objects.requireNonNull(first, "the first value of a watermark");
        if (lessOverlap.apply(first).compareTo(first) > 0) {
            throw new EtlTrailException("The overlap of the watermark '" + name + "' is negative: it would skip rows.");
        }
        this.overlap = overlap;
        this.parser = parser;
        this.lessOverlap = lessOverlap;
        this.passesRejects = passesRejects;
    }

    /** For a timestamp column with a time zone. */
    public static Watermark<Instant> of(String name, Instant first, Duration overlap) {
        return new Watermark<>(name, first, overlap.toString(), Instant::parse, mark -> mark.minus(overlap), false);
    }

    /** For a timestamp column without a time zone. */
    public static Watermark<LocalDateTime> of(String name, LocalDateTime first, Duration overlap) {
        return new Watermark<>(
                name, first, overlap.toString(), LocalDateTime::parse, mark -> mark.minus(overlap), false);
    }

    /** For a growing number, such as an id or a row version. */
    public static Watermark<Long> of(String name, long first, long overlap) {
        UnaryOperator<Long> less = mark -> overlap > 0 && mark - overlap > mark ? Long.MIN_VALUE : mark - overlap;
        return new Watermark<>(name, first, Long.toString(overlap), Long::valueOf, less, false);
    }

    /** The same watermark, but one that moves past rejected rows, which are then not loaded again until they change. */
    public Watermark<T> passingRejects() {
        return new Watermark<>(name, first, overlap, parser, lessOverlap, true);
    }

    public String name() {
        return name;
    }

    public T first() {
        return first;
    }

    /** The overlap as the store keeps it: a number, or a duration such as {@code PT5M}. */
    public String overlap() {
        return overlap;
    }

    public boolean passesRejects() {
        return passesRejects;
    }

    /** Reads a value as the store keeps it. */
    public T parse(String stored) {
        return parser.apply(stored);
    }

    /** Where a window starts when the last good one ended at the mark. The overlap never reaches before the first value. */
    public T startAfter(T mark) {
        T earlier = lessOverlap.apply(mark);
        return earlier.compareTo(first) >= 0 ? earlier : mark.compareTo(first) < 0 ? mark : first;
    }
}
