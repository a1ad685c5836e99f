package io.etltrail;

import io.etltrail.integration.Integration;
import io.etltrail.internal.scope.RunLauncher;
import io.etltrail.internal.scope.TrailRuntime;
import io.etltrail.internal.setup.Doctor;
import io.etltrail.internal.setup.Eraser;
import io.etltrail.internal.setup.TrailIntegration;
import io.etltrail.internal.watch.SqlWatch;
import io.etltrail.spi.StoreSettings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * The log of an application's jobs. Open one, share it between threads, and close it at the end.
 *
 * <p>A call that logs appends to a journal on the local disk and returns. It never waits for a database and never
 * throws for a fault of the log.
 */
public final class EtlTrail implements AutoCloseable {

    private final TrailRuntime runtime;
    private final Integration integration;

    EtlTrail(TrailRuntime runtime) {
        this.runtime = runtime;
        integration = new TrailIntegration(runtime);
    }

    /** Opens the embedded store in {@code ETLTRAIL_HOME}, or in {@code .etltrail} in the working folder. */
    public static EtlTrail open() {
        return builder().open();
    }

    public static EtlTrailBuilder builder() {
        return new EtlTrailBuilder();
    }

    /** Does the work as a run of the job, and returns how it ended. What the work throws is logged and thrown again. */
    public <E extends Exception> Status run(String job, Work<Run, E> work) throws E {
        return job(job).run(work);
    }

    /** Prepares a run that has parameters, resumes another, or is ended by the caller. */
    public Launch job(String job) {
        return new RunLauncher(runtime, job);
    }

    /**
     * Wraps a data source, so that the log learns which tables each step reads and writes, and how many rows it
     * commits. Use the result everywhere in place of the original. Outside a step it gives the original's own
     * connections.
     */
    public DataSource observe(DataSource dataSource) {
        return runtime.options().observeSql() ? SqlWatch.observe(dataSource) : dataSource;
    }

    /**
     * When the job's latest successful run ended. It waits for the store.
     *
     * @throws EtlTrailException if the store cannot be read
     */
    public Optional<Instant> lastSuccess(String job) {
        flush();
        return runtime.store().lastSuccess(job);
    }

    /** Runs the checks of {@code etltrail doctor}. Unlike {@link #health}, it waits for the store. It never throws. */
    public List<Finding> diagnose() {
        return Doctor.examine(
                runtime.options().notes().home(),
                runtime.store(),
                runtime.options().redactor());
    }

    /**
     * Removes records, with their kept inputs and the mentions of them in messages, from the store and from this home's
     * journals. It returns when both are done.
     *
     * @throws EtlTrailException if the store fails, or if records of several kinds have the key and the erasure does
     *     not choose among them
     */
    public ErasureReport erase(Erasure erasure) {
        flush();
        return Eraser.erase(runtime.options().notes().home(), runtime.store(), erasure);
    }

    /** The API for logging the jobs of a batch framework. Ordinary applications do not need it. */
    public Integration integration() {
        return integration;
    }

    /** Where the store is, with its credentials. A {@code LogReader} is opened from this. */
    public StoreSettings storeSettings() {
        return runtime.options().storeSettings();
    }

    public Health health() {
        return runtime.sink().health();
    }

    /** Waits until every log has received everything that was logged so far, or has stopped making progress. */
    public void flush() {
        runtime.flush();
    }

    /** Flushes, and closes the journal and the logs once no run is open. The same happens when the JVM exits. */
    @Override
    public void close() {
        runtime.close();
    }
}
