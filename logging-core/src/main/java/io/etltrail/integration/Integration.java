package io.etltrail.integration;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.records.StepRecordTracker;
import io.etltrail.internal.watch.SqlWatch;
import java.lang.reflect.Method;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The entry point for logging the jobs of a batch framework to one trail. */
public interface Integration {

    /** Prepares a run of the job. */
    TrackedRun.Launcher job(String name);

    /** Follows the step's records, and the SQL of the calling thread, until the step ends. Call it once for a step. */
    RecordTracker track(TrackedStep step, Framework framework);

    /**
     * Adds a function that finds the calling thread's tracker, for threads that the framework starts without
     * {@link RecordTracker#bindThread}. It is called for each connection and statement of such a thread, so it must be
     * cheap. Returns the action that removes it.
     */
    Runnable findThreadsWith(Supplier<@Nullable RecordTracker> finder);

    Recovery recovery();

    /**
     * Returns this trail's single instance of the type, which is created on first use. Keep state in it, so that a
     * listener that is created twice logs nothing twice.
     */
    <T> T shared(Class<T> type, Function<Integration, T> create);

    /**
     * Checks that watermarks can be stored, so that a job can fail before any step has committed.
     *
     * @throws EtlTrailException if neither a home nor a store URL is set
     */
    void requirePlaceForWatermarks();

    /**
     * Writes a warning to application logging, for a problem outside any run. The error and its stack trace are
     * appended to the message, without secrets.
     */
    void warn(String message, Throwable error);

    /** The tracker of the step that the calling thread works for, in any trail. */
    static @Nullable RecordTracker currentTracker() {
        return StepRecordTracker.current();
    }

    /**
     * For a dependency injection container that proxies data sources before it has a trail. Call this with the
     * arguments of each call to the data source. It replaces the watched connections among them with the pool's own.
     */
    static void beforeDataSourceCall(@Nullable Object[] arguments) {
        SqlWatch.restoreConnections(arguments);
    }

    /**
     * Returns what such a proxy should return in place of the call's result. On a step's thread, a connection is
     * replaced with a watched one.
     */
    static @Nullable Object afterDataSourceCall(Method method, @Nullable Object result) {
        return SqlWatch.observeResult(method, result);
    }
}
