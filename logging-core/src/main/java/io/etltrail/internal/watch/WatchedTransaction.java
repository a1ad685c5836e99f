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
    private record SavepointEntry(
            @Nullable Object savepoint, String name, boolean hadChangedRows, SavepointSegment segment) {
        Object id() {
            return savepoint != null ? savepoint : name;
        }
    }

    private final Consumer<Consumer<SqlListener>> notifier;
    private final List<SavepointEntry> savepoints = new ArrayList<>();
    private final List<StepWatcher> writers = new ArrayList<>();
    private SavepointSegment first = new SavepointSegment();
    private boolean isExplicit;
    private boolean hasChangedRows;

    private @Nullable SQLException error;

    /** The consumer passes savepoint callbacks on to the calling thread's listener. */
    WatchedTransaction(Consumer<Consumer<SqlListener>> notifier) {
        this.notifier = notifier;
    }

    /** The segment that the next statement belongs to. */
    synchronized SavepointSegment current() {
        return savepoints.isEmpty()
                ? first
                : savepoints.get(savepoints.size() - 1).segment();
    }

    /** What a commit would add to each table. */
    synchronized Map<TableTotal, RowChanges> changes() {
        Map<TableTotal, RowChanges> sum = new HashMap<>();
        first.addChangesTo(sum);
        savepoints.forEach(entry -> entry.segment().addChangesTo(sum));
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
        if (savepoints.size() == MAX_SAVEPOINTS) {
            forget(MAX_SAVEPOINTS / 2);
        }
        SavepointEntry entry = new SavepointEntry(savepoint, name, hasChangedRows, new SavepointSegment());
        savepoints.add(entry);
        notifier.accept(listener -> listener.savepointSet(entry.id()));
    }

    /** Releases the savepoint and all later ones. Returns whether it was the transaction's first. */
    synchronized boolean release(Object savepointOrName) {
        int index = indexOf(savepointOrName);
        if (index >= 0) {
            notifier.accept(
                    listener -> listener.savepointReleased(savepoints.get(index).id()));
        }
        while (index >= 0 && savepoints.size() > index) {
            forget(savepoints.size() - 1);
        }
        return index == 0;
    }

    synchronized void rollBackTo(Object savepointOrName, @Nullable SQLException cause) {
        int index = indexOf(savepointOrName);
        if (index < 0) {
            loseTrack();
        } else {
            SavepointEntry target = savepoints.get(index);
            List<SavepointEntry> undone = savepoints.subList(index, savepoints.size());
            undone.forEach(entry -> entry.segment().end(StatementFate.ROLLED_BACK, cause));
            undone.clear();
            savepoints.add(new SavepointEntry(
                    target.savepoint(), target.name(), target.hadChangedRows(), new SavepointSegment()));
            hasChangedRows = target.hadChangedRows();
            notifier.accept(listener -> listener.rolledBackTo(target.id()));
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
        while (!savepoints.isEmpty()) {
            forget(savepoints.size() - 1);
        }
        SavepointSegment all = first;
        first = new SavepointSegment();
        hasChangedRows = false;
        return all;
    }

    private void forget(int index) {
        savepoints
                .remove(index)
                .segment()
                .mergeInto(index == 0 ? first : savepoints.get(index - 1).segment());
    }

    private int indexOf(Object savepointOrName) {
        int index = savepoints.size() - 1;
        while (index >= 0
                && savepoints.get(index).savepoint() != savepointOrName
                && !savepoints.get(index).name().equals(savepointOrName)) {
            index--;
        }
        return index;
    }
}
