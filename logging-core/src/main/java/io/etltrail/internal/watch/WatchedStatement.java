package io.etltrail.internal.watch;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plain, prepared or callable statement of a watched connection. */
final class WatchedStatement extends JdbcForwarder {

    private final Statement target;
    private final @Nullable PreparedStatement preparedTarget;
    private final WatchedConnection connection;
    private final @Nullable String prepared;
    private final BoundValues values;
    private List<String> batchedTexts = new ArrayList<>();

    /**
     * The update count that was read after {@code execute}. JDBC guarantees it only once, so it is kept for the job's
     * own call.
     */
    private @Nullable Integer takenCount;

    private @Nullable ReturnedRows returnedRows;

    WatchedStatement(Statement target, WatchedConnection connection, @Nullable String prepared) {
        super(target);
        this.target = target;
        preparedTarget = target instanceof PreparedStatement statement ? statement : null;
        this.connection = connection;
        this.prepared = prepared;
        values = new BoundValues(() -> {
            StepWatcher watcher = connection.watcher();
            return watcher != null && watcher.ask(SqlListener::wantsValues, false);
        });
    }

    /**
     * The calls that a batch makes for each row are passed on without reflection.
     */
    @Override
    @SuppressWarnings("ReferenceEquality") // Method names are interned, and a miss only falls back on reflection.
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] args) throws Throwable {
        if (preparedTarget != null && method.getDeclaringClass() == PreparedStatement.class) {
            String name = method.getName();
            if (args == null && name == "addBatch") {
                preparedTarget.addBatch();
                values.addSet();
                return null;
            }
            if (args != null && args.length == 2 && bindDirectly(preparedTarget, name, (Integer) args[0], args[1])) {
                return null;
            }
        }
        return super.invoke(self, method, args);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean bindDirectly(PreparedStatement statement, String setter, int index, Object value)
            throws SQLException {
        if (setter == "setString") {
            statement.setString(index, (String) value);
        } else if (setter == "setLong") {
            statement.setLong(index, (Long) value);
        } else if (setter == "setInt") {
            statement.setInt(index, (Integer) value);
        } else if (setter == "setBigDecimal") {
            statement.setBigDecimal(index, (BigDecimal) value);
        } else if (setter == "setObject") {
            statement.setObject(index, value);
        } else {
            return false;
        }
        values.set(index, value);
        return true;
    }

    @Override
    @Nullable
    Object call(Method method, Object[] args) throws Throwable {
        String name = method.getName();
        switch (name) {
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" -> {
                String sql = args.length > 0 && args[0] instanceof String text ? text : prepared;
                return execute(method, args, sql == null ? List.of() : List.of(sql), values.takeSingle());
            }
            case "executeBatch", "executeLargeBatch" -> {
                BoundValues.Sets sets = values.takeBatch();
                List<String> texts = sets.size() > 0 && prepared != null ? List.of(prepared) : batchedTexts;
                batchedTexts = new ArrayList<>();
                return execute(method, args, texts, sets);
            }

            case "getUpdateCount", "getLargeUpdateCount" -> {
                Integer taken = takenCount;
                takenCount = null;
                if (taken != null && taken >= 0 && taken < Integer.MAX_VALUE) {
                    return name.equals("getUpdateCount") ? (Object) taken : (Object) taken.longValue();
                }
            }
            case "close", "getMoreResults" -> leaveResult(args.length == 0);
            default -> {}
        }
        return returned(method, args, forward(method, args));
    }

    private @Nullable Object returned(Method method, Object[] args, @Nullable Object result) {
        switch (method.getName()) {
            case "getConnection" -> {
                return connection.proxy();
            }
            case "getResultSet" -> {
                return counting(result);
            }
            case "addBatch" -> {
                if (args.length == 0) {
                    values.addSet();
                } else {
                    batchedTexts.add(String.valueOf(args[0]));
                }
            }
            case "clearBatch" -> {
                batchedTexts.clear();
                values.takeBatch();
            }
            case "clearParameters" -> values.clear();
            default -> {
                if (args.length >= 2 && method.getDeclaringClass() == PreparedStatement.class) {
                    values.set((Integer) args[0], method.getName().equals("setNull") ? null : args[1]);
                } else if (leavesJdbc(method)) {
                    connection.unwrapped();
                }
            }
        }
        return result;
    }

    private @Nullable Object execute(Method method, Object[] args, List<String> texts, BoundValues.Sets sets)
            throws Throwable {
        leaveResult(true);
        StatementRun run = start(texts, sets, method.getName().endsWith("Batch"));
        if (run == null) {
            return forward(method, args);
        }
        Object result;
        try {
            result = forward(method, args);
        } catch (Throwable error) {
            connection.guarded(() -> run.failed(error));
            throw error;
        }
        connection.guarded(() -> {
            boolean hasRows = result instanceof ResultSet || Boolean.TRUE.equals(result);
            ObservedExecution write = run.returned(counts(result, run, args.length > 0 && !hasRows));
            returnedRows = hasRows && write != null ? new ReturnedRows(write, connection, target.getMaxRows()) : null;
        });
        return counting(result);
    }

    private @Nullable StatementRun start(List<String> texts, BoundValues.Sets sets, boolean isBatch) {
        try {
            return texts.isEmpty()
                    ? null
                    : new StatementRun(
                            connection.tracker(), connection.watcher(), texts, sets, isBatch, prepared != null);
        } catch (SQLException closed) {
            // The connection's metadata cannot be read, so the statement will either fail too or run unwatched.
            connection.unwrapped();
            return null;
        } catch (Throwable fault) {
            connection.lostTrack(fault);
            return null;
        }
    }

    private long[] counts(@Nullable Object result, StatementRun run, boolean isPlain) throws SQLException {
        if (result instanceof int[] batch) {
            long[] counts = new long[batch.length];
            for (int i = 0; i < batch.length; i++) {
                counts[i] = UpdateCounts.of(batch[i]);
            }
            return counts;
        } else if (result instanceof long[] batch) {
            return Arrays.stream(batch).map(UpdateCounts::of).toArray();
        } else if (result instanceof Number count && run.needsCount()) {
            long rows = UpdateCounts.of(count.longValue());
            return new long[] {isPlain ? connection.tracker().ownRows(rows) : rows};
        } else if (Boolean.FALSE.equals(result) && run.needsCount()) {
            int count = target.getUpdateCount();
            takenCount = count;
            return new long[] {count == Integer.MAX_VALUE ? UpdateCounts.NO_COUNT : UpdateCounts.of(count)};
        }
        return new long[] {UpdateCounts.NO_COUNT};
    }

    private @Nullable Object counting(@Nullable Object result) {
        return returnedRows != null && result instanceof ResultSet rows ? returnedRows.wrap(rows, proxy()) : result;
    }

    private void leaveResult(boolean closesIt) {
        takenCount = null;
        if (returnedRows != null && closesIt) {
            returnedRows.countTheRest();
        }
        returnedRows = null;
    }
}
