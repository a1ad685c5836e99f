package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RecordRow;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The one row for each record, by each database's bulk path. Those of MariaDB and MySQL are their drivers' batches. */
final class RecordTable {

    static final List<String> COLUMNS = List.of(
            "detail_id",
            "outcome",
            "record_position",
            "record_key",
            "started_at",
            "ended_at",
            "phase",
            "error_code",
            "error_message",
            "attributes");

    static final String INTO = "${s}etl_record_log (" + String.join(", ", COLUMNS) + ")";

    /** Below this, a bulk path's extra round trips cost more than it saves. */
    private static final int BULK_FROM = 200;

    private final Session session;

    RecordTable(Session session) {
        this.session = session;
    }

    /** Without a second lane it takes the careful way, on which a row that is there already is no error on PostgreSQL. */
    void insert(List<StepRows> all, @Nullable SecondLane lane) {
        if (lane == null || StepRows.count(all) < BULK_FROM) {
            batch(all);
        } else if (session.dialect() == Dialect.SQLITE) {
            batch(SqliteBulkInsert.insertPlainRows(session, all));
        } else if (session.hasDriver("org.postgresql.PGConnection")) {
            lane.copy(session, all);
        } else if (session.hasDriver("com.microsoft.sqlserver.jdbc.ISQLServerConnection")) {
            SqlServerBulkCopy.copy(session, all);
        } else {
            batch(all);
        }
    }

    /** The row's values, in the order of {@link #COLUMNS}. */
    static @Nullable Object[] values(int detailId, RecordRow row, LongFunction<Object> time) {
        RecordRow.Rejection rejection = row.rejection();
        return new @Nullable Object[] {
            detailId,
            row.outcome().name(),
            row.position(),
            row.key(),
            time.apply(row.startedAtMs()),
            time.apply(row.endedAtMs()),
            rejection == null ? null : rejection.phase().name(),
            rejection == null ? null : rejection.code(),
            rejection == null ? null : rejection.message(),
            Json.write(row.attributes())
        };
    }

    private void batch(List<StepRows> all) {
        session.batch(
                "INSERT INTO " + INTO + " VALUES (?" + ", ?".repeat(COLUMNS.size() - 1) + ")"
                        + (session.dialect() == Dialect.POSTGRESQL ? " ON CONFLICT DO NOTHING" : ""),
                all.stream()
                        .flatMap(step -> step.rows().stream().map(row -> Map.entry(step.detailId(), row)))
                        .toList(),
                (insert, row) -> {
                    @Nullable Object[] values = values(row.getKey(), row.getValue(), session.times()::toDatabase);
                    for (int i = 0; i < values.length; i++) {
                        if (values[i] == null || values[i] instanceof String) {
                            insert.setString(i + 1, (String) values[i]);
                        } else {
                            insert.setObject(i + 1, values[i]);
                        }
                    }
                });
    }
}
