package io.etltrail.repair;

import io.etltrail.EtlTrail;
import io.etltrail.Outcome;
import io.etltrail.Step;
import io.etltrail.query.FailureFilter;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Defines which unresolved records to load again, and how to turn them into items. It is immutable, and may be started
 * any number of times, even concurrently: no two running steps get the same record.
 *
 * @param <T> the type of the items that the failed step read
 */
public final class Repair<T> {
    /** Parses a line of a flat file into an item. Spring Batch's {@code lineMapper::mapLine} fits this interface. */
    @FunctionalInterface
    public interface LineParser<T> {
        @Nullable
        T parse(String line, int lineNumber) throws Exception;
    }

    /** Reads a record from its source again, by its key. */
    @FunctionalInterface
    public interface Lookup<T> {
        /** Returns the item, or null if the source no longer has it. An exception ends the repair. */
        @Nullable
        T find(String key) throws Exception;
    }

    final EtlTrail trail;
    final FailureFilter filter;
    final Set<Outcome> outcomes;
    final Class<T> type;
    final @Nullable LineParser<? extends T> parser;
    final @Nullable Lookup<? extends T> lookup;

    private Repair(
            EtlTrail trail,
            FailureFilter failures,
            Class<T> type,
            @Nullable LineParser<? extends T> parser,
            @Nullable Lookup<? extends T> lookup) {
        this.trail = trail;
        outcomes = Objects.requireNonNullElse(failures.outcomes(), FailureFilter.REJECTED_OR_LOST);
        filter = failures.unresolved().withOutcomes(outcomes);
        this.type = type;
        this.parser = parser;
        this.lookup = lookup;
    }

    /**
     * Defines a repair of the unresolved failures that match the filter. It takes
     * {@link FailureFilter#REJECTED_OR_LOST} unless the filter names outcomes. Inputs that were kept as JSON are
     * deserialized into {@code type}.
     *
     * @param failures must name a step, and its job or a run
     */
    public static <T> Repair<T> of(EtlTrail trail, FailureFilter failures, Class<T> type) {
        if (failures.step() == null || (failures.job() == null && failures.run() == null)) {
            throw new IllegalArgumentException("A repair is for one step: FailureFilter.ofJob(job).withStep(step).");
        }
        return new Repair<>(trail, failures, type, null, null);
    }

    /** Returns a repair that parses kept lines with this parser. */
    public Repair<T> withLines(LineParser<? extends T> lines) {
        return new Repair<>(trail, filter, type, lines, lookup);
    }

    /**
     * Returns a repair that looks up each record by its key instead of using its kept input. Records without a key
     * still use their kept input.
     */
    public Repair<T> withLookup(Lookup<? extends T> byKey) {
        return new Repair<>(trail, filter, type, parser, byKey);
    }

    /**
     * Starts the repair in a running step of the same trail. Unlike logging, a repair waits for the store.
     *
     * @throws io.etltrail.EtlTrailException if the store cannot be reached
     */
    public Attempts<T> start(Step step) {
        return new Attempts<>(this, step);
    }
}
