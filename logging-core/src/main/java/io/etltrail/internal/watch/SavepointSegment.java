package io.etltrail.internal.watch;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The part of a transaction between two savepoints, whose statements commit or roll back together. It keeps no
 * reference to the statements, so its size depends only on the number of tables.
 */
final class SavepointSegment implements Supplier<StatementFate> {

    private final Map<TableTotal, RowChanges> changes = new HashMap<>();
    private volatile StatementFate fate = StatementFate.PENDING;
    private volatile @Nullable SQLException undoneBy;
    private volatile @Nullable SavepointSegment mergedInto;

    /** Returns a segment that has already ended, as for a statement in autocommit mode. */
    static SavepointSegment endedAs(StatementFate fate, @Nullable SQLException undoneBy) {
        SavepointSegment segment = new SavepointSegment();
        segment.end(fate, undoneBy);
        return segment;
    }

    StatementFate fate() {
        return holder().fate;
    }

    @Override
    public StatementFate get() {
        return fate();
    }

    @Nullable
    SQLException undoneBy() {
        return holder().undoneBy;
    }

    void add(TableTotal table, RowChanges more) {
        holder().addHere(table, more);
    }

    private synchronized void addHere(TableTotal table, RowChanges more) {
        if (fate != StatementFate.PENDING) {
            table.settle(more, fate);
        } else if (changes.containsKey(table)) {
            changes.get(table).add(more);
        } else {
            changes.put(table, new RowChanges().add(more));
            table.opened(1);
        }
    }

    synchronized void addChangesTo(Map<TableTotal, RowChanges> sum) {
        changes.forEach((table, rows) ->
                sum.computeIfAbsent(table, unused -> new RowChanges()).add(rows));
    }

    /** Called when its savepoint is released. From then on it commits or rolls back with the earlier segment. */
    synchronized void mergeInto(SavepointSegment earlier) {
        changes.forEach((table, rows) -> {
            earlier.add(table, rows);
            table.opened(-1);
        });
        changes.clear();
        mergedInto = earlier;
    }

    synchronized void end(StatementFate end, @Nullable SQLException cause) {
        if (fate == StatementFate.PENDING && end != StatementFate.PENDING) {
            changes.forEach((table, rows) -> {
                table.settle(rows, end);
                table.opened(-1);
            });
            changes.clear();
            undoneBy = end == StatementFate.ROLLED_BACK ? cause : null;
            fate = end;
        }
    }

    private SavepointSegment holder() {
        SavepointSegment holder = this;
        for (SavepointSegment next = mergedInto; next != null; next = next.mergedInto) {
            holder = next;
        }
        return holder;
    }
}
