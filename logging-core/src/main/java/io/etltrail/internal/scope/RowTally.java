package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.internal.store.StepRows;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The rows and rejects of a group of steps whose expectations are checked together. */
record RowTally(Counts counts) {

    static RowTally of(Collection<StepRows> steps) {
        return new RowTally(steps.stream().map(StepRows::counts).reduce(Counts.UNKNOWN, Counts::plus));
    }

    /**
     * Includes the steps of earlier attempts, given oldest first. A step that starts over replaces its earlier
     * attempts, unless it has no rows itself.
     */
    static RowTally of(List<StepRows> earlier, Collection<StepRows> now, Predicate<StepRows> startsOverAfter) {
        Map<String, StepRows> byName = new HashMap<>();
        for (Collection<StepRows> steps : List.of(earlier, now)) {
            for (StepRows step : steps) {
                byName.merge(
                        step.name(), step.reachedItsEnd() ? step : withoutRowsToReadAgain(step), (before, next) -> {
                            if (new RowTally(next.counts()).rows() == 0) {
                                return with(before, before.counts().plus(next.counts()));
                            }
                            return startsOverAfter.test(before)
                                    ? next
                                    : with(next, before.counts().plus(next.counts()));
                        });
            }
        }
        return of(byName.values());
    }

    boolean countsReads() {
        return counts.isKnown(Count.READ);
    }

    /** The rows that were read. If reads are not counted, it is the rows that have an outcome. */
    long rows() {
        return countsReads() ? Math.max(counts.orZero(Count.READ), rejected()) : counts.outcomes();
    }

    long rejected() {
        return counts.orZero(Count.REJECTED);
    }

    static StepRows with(StepRows step, Counts counts) {
        return new StepRows(step.name(), step.partitionOf(), step.within(), counts, step.reachedItsEnd());
    }

    /**
     * Leaves out the rows that a restart reads again: those that were rolled back, and a reject that was not skipped.
     * Rows in doubt still count, as they may have been written.
     */
    private static StepRows withoutRowsToReadAgain(StepRows step) {
        Counts counts = step.counts();
        long rejected = counts.orZero(Count.REJECTED);
        if (counts.isKnown(Count.READ_SKIPS)) {
            rejected = Math.min(
                    rejected,
                    counts.orZero(Count.READ_SKIPS)
                            + counts.orZero(Count.PROCESS_SKIPS)
                            + counts.orZero(Count.WRITE_SKIPS));
        }
        long done = counts.orZero(Count.WRITTEN)
                + counts.orZero(Count.FILTERED)
                + counts.orZero(Count.LOST)
                + counts.orZero(Count.IN_DOUBT);
        Counts kept = Counts.UNKNOWN.plus(Count.WRITTEN, done).plus(Count.REJECTED, rejected);
        if (counts.isKnown(Count.READ)) {
            kept = kept.plus(Count.READ, counts.isKnown(Count.WRITTEN) ? done + rejected : counts.orZero(Count.READ));
        }
        return with(step, kept);
    }
}
