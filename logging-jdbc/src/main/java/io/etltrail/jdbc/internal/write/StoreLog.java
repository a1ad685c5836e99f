package io.etltrail.jdbc.internal.write;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.RowMarks;
import io.etltrail.internal.store.JobSchedule;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.StepEntry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** The store's write side: batches, heartbeats, and the master row of a run that calls a procedure. */
public abstract class StoreLog extends DatabaseLog {

    static final String NAME = "store";

    private final SecondConnection second;
    private boolean hasSchema2Grants;
    private @Nullable JobDeclarations declarations;

    @SuppressWarnings("this-escape") // SecondConnection only keeps the reference.
    protected StoreLog(Database database) {
        super(database, NAME);
        second = new SecondConnection(database, this::mayOpenSecondConnection);
    }

    protected abstract boolean mayOpenSecondConnection();

    @Override
    public String destination() {
        return database.destination();
    }

    @Override
    protected void prepare(Session session) {
        hasSchema2Grants = UsageTables.canReadSources(session);
        if (declarations != null) {
            declarations.store(session, timesReplaced());
        }
        database.finishUpgrade(session);
    }

    /**
     * Chooses the generation before the batch's transaction begins, so that no job waits for another job's transaction.
     */
    @Override
    public void write(Batch batch) {
        long successes = batch.entries().stream()
                .flatMap(entry -> entry instanceof RecordsEntry records ? records.rows().stream() : Stream.empty())
                .filter(row -> !row.outcome().isFailure() && !RowMarks.isOnlyCounted(row))
                .count();
        boolean grows =
                successes > 0 && connected(session -> hasSchema2Grants && new Generations(session).makeRoom(successes));
        super.write(batch);
        if (grows) {
            connected(session -> {
                session.execute("${analyzeRecords}");
                return true;
            });
        }
    }

    @Override
    protected void store(Session session, UUID journal, List<Entry> entries) {
        new BatchWriter(session, journal, hasSchema2Grants).write(entries, second);
        if (declarations != null) {
            declarations.withdrawAfter(session, entries);
        }
    }

    @Override
    protected void storeCarefully(Session session, UUID journal, List<Entry> entries) {
        new BatchWriter(session, journal, hasSchema2Grants).write(entries, null);
    }

    @Override
    protected void storeAgain(Session session, UUID journal, List<Entry> entries) {
        storeCarefully(session, journal, entries);
        for (Entry entry : entries) {
            if (entry instanceof RunEntry run) {
                new RunTable(session).restoreName(run.source());
            } else if (entry instanceof StepEntry step) {
                new StepTable(session, journal).restoreName(step.source());
            }
        }
    }

    public void declare(String application, Map<String, JobSchedule> schedules, Instant at) {
        declarations = new JobDeclarations(application, schedules, at);
    }

    public void heartbeat(UUID journal, Duration validFor) {
        connected(session -> {
            cursor(session, journal);
            return session.update(
                    "UPDATE ${s}etl_cursor SET heard_at = ${utcNow}, alive_until = ${utcNowPlusMs}"
                            + " WHERE journal_id = ? AND log_name = 'store'",
                    validFor.toMillis(),
                    journal);
        });
    }

    public void noteDeath(UUID journal) {
        connected(session -> session.update(
                "UPDATE ${s}etl_cursor SET dead_at = ${utcNow} WHERE journal_id = ? AND log_name = 'store'", journal));
    }

    public int masterId(UUID journal, RunEntry run, Connection procedureConnection) {
        Function<Session, Integer> find = session -> {
            if (!SameDatabase.isSame(session, procedureConnection)) {
                throw new EtlTrailException(
                        "The log is in " + destination() + ", which is not the procedure's"
                                + " database, so its master id would mean another run there. Set etltrail.jdbc.url to that database.");
            }
            RunTable runs = new RunTable(session);
            return runs.find(run.source().runId())
                    .orElseGet(() -> session.transactionFor(() -> runs.findOrAdd(run.source())));
        };
        try {
            return call(find);
        } catch (EtlTrailException e) {
            if (!(e.getCause() instanceof DataAccessException || e.getCause() instanceof SQLException)) {
                throw e;
            }
            return call(find); // Delivery may have stored the run at the same moment.
        }
    }

    public Optional<String> failedDetail(int masterId) {
        return call(session -> new RunTotals(session).failedSqlDetail(masterId));
    }

    /** The work must be safe to repeat. */
    protected final <T> T call(Function<Session, T> work) {
        return database.callRepeatable(Database.Access.LOG, work);
    }
}
