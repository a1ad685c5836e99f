package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.spi.TableLocation;
import io.etltrail.spi.TableUse;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one step has done to one table so far. */
final class TableTotal {

    /** A limit is needed because every journal entry for the table repeats all its locations. */
    private static final int MOST_LOCATIONS = 100;

    private final QualifiedTable table;
    private final Set<TableLocation> locations = new LinkedHashSet<>();
    private final Consumer<TableTotal> onChange;
    private final RowChanges committed = new RowChanges();
    private int openTransactions;
    private boolean hasUnknownEnd;
    private boolean wasWritten;
    private boolean wasRead;
    private boolean hasEnded;
    private long statements;
    private long nanos;

    TableTotal(QualifiedTable table, Consumer<TableTotal> onChange) {
        this.table = table;
        this.onChange = onChange;
    }

    synchronized void used(boolean isRead, int moreStatements, long moreNanos) {
        if (!hasEnded) {
            wasRead |= isRead;
            statements += moreStatements;
            nanos += moreNanos;
            onChange.accept(this);
        }
    }

    synchronized void foundAt(TableLocation location) {
        if (!hasEnded && locations.size() < MOST_LOCATIONS) {
            locations.add(location);
        }
    }

    /** Adjusts the number of open {@link SavepointSegment}s that have changed this table, by 1 or -1. */
    synchronized void opened(int more) {
        openTransactions += more;
    }

    synchronized void settle(RowChanges changes, StatementFate fate) {
        if (hasEnded) {
            return;
        }
        if (fate == StatementFate.COMMITTED) {
            committed.add(changes);
            wasWritten = true;
        } else if (fate == StatementFate.UNKNOWN && !changes.isNothing()) {
            hasUnknownEnd = true;
        }
        onChange.accept(this);
    }

    /** The step has ended, and will not learn what becomes of the transactions that are still open. */
    synchronized void end() {
        hasEnded = true;
        if (openTransactions > 0) {
            hasUnknownEnd = true;
            onChange.accept(this);
        }
    }

    /** A copy in which these changes have committed too. */
    synchronized TableTotal plus(RowChanges more) {
        TableTotal sum = new TableTotal(table, unused -> {});
        sum.committed.add(committed).add(more);
        sum.hasUnknownEnd = hasUnknownEnd;
        sum.used(wasRead, 0, nanos);
        sum.statements = statements;
        sum.locations.addAll(locations);
        return sum;
    }

    /** Whether a statement that writes to it was committed, even one that hit no row. */
    synchronized boolean wasWritten() {
        return wasWritten;
    }

    /**
     * Returns the current numbers.
     *
     * @param mayMissWrites whether the job can make unwatched writes, in which case a 0 is reported as unknown
     */
    synchronized TableUse use(boolean isInDoubt, boolean mayMissWrites) {
        boolean isKnown = !isInDoubt && !hasUnknownEnd;
        return new TableUse(
                table.database(),
                table.name(),
                isKnown ? rows(Change.INSERT, mayMissWrites) : null,
                isKnown ? rows(Change.UPDATE, mayMissWrites) : null,
                isKnown ? rows(Change.DELETE, mayMissWrites) : null,
                isKnown ? rows(null, mayMissWrites) : null,
                wasRead,
                statements,
                TimeUnit.NANOSECONDS.toMillis(nanos),
                List.copyOf(locations));
    }

    private @Nullable Long rows(@Nullable Change change, boolean mayMissWrites) {
        Long rows = committed.rows(change);
        return mayMissWrites && rows != null && rows == 0 ? null : rows;
    }
}
