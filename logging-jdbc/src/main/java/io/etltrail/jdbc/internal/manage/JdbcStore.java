package io.etltrail.jdbc.internal.manage;

import io.etltrail.Finding;
import io.etltrail.Retention;
import io.etltrail.internal.store.CrashStore;
import io.etltrail.internal.store.ErasureStore;
import io.etltrail.internal.store.StepRows;
import io.etltrail.internal.store.Store;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.jdbc.internal.erase.JdbcErasures;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.EarlierLoads;
import io.etltrail.jdbc.internal.sql.EndedRuns;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.StoreLog;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The store. It keeps one connection open for delivery. It opens another for a caller's query, and another while it
 * purges or has a backlog.
 */
final class JdbcStore extends StoreLog implements Store {

    private volatile boolean purging;

    JdbcStore(Database database) {
        super(database);
    }

    @Override
    protected boolean mayOpenSecondConnection() {
        return !purging;
    }

    @Override
    public Optional<Instant> lastSuccess(String job) {
        return call(session -> EndedRuns.lastSuccess(session, job));
    }

    @Override
    public Map<String, UUID> loadedBefore(String job, List<String> checksums) {
        return call(session -> {
            Map<String, UUID> runs = new HashMap<>();
            for (String checksum : Set.copyOf(checksums)) {
                new EarlierLoads(session).of(job, checksum).ifPresent(run -> runs.put(checksum, UUID.fromString(run)));
            }
            return runs;
        });
    }

    @Override
    public Optional<List<StepRows>> stepsOfAttempts(UUID runId) {
        return call(session -> EarlierAttempts.stepsOf(session, runId));
    }

    @Override
    public CrashStore crashes() {
        return new JdbcCrashes(database);
    }

    @Override
    public WatermarkStore watermarks() {
        return new JdbcWatermarks(database, Database.Access.LOG);
    }

    @Override
    public ErasureStore erasures() {
        return new JdbcErasures(database);
    }

    @Override
    public Map<UUID, Long> examine(List<UUID> journals, Consumer<Finding> findings) {
        return new StoreCheckup(database, findings).run(journals);
    }

    @Override
    public void purge(Retention retention, BooleanSupplier goOn) {
        purging = true;
        try (Session session = database.open(Database.Access.LOG)) {
            new Purge(session, retention, false, total -> goOn.getAsBoolean()).run();
        } finally {
            purging = false;
        }
    }
}
