package io.etltrail.internal.watch;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The savepoints and uncommitted changes of one connection. The same object serves each transaction in turn. */
final class WatchedTransaction {

    /**
     * Beyond this number, savepoints in the middle are forgotten, since a job rolls back to a recent one or the first.
     */
    static final int MAX_SAVEPOINTS = 512;

    private static final int MAX_WRITERS = 16;

    /** A savepoint, known by the driver's object or its name or both, and the statements that came after it. */
    private record Mark(@Nullable Object savepoint, String name, boolean hadChangedRows, SavepointSegment segment) {
        Object id() {
            return savepoint != null ? savepoint : name;
        }
    }

    private final Consumer<Consumer<SqlListener>> news;
    private final List<Mark> marks = new ArrayList<>();
    private final List<StepWatcher> writers = new ArrayList<>();
    private SavepointSegment first = new SavepointSegment();
    private boolean isExplicit;
    private boolean hasChangedRows;

    private @Nullable SQLException error;

    /** The consumer passes savepoint callbacks on to the calling thread's listener. */
    WatchedTransaction(Consumer<Consumer<SqlListener>> news) {
        this.news = news;
    }

    /** The segment that the next statement belongs to. */
    synchronized SavepointSegment current() {
        return marks.isEmpty() ? first : marks.get(marks.size() - 1).segment();
    }

    /** What a commit would add to each table. */
    synchronized Map<TableTotal, RowChanges> changes() {
        Map<TableTotal, RowChanges> sum = new HashMap<>();
        first.addChangesTo(sum);
        marks.forEach(mark -> mark.segment().addChangesTo(sum));
        return sum;
    }

    /** Notes that SQL such as BEGIN has opened a transaction, which stays open even in autocommit mode. */
    synchronized void begin() {
        isExplicit = true;
    }

    synchronized boolean isExplicit() {
        return isExplicit;
    }

    synchronized void wrote(StepWatcher writer, boolean changedRows) {
        hasChangedRows |= changedRows;
        for (StepWatcher known : writers) {
            if (known.listener() == writer.listener()) {
                return;
            }
        }
        if (writers.size() == MAX_WRITERS) {
            writers.remove(0);
        }
        writers.add(writer);
    }

    /** Whether a row is known to have changed, so that the database must have a transaction open. */
    synchronized boolean hasChangedRows() {
        return hasChangedRows;
    }

    /** The most recent watchers whose threads have written in this transaction. */
    synchronized List<StepWatcher> writers() {
        return List.copyOf(writers);
    }

    /**
     * Notes how a statement ended. Of consecutive errors the first is kept, since that one may have aborted the
     * transaction.
     */
    synchronized void statementEnded(@Nullable SQLException failure) {
        error = failure == null || error == null ? failure : error;
    }

    synchronized @Nullable SQLException error() {
        return error;
    }

    synchronized void savepoint(@Nullable Object savepoint, String name) {
        if (marks.size() == MAX_SAVEPOINTS) {
            forget(MAX_SAVEPOINTS / 2);
        }
        Mark mark = new Mark(savepoint, name, hasChangedRows, new SavepointSegment());
        marks.add(mark);
        news.accept(listener -> listener.savepointSet(mark.id()));
    }

    /** Releases the savepoint and all later ones. Returns whether it was the transaction's first. */
    synchronized boolean release(Object savepointOrName) {
        int index = indexOf(savepointOrName);
        if (index >= 0) {
            news.accept(listener -> listener.savepointReleased(marks.get(index).id()));
        }
        while (index >= 0 && marks.size() > index) {
            forget(marks.size() - 1);
        }
        return index == 0;
    }

    synchronized void rollBackTo(Object savepointOrName, @Nullable SQLException cause) {
        int index = indexOf(savepointOrName);
        if (index < 0) {
            loseTrack();
        } else {
            Mark target = marks.get(index);
            List<Mark> undone = marks.subList(index, marks.size());
            undone.forEach(mark -> mark.segment().end(StatementFate.ROLLED_BACK, cause));
            undone.clear();
            marks.add(new Mark(target.savepoint(), target.name(), target.hadChangedRows(), new SavepointSegment()));
            hasChangedRows = target.hadChangedRows();
            news.accept(listener -> listener.rolledBackTo(target.id()));
        }

        error = null;
    }

    /** Marks the statements so far as unknown, because some may have been rolled back. The transaction stays open. */
    synchronized void loseTrack() {
        takeStatements().end(StatementFate.UNKNOWN, null);
    }

    synchronized void end(StatementFate fate, @Nullable SQLException cause) {
        detach().end(fate, cause);
    }

    /** Resets this object for the next transaction, and returns the old one's statements, which the caller must end. */
    synchronized SavepointSegment detach() {
        writers.clear();
        isExplicit = false;
        error = null;

        return takeStatements();
    }

    private SavepointSegment takeStatements() {
        while (!marks.isEmpty()) {
            forget(marks.size() - 1);
        }
        SavepointSegment all = first;
        first = new SavepointSegment();
        hasChangedRows = false;
        return all;
    }

    private void forget(int index) {
        marks.remove(index)
                .segment()
                .mergeInto(index == 0 ? first : marks.get(index - 1).segment());
    }

    private int indexOf(Object savepointOrName) {
        int index = marks.size() - 1;
        while (index >= 0
                && marks.get(index).savepoint() != savepointOrName
                && !marks.get(index).name().equals(savepointOrName)) {
            index--;
        }
        return index;
    }
}
