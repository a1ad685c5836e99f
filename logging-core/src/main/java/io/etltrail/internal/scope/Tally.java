package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Outcomes and counts that are gathered to be logged in one frame. Not thread-safe. */
public final class Tally {

    private final List<RecordRow> rows = new ArrayList<>();
    private Counts counts = Counts.UNKNOWN;

    // Records come in runs of one outcome, and a run is added to the counts at once.
    private @Nullable Outcome streak;
    private long streakLength;

    public Tally add(RecordRow row) {
        rows.add(row);
        return count(row.outcome(), 1);
    }

    /** Adds records that get no row. */
    public Tally count(Outcome outcome, long records) {
        if (outcome != streak) {
            counts = counts();
            streak = outcome;
            streakLength = 0;
        }
        streakLength += records;
        return this;
    }

    public Tally count(Count count, long amount) {
        counts = counts.plus(count, amount);
        return this;
    }

    public Tally count(Counts more) {
        counts = counts.plus(more);
        return this;
    }

    public Counts counts() {
        return streak == null ? counts : counts.plus(streak, streakLength);
    }

    public boolean isEmpty() {
        return streak == null && counts.equals(Counts.UNKNOWN);
    }

    List<RecordRow> rows() {
        return rows;
    }
}
