package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.SqlStatement;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection that a step's thread got. It wraps the statements that it makes, and follows its transactions. */
final class WatchedConnection extends JdbcForwarder {

    /** Watching code, whose failure must not reach the job. */
    interface Bookkeeping {
        void run() throws SQLException;
    }

    private final Connection target;
    private volatile StepWatcher owner;

    /** Created at the first statement or savepoint, since any earlier call would open a lazy connection. */
    private volatile @Nullable ConnectionTracker tracker;

    private final WatchedTransaction transaction = new WatchedTransaction(this::tell);
    private boolean isWatchedBelow;
    private boolean hasChangedSchema;

    WatchedConnection(Connection target, StepWatcher owner) {
        super(target);
        this.target = target;
        this.owner = owner;
    }

    /** The calling thread's watcher, or else that of the thread that got the connection. */
    @Nullable
    StepWatcher watcher() {
        StepWatcher current = SqlWatch.current();
        if (owner.step().hasEnded()) {
            owner = current == null ? owner : current;
            return current;
        }
        return current == null ? owner : current;
    }

    ConnectionTracker tracker() throws SQLException {
        ConnectionTracker known = tracker;
        if (known == null) {
            known = new ConnectionTracker(target, transaction);
            if (hasChangedSchema) {
                known.names().schemaChanged();
            }
            tracker = known;
        }
        return known;
    }

    void guarded(Bookkeeping work) {
        try {
            work.run();
        } catch (Throwable fault) {
            lostTrack(fault);
        }
    }

    void lostTrack(Throwable fault) {
        transaction.loseTrack();
        StepWatcher watcher = watcher();
        if (watcher != null) {
            watcher.step().lostTrack(fault);
        }
    }

    private void tell(Consumer<SqlListener> callback) {
        StepWatcher watcher = watcher();
        if (watcher != null) {
            watcher.tell(callback);
        }
    }

    void unwrapped() {
        StepWatcher watcher = watcher();
        if (watcher != null && !isWatchedBelow) {
            watcher.step().unwrapped();
            watcher.tell(SqlListener::unwrapped);
        }
    }

    @Override
    @Nullable
    Object call(Method method, Object[] args) throws Throwable {
        if (leavesJdbc(method)) {
            Object result = forward(method, args);
            if (result == null || JdbcForwarder.of(result) == null) {
                unwrapped();
            }
            return result;
        }
        return switch (method.getName()) {
            case "createStatement" -> statement(method, args, null);
            case "prepareStatement", "prepareCall" -> statement(method, args, (String) args[0]);
            case "getMetaData" -> metaData(forward(method, args));
            case "commit" -> commit(method, args);
            case "setAutoCommit" ->
                (Boolean) args[0] && commitsOnAutoCommit() ? commit(method, args) : forward(method, args);
            case "rollback" -> rollback(method, args);
            case "close", "abort" -> close(method, args);
            default -> {
                Object result = forward(method, args);
                guarded(() -> returned(method.getName(), args, result));
                yield result;
            }
        };
    }

    private void returned(String method, Object[] args, @Nullable Object result) throws SQLException {
        ConnectionTracker known = tracker;
        switch (method) {
            case "setSavepoint" -> {
                // If the wrapped connection is watched too, it reports the savepoint itself.
                if (!isWatched(target)) {
                    tracker();
                    transaction.savepoint(
                            result,
                            args.length == 0 ? "" : String.valueOf(args[0]).toLowerCase(Locale.ROOT));
                }
            }
            case "releaseSavepoint" -> transaction.release(args[0]);
            case "setCatalog", "setSchema" -> {
                hasChangedSchema = true;
                if (known != null) {
                    known.names().schemaChanged();
                }
            }
            case "setTransactionIsolation" -> {
                // H2 commits here.
                if (known != null) {
                    known.endIfGone(StatementFate.COMMITTED, null);
                }
            }
            default -> {}
        }
    }

    private @Nullable Object statement(Method method, Object[] args, @Nullable String sql) throws Throwable {
        Object made = forward(method, args);
        if (!(made instanceof Statement statement)) {
            return made;
        }
        // If watched data sources wrap each other, only the innermost one watches, since it sees the real transactions.
        isWatchedBelow = isWatched(statement);
        try {
            // An updatable result set writes with the driver's own statements, which cannot be watched.
            if (Arrays.asList(args).contains(ResultSet.CONCUR_UPDATABLE)) {
                unwrapped();
            }
            if (sql != null && !isWatchedBelow && isWrite(sql)) {
                tell(SqlListener::preparedWrite);
            }
            return isWatchedBelow ? made : new WatchedStatement(statement, this, sql).proxyAs(method.getReturnType());
        } catch (Throwable fault) {
            lostTrack(fault);
            return made;
        }
    }

    private boolean isWrite(String sql) throws SQLException {
        for (SqlStatement statement :
                SqlText.of(sql, tracker().rules().syntax(), true).statements()) {
            if (statement.mayWrite()) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Object metaData(@Nullable Object metaData) {
        if (metaData == null) {
            return null;
        }
        Object connection = proxy();
        return new JdbcForwarder(metaData) {
            @Override
            @Nullable
            Object call(Method method, Object[] args) throws Throwable {
                Object result = forward(method, args);
                return method.getName().equals("getConnection") ? connection : result;
            }
        }.proxyAs(DatabaseMetaData.class);
    }

    private boolean commitsOnAutoCommit() {
        ConnectionTracker known = tracker;
        return known == null || !known.isDriverInAutoCommit();
    }

    private @Nullable Object commit(Method method, Object[] args) throws Throwable {
        ConnectionTracker known = tracker;
        if (known == null) {
            return forward(method, args);
        }
        guarded(known::beforeCommit);
        try {
            forward(method, args);
        } catch (Throwable error) {
            guarded(() -> known.commitFailed(error));
            throw error;
        }
        guarded(known::committed);
        return null;
    }

    private @Nullable Object rollback(Method method, Object[] args) throws Throwable {
        ConnectionTracker known = tracker;
        if (known == null) {
            return forward(method, args);
        }
        guarded(known::noteAbort);
        try {
            forward(method, args);
        } catch (Throwable error) {
            guarded(() -> known.rollbackFailed(error, args.length == 0));
            throw error;
        }
        guarded(() -> known.rolledBack(args.length == 0 ? null : args[0]));
        return null;
    }

    private @Nullable Object close(Method method, Object[] args) throws Throwable {
        ConnectionTracker known = tracker;
        if (known != null) {
            guarded(() -> known.closing(watcher(), method.getName().equals("abort")));
        }
        return forward(method, args);
    }
}
