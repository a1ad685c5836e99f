package io.etltrail.jdbc.internal.adf;

import io.etltrail.Outcome;
import io.etltrail.internal.Text;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.Entry;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.Source;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Inserts into ADF_LogsRecording directly, in batches. Times are UTC, as Data Factory gives them. */
final class AdfLog extends DatabaseLog {

    private static final DateTimeFormatter DURATION = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");

    /** The duration is stored in a time column, which takes less than 24 hours. */
    private static final long LONGEST_DURATION_MS = TimeUnit.DAYS.toMillis(1) - 1;

    private final LogSettings settings;
    private final AdfLayout layout;
    private final String insert;

    AdfLog(LogSettings settings, AdfLayout layout) {
        super(new Database(settings.store()), "adf");
        this.settings = settings;
        this.layout = layout;
        insert = "INSERT INTO ${s}" + AdfLayout.TABLE + " (" + layout.columnList() + ") VALUES ("
                + layout.columns().stream()
                        .map(column -> column.name().equals("ActivityDuration") ? "${asDuration}" : "?")
                        .collect(Collectors.joining(", "))
                + ")";
    }

    @Override
    public String destination() {
        return AdfLayout.TABLE + " in " + database.destination();
    }

    @Override
    protected Map<String, String> settings() {
        Map<String, String> all = new TreeMap<>(settings.values());
        all.put(LogFactory.APPLICATION, settings.application());
        return all;
    }

    @Override
    protected void prepare(Session session) {
        new Schema(session, database.destination())
                .createIf(
                        () -> !session.exists(AdfLayout.TABLE),
                        settings.store().schemaMode(),
                        AdfLayout.TABLE,
                        layout.ddl(session.sql()));
    }

    @Override
    public boolean takesCorrections() {
        return true;
    }

    @Override
    protected boolean takes(Entry entry) {
        return entry instanceof RecordsEntry;
    }

    @Override
    protected List<String> unfilledColumns(Session session) {
        return layout.adopted().unfilledColumns(session);
    }

    @Override
    protected void store(Session session, UUID journal, List<Entry> entries) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry instanceof RecordsEntry records) {
                for (RecordRow row : records.rows()) {
                    // The layout knows only success and failure, and a filtered record is neither.
                    if (row.outcome() != Outcome.FILTERED) {
                        rows.add(values(records.source(), row));
                    }
                }
            }
        }
        session.columns(AdfLayout.TABLE).insert(session, insert, layout.columnNames(), rows);
    }

    private List<@Nullable Object> values(Source step, RecordRow row) {
        RecordRow.Rejection rejection = row.rejection();
        boolean failed = row.outcome().isFailure();
        Instant ended = Instant.ofEpochMilli(row.endedAtMs());
        long durationMs = Math.min(LONGEST_DURATION_MS, row.endedAtMs() - row.startedAtMs());
        List<@Nullable Object> values = new ArrayList<>(Arrays.<@Nullable Object>asList(
                Text.fit(settings.application(), Text.NAME_LIMIT),
                step.jobName(),
                step.runId(),
                step.runStartedAt(),
                failed ? errorCode(row) : null,
                failed && rejection != null ? rejection.message() : null,
                failed ? ended : null,
                step.id(),
                step.name(),
                Instant.ofEpochMilli(row.startedAtMs()),
                ended,
                DURATION.format(LocalTime.ofNanoOfDay(TimeUnit.MILLISECONDS.toNanos(durationMs))),
                failed ? "Failed" : "Succeeded",
                row.key()));
        layout.attributeColumns().values().forEach(name -> values.add(attribute(row.attributes(), name)));
        return values;
    }

    /**
     * The table has no column for the outcome, so the outcome is used as the error code for every failure except a
     * reject.
     */
    private static String errorCode(RecordRow row) {
        RecordRow.Rejection rejection = row.rejection();
        return row.outcome() == Outcome.REJECTED && rejection != null
                ? rejection.code()
                : row.outcome().name();
    }

    private static @Nullable String attribute(Map<String, String> attributes, String name) {
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            if (attribute.getKey().equalsIgnoreCase(name)) {
                return attribute.getValue();
            }
        }
        return null;
    }
}
