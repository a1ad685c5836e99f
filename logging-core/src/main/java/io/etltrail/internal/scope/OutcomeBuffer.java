package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.internal.BoundedAttributes;
import io.etltrail.internal.journal.EntrySize;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Outcomes and counts that are gathered to be logged in one frame. Not thread-safe. */
public final class OutcomeBuffer {

    // The limits of one frame, which only its last row may exceed. Writing or reading it then needs only a few MB.
    private static final int FRAME_ROWS = 10_000;
    private static final int FRAME_CHARS = 500_000;

    private final @Nullable Consumer<OutcomeBuffer> whenFull;
    private List<RecordRow> rows = new ArrayList<>();
    private long chars;
    private Counts counts = Counts.UNKNOWN;

    // Consecutive records mostly have the same outcome, so they are added to the immutable counts together.
    private @Nullable Outcome streak;
    private long streakLength;
    private @Nullable RunningTotals totals;

    /** For counts and a few rows. {@link StepScope#outcomes} gives one for any number of rows. */
    public OutcomeBuffer() {
        whenFull = null;
    }

    /** Calls the action whenever a frame's worth of rows has gathered. The action must remove the rows. */
    OutcomeBuffer(Consumer<OutcomeBuffer> whenFull) {
        this.whenFull = whenFull;
    }

    public OutcomeBuffer add(RecordRow row) {
        int weight = EntrySize.of(row);
        if (weight > BoundedAttributes.CHARS_LIMIT || row.attributes().size() > BoundedAttributes.COUNT_LIMIT) {
            rows.add(withBoundedAttributes(row));
        } else {
            rows.add(row);
        }
        chars += weight;
        count(row.outcome(), 1);
        if (whenFull != null && isFull()) {
            whenFull.accept(this);
        }
        return this;
    }

    private static RecordRow withBoundedAttributes(RecordRow row) {
        return new RecordRow(
                row.position(),
                row.key(),
                row.outcome(),
                row.rejection(),
                BoundedAttributes.fit(row.attributes()),
                row.startedAtMs(),
                row.endedAtMs(),
                row.origin(),
                row.kind(),
                row.input());
    }

    /** Sums a record's amounts. Call it before the record is added or counted, so that both go into one frame. */
    public OutcomeBuffer sum(Outcome outcome, @Nullable Amounts amounts) {
        if (amounts != null) {
            if (totals == null) {
                totals = new RunningTotals();
            }
            totals.add(outcome, amounts);
        }
        return this;
    }

    /** Adds records that get no row. */
    public OutcomeBuffer count(Outcome outcome, long records) {
        if (outcome != streak) {
            counts = withStreak();
            streak = outcome;
            streakLength = 0;
        }
        streakLength += records;
        return this;
    }

    public OutcomeBuffer count(Count count, long amount) {
        counts = counts.plus(count, amount);
        return this;
    }

    public OutcomeBuffer count(Counts more) {
        counts = counts.plus(more);
        return this;
    }

    public Counts counts() {
        return totals == null ? withStreak() : withStreak().plusTotals(totals.totals());
    }

    private Counts withStreak() {
        return streak == null ? counts : counts.plus(streak, streakLength);
    }

    public boolean isEmpty() {
        return streak == null && counts.equals(Counts.UNKNOWN);
    }

    boolean hasRows() {
        return !rows.isEmpty();
    }

    List<RecordRow> rows() {
        return rows;
    }

    /** Removes and returns the rows, and leaves the counts as they are. */
    List<RecordRow> takeRows() {
        if (rows.isEmpty()) {
            return List.of();
        }
        List<RecordRow> taken = rows;
        rows = new ArrayList<>();
        chars = 0;
        return taken;
    }

    Counts takeCounts() {
        Counts taken = counts();
        counts = Counts.UNKNOWN;
        streak = null;
        totals = null;
        return taken;
    }

    private boolean isFull() {
        return rows.size() >= FRAME_ROWS || chars >= FRAME_CHARS;
    }
}
