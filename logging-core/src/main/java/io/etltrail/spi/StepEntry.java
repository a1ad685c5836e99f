package io.etltrail.spi;

import io.etltrail.Counts;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A step as it is now. One comes at its start, whenever its counts change, and at its end.
 *
 * @param counts the step's own totals so far, without those of the steps in it
 * @param partitionOf the name of the worker step that it is a partition of, or null if it is no partition
 * @param recordKind the kind that is declared for its records, or else that of its first item; null while it has
 *     neither
 * @param kindIsDeclared whether the settings name the kind
 */
public record StepEntry(
        Source source,
        State state,
        @Nullable UUID parentStepId,
        Counts counts,
        StepDetails details,
        @Nullable String partitionOf,
        @Nullable String recordKind,
        boolean kindIsDeclared)
        implements Entry {

    /** A step whose name is the kind of its records. */
    public StepEntry(
            Source source,
            State state,
            @Nullable UUID parentStepId,
            Counts counts,
            StepDetails details,
            @Nullable String partitionOf) {
        this(source, state, parentStepId, counts, details, partitionOf, null, false);
    }

    /** A step that is no partition, and has no times, tables or inputs. */
    public StepEntry(Source source, State state, @Nullable UUID parentStepId, Counts counts) {
        this(source, state, parentStepId, counts, StepDetails.NONE, null);
    }

    /** Returns a copy with a new state, counts and details. */
    public StepEntry with(State newState, Counts newCounts, StepDetails newDetails) {
        return new StepEntry(
                source, newState, parentStepId, newCounts, newDetails, partitionOf, recordKind, kindIsDeclared);
    }

    /**
     * The kind of those records that have none of their own, such as an unreadable first line. It is the record kind if
     * there is one, and else the name of the worker step or of this step.
     */
    public String usualKind() {
        return recordKind != null ? recordKind : partitionOf != null ? partitionOf : source.name();
    }
}
