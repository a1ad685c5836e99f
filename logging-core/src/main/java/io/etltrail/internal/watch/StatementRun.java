package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One call of an {@code execute} method, from just before it to its end. It is mostly one statement, but a text with
 * semicolons or a plain statement's batch has several.
 */
final class StatementRun {

    /**
     * One statement of the call.
     *
     * @param execution null if no step watches it, or if it uses no counted table
     * @param firstSet where its update counts start among the call's, or -1 if its text has several statements
     */
    private record Part(SqlStatement statement, @Nullable ObservedExecution execution, int firstSet) {}

    private final ConnectionTracker tracker;
    private final @Nullable StepWatcher watcher;
    private final List<Part> parts = new ArrayList<>(1);
    private final int setsOfEachText;
    private final int sets;
    private final boolean isBatch;
    private final long startedAt;
    private boolean endedTransaction;

    StatementRun(
            ConnectionTracker tracker,
            @Nullable StepWatcher watcher,
            List<String> texts,
            BoundValues.Sets values,
            boolean isBatch,
            boolean isPrepared) {
        this.tracker = tracker;
        this.watcher = watcher;
        this.isBatch = isBatch;
        setsOfEachText = Math.max(1, values.size());
        sets = texts.size() * setsOfEachText;
        for (int i = 0; i < texts.size(); i++) {
            SqlText text = SqlText.of(texts.get(i), tracker.rules().syntax(), isPrepared);
            long id = text.hash();
            for (SqlStatement statement : text.statements()) {
                ObservedExecution execution =
                        watcher == null ? null : ObservedExecution.of(id++, statement, values, tracker, watcher);
                parts.add(new Part(statement, execution, text.statements().size() == 1 ? i : -1));
            }
        }
        announce();
        startedAt = System.nanoTime();
    }

    /** Tells the listener if a write is about to become permanent. */
    private void announce() {
        boolean commits = tracker.beforeCall();
        boolean lasts = false;
        for (Part part : parts) {
            commits |= tracker.beforeStatement(part.statement());
        }
        for (Part part : parts) {
            ObservedExecution execution = part.execution();
            lasts |= execution != null && part.statement().mayWrite() && (commits || execution.cannotRollBack());
        }
        if (lasts && watcher != null) {
            watcher.tell(SqlListener::beforeLastingWrite);
        }
    }

    boolean needsCount() {
        return parts.size() == 1
                && parts.get(0).execution() != null
                && !parts.get(0).statement().writes().isEmpty();
    }

    /** Returns the execution if it is a single write, whose count may still come from the rows that it returns. */
    @Nullable
    ObservedExecution returned(long[] counts) {

        end(counts.length == sets ? counts : UpdateCounts.all(sets, UpdateCounts.NO_COUNT), null);
        return needsCount() ? parts.get(0).execution() : null;
    }

    void failed(Throwable thrown) {
        SQLException error = ConnectionTracker.asSqlException(thrown);
        long[] counts;
        if (!(thrown instanceof SQLException) || tracker.isLost(error)) {
            counts = UpdateCounts.all(sets, UpdateCounts.UNKNOWN);
        } else if (isBatch && sets > 1) {
            boolean isPreparedInsert =
                    parts.size() == 1 && parts.get(0).statement().has(Trait.ONE_ROW);
            counts = tracker.rules().countsOfFailedBatch(error, sets, isPreparedInsert);
            if (tracker.endIfRolledBackBy(error)) {
                // Some drivers go on with the batch, and so the rest of it belongs to the next transaction.
                endedTransaction = true;
                counts = UpdateCounts.afterRollback(counts);
            }
        } else {
            boolean mayHaveRun = tracker.rules().mayHaveRunDespite(error);
            counts = UpdateCounts.all(sets, mayHaveRun ? UpdateCounts.UNKNOWN : UpdateCounts.FAILED);
        }
        end(counts, error);
    }

    private void end(long[] counts, @Nullable SQLException error) {
        long nanosOfEach = (System.nanoTime() - startedAt) / Math.max(1, parts.size());
        // The driver's state tells only how the last statement left the transaction.
        boolean isUnclear = parts.size() > 1
                && parts.stream().anyMatch(part -> tracker.mayEndTransaction(part.statement()))
                && (error != null || !tracker.rules().scriptsArePredictable());
        if (isUnclear) {
            tracker.loseTrack();
        }
        Set<TableTotal> counted = new HashSet<>();
        for (Part part : parts) {
            SqlStatement statement = part.statement();
            long[] own = countsOf(part, counts, error != null);
            boolean hasFailed = error != null && Arrays.stream(own).anyMatch(count -> count <= UpdateCounts.FAILED);
            SQLException ownError = hasFailed ? error : null;

            if (statement.has(Trait.DDL) && !statement.has(Trait.TEMPORARY) && watcher != null) {
                watcher.step().catalogChanged();
            }
            SavepointSegment segment = isUnclear
                    ? SavepointSegment.endedAs(StatementFate.UNKNOWN, null)
                    : tracker.applyStatement(statement, own, ownError);
            if (ownError == null) {
                tracker.names().ran(statement, segment);
            }
            ObservedExecution execution = part.execution();
            if (execution != null) {
                execution.ended(own, ownError, segment, part.firstSet() >= 0);
                execution.addTime(nanosOfEach, counted);
            }
        }
        if (!isUnclear && !endedTransaction && !parts.isEmpty()) {
            tracker.afterCall(parts.get(parts.size() - 1).statement(), error);
        }
        for (Part part : parts) {
            ObservedExecution execution = part.execution();
            if (execution != null && watcher != null) {
                watcher.tell(listener -> listener.executed(execution));
            }
        }
    }

    private long[] countsOf(Part part, long[] counts, boolean hasFailed) {
        if (part.firstSet() < 0) {
            return UpdateCounts.all(setsOfEachText, hasFailed ? UpdateCounts.UNKNOWN : UpdateCounts.NO_COUNT);
        }
        return parts.size() == 1 && sets == setsOfEachText
                ? counts
                : Arrays.copyOfRange(counts, part.firstSet(), part.firstSet() + 1);
    }
}
