package io.etltrail.internal.store;

import io.etltrail.Finding;
import io.etltrail.Retention;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RunEntry;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The log that can be queried: the database with the master and detail tables. {@link #heartbeat} is called by the
 * delivery thread. The other methods here are called by any thread, wait for the database, and throw if it fails.
 */
public interface Store extends LogProvider {

    @Override
    default boolean takesLateDetails() {
        return true;
    }

    /**
     * Validates the schedules now, and has them stored as soon as delivery reaches the database.
     *
     * @throws io.etltrail.EtlTrailException for a wrong cron expression
     */
    void declare(String application, Map<String, JobSchedule> schedules, Instant at);

    /** Notes, on the database's clock, that the journal's process counts as alive for that much longer. */
    void heartbeat(UUID journal, Duration validFor) throws Exception;

    /**
     * Returns the run's master id, and stores the run first if delivery has not yet. Throws if the connection is not to
     * the store's database.
     */
    int masterId(UUID journal, RunEntry run, Connection procedureConnection);

    /** The error of a failed detail row that plain SQL has written under the master id, if there is one. */
    Optional<String> failedDetail(int masterId);

    /** When the job's latest successful run ended. */
    Optional<Instant> lastSuccess(String job);

    /** For each of the checksums that a successful run of the job has loaded, the id of the latest such run. */
    Map<String, UUID> loadedBefore(String job, List<String> checksums);

    /** The steps of a run and of all that it resumes, the oldest first. Empty if the store lacks one of those runs. */
    Optional<List<StepRows>> stepsOfAttempts(UUID runId);

    WatermarkStore watermarks();

    /**
     * Records that the journal's process is dead, as its free lock proves, and that the store has the whole journal.
     * The delivery thread calls it.
     */
    void noteDeath(UUID journal) throws Exception;

    CrashStore crashes();

    ErasureStore erasures();

    /**
     * Checks the connection, the schema, the grants and the contents, and never throws. Returns the journals' cursors.
     */
    Map<UUID, Long> examine(List<UUID> journals, Consumer<Finding> findings);

    /** Deletes what is too old, in small transactions, for as long as {@code goOn} says so. */
    void purge(Retention retention, BooleanSupplier goOn);
}
