package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RecordRow;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The one row for each record. */
final class RecordTable {

    static final List<String> COLUMNS = List.of(
            "detail_id",
            "slot",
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

    private RecordTable() {}

    /** By the database's bulk path. Those of MariaDB and MySQL are their drivers' batches. */
    static void load(Session session, List<SlottedRow> rows) {
        if (rows.size() < BULK_FROM) {
            insert(session, rows);
        } else if (session.dialect() == Dialect.SQLITE) {
            insert(session, SqliteBulkInsert.insertPlainRows(session, rows));
        } else if (session.hasDriver("org.postgresql.PGConnection")) {
            PostgresCopy.copy(session, rows);
        } else if (session.hasDriver("com.microsoft.sqlserver.jdbc.ISQLServerConnection")) {
            SqlServerBulkCopy.copy(session, rows);
        } else {
            insert(session, rows);
        }
    }

    static void insert(Session session, List<SlottedRow> rows) {
        session.batch(
                "INSERT INTO " + INTO + " VALUES (?" + ", ?".repeat(COLUMNS.size() - 1) + ")", rows, (insert, row) -> {
                    @Nullable Object[] values = values(row, session.times()::toDatabase);
                    for (int i = 0; i < values.length; i++) {
                        if (values[i] == null || values[i] instanceof String) {
                            insert.setString(i + 1, (String) values[i]);
                        } else if (values[i] instanceof Number number) {
                            insert.setLong(i + 1, number.longValue());
                        } else {
                            insert.setObject(i + 1, values[i]);
                        }
                    }
                });
    }

    /** The row's values, in the order of {@link #COLUMNS}. */
    static @Nullable Object[] values(SlottedRow slotted, LongFunction<Object> time) {
        RecordRow row = slotted.row();
        RecordRow.Rejection rejection = row.rejection();
        return new @Nullable Object[] {
            slotted.detailId(),
            slotted.slot(),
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
}
