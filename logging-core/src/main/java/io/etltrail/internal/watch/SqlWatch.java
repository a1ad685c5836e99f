package io.etltrail.internal.watch;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Wraps data sources, so that the connections that they give to a step's threads report to that step. */
public final class SqlWatch {

    /**
     * Functions that find the step of an unbound thread, since not all of a framework's threads can be bound. An
     * integration is listed only while it has open steps. The list is static because a container wraps its data sources
     * before any trail is open.
     */
    private static final List<Supplier<@Nullable StepWatcher>> FINDERS = new CopyOnWriteArrayList<>();

    private static final ThreadLocal<Boolean> IS_SUSPENDED = new ThreadLocal<>();

    /** Undoes a binding or a registration. Closing it twice, or on another thread, does no harm. */
    public interface Handle extends AutoCloseable {
        @Override
        void close();
    }

    private SqlWatch() {}

    /** Returns a watched proxy with the data source's interfaces. Outside a step it returns unwrapped connections. */
    public static DataSource observe(DataSource dataSource) {
        if (JdbcForwarder.of(dataSource) instanceof WatchedDataSource) {
            return dataSource;
        }
        return new WatchedDataSource(dataSource).proxyAs(DataSource.class);
    }

    /**
     * For code that proxies a data source itself. Returns a watched connection if the method's result is a connection,
     * and otherwise the result unchanged.
     */
    public static @Nullable Object observeResult(Method method, @Nullable Object result) {
        return method.getReturnType() == Connection.class && result instanceof Connection connection
                ? observe(connection)
                : result;
    }

    /**
     * For code that proxies a data source itself. Replaces watched connections in the arguments with the originals,
     * because a pool recognizes its connections by identity, as when it is asked to evict one.
     */
    public static void restoreConnections(@Nullable Object[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof Connection given
                    && JdbcForwarder.of(given) instanceof WatchedConnection watched) {
                arguments[i] = watched.target();
            }
        }
    }

    /** Until the handle is closed, watched data sources give this thread their original connections. */
    public static Handle suspend() {
        IS_SUSPENDED.set(true);
        return IS_SUSPENDED::remove;
    }

    public static boolean isWatched(Connection connection) {
        return JdbcForwarder.of(connection) instanceof WatchedConnection;
    }

    private static Connection observe(Connection connection) {
        StepWatcher watcher = current();
        if (watcher == null || IS_SUSPENDED.get() != null || JdbcForwarder.of(connection) != null) {
            return connection;
        }
        try {
            return new WatchedConnection(connection, watcher).proxyAs(Connection.class);
        } catch (Throwable fault) {
            watcher.step().lostTrack(fault);
            return connection;
        }
    }

    /**
     * Adds a way to find the step of a thread that is not bound. It is asked whenever such a thread gets a connection or
     * runs a statement on a watched one, so it must be cheap.
     */
    public static Handle findUnboundThreadsWith(Supplier<@Nullable StepWatcher> finder) {
        FINDERS.add(finder);
        return () -> FINDERS.remove(finder);
    }

    /** Returns the watcher of the calling thread's statements, or null if there is none. */
    static @Nullable StepWatcher current() {
        return find(watcher -> !watcher.step().hasEnded());
    }

    /** Returns the innermost watcher of the calling thread that matches the predicate, or null if there is none. */
    public static @Nullable StepWatcher current(Predicate<StepWatcher> wanted) {
        return find(watcher -> !watcher.step().hasEnded() && wanted.test(watcher));
    }

    /** The innermost open step that the calling thread works for, whether or not its SQL is watched. */
    public static @Nullable Object stepOfThread() {
        StepWatcher found = find(any -> true);
        return found == null ? null : found.step().owner();
    }

    private static @Nullable StepWatcher find(Predicate<StepWatcher> wanted) {
        StepWatcher bound = ThreadBinding.innermost(wanted);
        if (bound != null) {
            return bound;
        }
        for (Supplier<@Nullable StepWatcher> finder : FINDERS) {
            StepWatcher found = ask(finder);
            if (found != null && found.step().hasThreads() && wanted.test(found)) {
                return found;
            }
        }
        return null;
    }

    private static @Nullable StepWatcher ask(Supplier<@Nullable StepWatcher> finder) {
        try {
            return finder.get();
        } catch (Throwable fault) {
            // There is no step to report the fault to, and the application must still get its connection.
            return null;
        }
    }

    private static final class WatchedDataSource extends JdbcForwarder {
        WatchedDataSource(DataSource target) {
            super(target);
        }

        @Override
        @Nullable
        Object call(Method method, Object[] args) throws Throwable {
            restoreConnections(args);
            return observeResult(method, forward(method, args));
        }
    }
}
