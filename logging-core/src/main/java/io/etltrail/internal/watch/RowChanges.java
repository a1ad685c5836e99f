package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of inserted, updated and deleted rows of one table, and their total. For each number it also counts the
 * statements that make it unknown, so that such a statement can be subtracted again.
 */
@SuppressWarnings("EnumOrdinal") // The arrays never leave this class.
final class RowChanges {

    private static final int ALL = Change.values().length;

    private final long[] rows = new long[ALL + 1];
    private final long[] unknowns = new long[ALL + 1];

    /**
     * The changes of one statement. A negative number of rows means unknown. If the statement can make several kinds of
     * change, only the total is known.
     */
    static RowChanges of(Set<Change> changes, long rows) {
        RowChanges result = new RowChanges();
        result.set(ALL, rows);
        for (Change change : changes) {
            result.set(change.ordinal(), changes.size() == 1 || rows == 0 ? rows : -1);
        }
        return result;
    }

    private void set(int index, long number) {
        rows[index] = Math.max(0, number);
        unknowns[index] = number < 0 ? 1 : 0;
    }

    RowChanges add(RowChanges other) {
        return add(other, 1);
    }

    RowChanges subtract(RowChanges other) {
        return add(other, -1);
    }

    private RowChanges add(RowChanges other, int sign) {
        for (int i = 0; i <= ALL; i++) {
            rows[i] += sign * other.rows[i];
            unknowns[i] += sign * other.unknowns[i];
        }
        return this;
    }

    boolean isNothing() {
        return rows[ALL] == 0 && unknowns[ALL] == 0;
    }

    /**
     * Returns the number of rows with this kind of change, or the total if it is null. The result is null if unknown.
     */
    @Nullable
    Long rows(@Nullable Change change) {
        int index = change == null ? ALL : change.ordinal();
        return unknowns[index] == 0 ? rows[index] : null;
    }
}
