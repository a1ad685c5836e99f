package io.etltrail.internal.watch;

import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Counts the rows of a write with RETURNING or OUTPUT, for which the driver gives a result set and no update count. */
final class ReturnedRows {

    private final ObservedExecution write;
    private final WatchedConnection connection;
    private final int maxRows;
    private @Nullable ResultSet rows;
    private @Nullable ResultSet wrapper;
    private long count;
    private boolean isDone;

    /**
     * If the result reaches the statement's {@code maxRows}, it may be truncated, and the count stays unknown. A
     * {@code maxRows} of 0 means no limit.
     */
    ReturnedRows(ObservedExecution write, WatchedConnection connection, int maxRows) {
        this.maxRows = maxRows;
        this.write = write;
        this.connection = connection;
    }

    ResultSet wrap(ResultSet result, Object statement) {
        if (wrapper == null || rows != result) {
            rows = result;
            wrapper = new Counter(result, statement).proxyAs(ResultSet.class);
        }
        return wrapper;
    }

    /** Reads and counts the remaining rows before the result is closed, since the job may have read only the first. */
    void countTheRest() {
        try {
            while (!isDone && rows != null && !rows.isClosed()) {
                moved(rows.next());
            }
        } catch (SQLException | RuntimeException unreadable) {
            // The number stays unknown.
        }
        isDone = true;
    }

    private void moved(boolean isOnRow) {
        if (isOnRow) {
            count++;
            isDone |= count == maxRows;
        } else if (!isDone) {
            isDone = true;
            connection.guarded(() -> write.counted(count));
        }
    }

    private final class Counter extends JdbcForwarder {
        private final Object statement;

        Counter(ResultSet target, Object statement) {
            super(target);
            this.statement = statement;
        }

        @Override
        @Nullable
        Object call(Method method, Object[] args) throws Throwable {
            switch (method.getName()) {
                case "close" -> countTheRest();
                case "previous", "first", "last", "absolute", "relative", "beforeFirst", "afterLast", "unwrap" ->
                    isDone = true;
                default -> {}
            }
            Object result = forward(method, args);
            if (method.getName().equals("next")) {
                moved(Boolean.TRUE.equals(result));
            }
            return method.getName().equals("getStatement") ? statement : result;
        }
    }
}
