package io.etltrail.internal.records;

import io.etltrail.Outcome;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The writes that a tasklet has reported in one transaction. They are grouped by savepoint, so that a rollback to a
 * savepoint undoes the right ones.
 */
final class ReportedWrites {
    /**
     * Up to this many rows wait in memory, so that a job with a savepoint for each row does not cause a journal write
     * for each.
     */
    private static final int MOST_WAITING = 20;

    private final StepScope step;

    /** The transaction itself, and then its savepoints from the oldest. */
    private final List<Level> levels = new ArrayList<>();

    private record Write(RecordRow row, @Nullable Amounts amounts) {}

    ReportedWrites(StepScope step) {
        this.step = step;
        levels.add(new Level(this));
    }

    void add(RecordRow row, @Nullable Amounts amounts) {
        newest().add(new Write(row, amounts));
    }

    void count(Outcome outcome, long records) {
        newest().counts.merge(outcome, records, Long::sum);
    }

    void savepointSet(Object savepoint) {
        levels.add(new Level(savepoint));
    }

    void savepointReleased(Object savepoint) {
        int index = indexOf(savepoint);
        if (index > 0) {
            mergeDownTo(index - 1);
        }
    }

    void rolledBackTo(Object savepoint) {
        int index = indexOf(savepoint);
        if (index > 0) {
            mergeDownTo(index);
            newest().take().forEach(writes -> writes.settle(CommitResult.Kind.ROLLED_BACK));
        }
    }

    /** Removes and returns all the writes that have not been rolled back. */
    List<TransactionWrites> take() {
        mergeDownTo(0);
        return newest().take();
    }

    private Level newest() {
        return levels.get(levels.size() - 1);
    }

    private int indexOf(Object savepoint) {
        int index = levels.size() - 1;
        while (index > 0 && !levels.get(index).savepoint.equals(savepoint)) {
            index--;
        }
        return index;
    }

    private void mergeDownTo(int index) {
        Level kept = levels.get(index);
        List<Level> later = levels.subList(index + 1, levels.size());
        for (Level level : later) {
            level.waiting.forEach(kept::add);
            level.counts.forEach((outcome, records) -> kept.counts.merge(outcome, records, Long::sum));
            kept.journaled.addAll(level.journaled);
        }
        later.clear();
    }

    private final class Level {
        final Object savepoint;
        final List<Write> waiting = new ArrayList<>(1);
        final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
        final List<TransactionWrites> journaled = new ArrayList<>(0);

        Level(Object savepoint) {
            this.savepoint = savepoint;
        }

        void add(Write write) {
            waiting.add(write);
            if (waiting.size() >= MOST_WAITING) {
                moveWaiting();
            }
        }

        List<TransactionWrites> take() {
            if (!waiting.isEmpty() || !counts.isEmpty()) {
                counts.forEach(moveWaiting()::count);
                counts.clear();
            }
            List<TransactionWrites> taken = List.copyOf(journaled);
            journaled.clear();
            return taken;
        }

        private TransactionWrites moveWaiting() {
            if (journaled.isEmpty()) {
                journaled.add(step.writes());
            }
            TransactionWrites writes = journaled.get(0);
            waiting.forEach(
                    write -> writes.sum(write.row().outcome(), write.amounts()).add(write.row()));
            waiting.clear();
            return writes;
        }
    }
}
