package io.etltrail;

import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A run or a step. It holds steps, to any depth, and may be used from several threads.
 *
 * <p>It ends once: the first of {@link #succeed}, {@link #fail}, {@link #stop} and {@link #close} decides.
 */
public interface Scope extends AutoCloseable {

    UUID id();

    String name();

    Status status();

    /** Does the work as a step, which fails if the work throws and stops if it is interrupted or cancelled. */
    <E extends Exception> void step(String name, Work<Step, E> work) throws E;

    /** Starts a step that the caller ends. Prefer {@link #step}: try-with-resources cannot see an exception. */
    Step startStep(String name);

    /**
     * Does the work as the step {@code worker:partition}. The partitions of a worker share its settings and its meters,
     * and a success in one resolves a key that failed in another.
     */
    <E extends Exception> void partition(String worker, String partition, Work<Step, E> work) throws E;

    /** Logs an OnInformation event. */
    void info(String message);

    /** Logs an OnWarning event. */
    void warning(String message);

    /** Logs an OnError event. It does not end the scope. */
    void error(Throwable error);

    /**
     * Logs an OnProgress event, with a percentage if the total is above zero. It may be called for every row: it logs
     * when the percentage changes, and else at most every ten seconds.
     */
    void progress(long done, long total);

    /** Logs an OnVariableValueChanged event. */
    void variable(String name, @Nullable Object value);

    /** Logs an event of your own. */
    void event(String name, String message);

    /** Logs an event of your own with a code and data, of which the first 64 KiB are kept. */
    void event(String name, String message, int dataCode, byte @Nullable [] data);

    /**
     * Fixes the range of a delta load: from where the last good load ended, to the newest value in the source. A
     * restart gets the window of the run that it resumes. The watermark moves to the window's end when the whole run
     * succeeds, but never past the present.
     *
     * @param newest gives the source's newest value, or null if it is empty; not called on a restart
     * @throws EtlTrailException if the store or the source cannot be read
     */
    <T extends Comparable<? super T>> Window<T> window(Watermark<T> watermark, Callable<@Nullable T> newest);

    /**
     * Makes a check of your own, such as comparing a file trailer's count with the rows read. If the values differ, the
     * breach affects the status when this run or step ends. Numbers are compared by value, whatever their types.
     *
     * @return whether they are equal
     */
    boolean expect(String check, @Nullable Object expected, @Nullable Object actual);

    /**
     * Ends it as SUCCEEDED, or as COMPLETED_WITH_ERRORS if a step in it did not succeed, records were lost or an
     * expectation was breached.
     *
     * @throws BreachException after ending it as FAILED, for a breach under {@link OnBreach#FAIL}
     */
    void succeed();

    void fail(Throwable error);

    void stop();

    /** Fails it, unless it has ended. */
    @Override
    void close();
}
