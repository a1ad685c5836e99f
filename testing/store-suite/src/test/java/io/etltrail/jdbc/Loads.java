package io.etltrail.jdbc;

import io.etltrail.Chunk;
import io.etltrail.Counts;
import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Finding;
import io.etltrail.Outcome;
import io.etltrail.SchemaMode;
import io.etltrail.Status;
import io.etltrail.Step;
import io.etltrail.internal.setup.HomeAdmin;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.jdbc.internal.manage.StoreCheckup;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.StoreSettings;
import io.etltrail.spi.TableUse;
import io.etltrail.testing.Db;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A run of one step as the journal would hand it to a log, so that a test decides where each batch ends. */
final class Loads {

    private static final StepDetails DETAILS = new StepDetails(
            PhaseTimes.UNKNOWN,
            List.of(new TableUse("shop", "orders", null, null, null, null, true, 1, 0)),
            List.of(),
            false);

    final UUID journal = UUID.randomUUID();

    private final Instant start = Instant.now();
    private final Source run = new Source(UUID.randomUUID(), "job", start, null, "job");
    private final Source step = new Source(run.runId(), "job", start, UUID.randomUUID(), "load");
    private final Map<String, String> parameters;
    private long position;

    Loads() {
        this(Map.of());
    }

    Loads(Map<String, String> parameters) {
        this.parameters = parameters;
    }

    static StoreSettings settings(Db db, Path home) {
        return new StoreSettings(home, db.url(), db.user(), db.password(), null, SchemaMode.CREATE);
    }

    static DatabaseLog store(Db db, Path home) {
        return (DatabaseLog) LogFactory.store(settings(db, home));
    }

    static EtlTrailBuilder builder(Db db, Path home) {
        return EtlTrail.builder().home(home).jdbc(db.url(), db.user(), db.password());
    }

    /** What {@code doctor} finds wrong with the store. */
    static List<Finding> faults(Db db, Path home) {
        List<Finding> findings = new ArrayList<>();
        new StoreCheckup(new Database(settings(db, home)), findings::add).run(List.of());
        return findings.stream().filter(finding -> finding.mend() != null).toList();
    }

    /** Returns how many outcomes were erased. */
    static long erase(Db db, Path home, Erasure erasure) {
        return new HomeAdmin(settings(db, home)).erase(erasure).records();
    }

    /** With the two further logs that are in a database. */
    static EtlTrailBuilder withAllLogs(EtlTrailBuilder builder) {
        return builder.log("adf", "adf", Map.of()).log("ssis", "sysssislog", Map.of());
    }

    /** Commits one chunk of the keys from 1 up. */
    static void chunk(Step step, int records) {
        try (Chunk chunk = step.chunk()) {
            for (int key = 1; key <= records; key++) {
                chunk.record(key).written();
            }
            chunk.commit(() -> {});
        }
    }

    Batch start() {
        return batch(
                List.of(runIn(State.running(start)), new StepEntry(step, State.running(start), null, Counts.UNKNOWN)));
    }

    /** Records with the keys from 1 up, and the end of their step and their run. */
    Batch rest(int records) {
        return rest(records, key -> Outcome.WRITTEN);
    }

    Batch rest(int records, IntFunction<Outcome> outcomes) {
        long ms = start.toEpochMilli();
        return rest(IntStream.rangeClosed(1, records)
                .mapToObj(key -> new RecordRow(
                        key,
                        "" + key,
                        outcomes.apply(key),
                        null,
                        Map.of(),
                        ms,
                        ms,
                        new RecordRow.Origin("in.csv", key)))
                .toList());
    }

    Batch rest(List<RecordRow> rows) {
        State ended = new State(Status.SUCCEEDED, start, start, 0L, null);
        return batch(List.of(
                new RecordsEntry(step, rows),
                new StepEntry(step, ended, null, Counts.UNKNOWN.plus(Outcome.WRITTEN, rows.size()), DETAILS, null),
                runIn(ended)));
    }

    /** As delivery does it: asks the log where it is, and sends the batch unless it has that. */
    void deliver(DatabaseLog log, Batch batch) {
        if (log.resumeAt(journal).orElseThrow() == batch.from()) {
            log.write(batch);
        }
    }

    private RunEntry runIn(State state) {
        return new RunEntry(run, state, null, null, "host", "user", parameters, Map.of(), true);
    }

    private Batch batch(List<Entry> entries) {
        position++;
        return new Batch(journal, position - 1, position, entries);
    }

    /** Makes a table in a scratch database and writes a row to it, so that the open step lists that table. */
    static void createTable(EtlTrail trail, String name) throws SQLException {
        try (Connection target = trail.observe(new DriverManagerDataSource("jdbc:sqlite::memory:"))
                        .getConnection();
                Statement statement = target.createStatement()) {
            statement.execute("CREATE TABLE \"" + name + "\" (n int)");
            statement.executeUpdate("INSERT INTO \"" + name + "\" VALUES (1)");
        }
    }
}
