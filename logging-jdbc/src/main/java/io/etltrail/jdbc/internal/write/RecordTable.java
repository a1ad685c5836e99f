package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RecordRow;
import java.util.List;

/** The one row for each record. */
final class RecordTable {

    private final Session session;

    RecordTable(Session session) {
        this.session = session;
    }

    void insert(int detailId, List<RecordRow> rows) {
        session.batch(
                "INSERT INTO ${s}etl_record_log (detail_id, outcome, record_position, record_key, started_at, ended_at,"
                        + " phase, error_code, error_message, attributes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                rows,
                (insert, row) -> {
                    RecordRow.Rejection rejection = row.rejection();
                    insert.setInt(1, detailId);
                    insert.setString(2, row.outcome().name());
                    insert.setLong(3, row.position());
                    insert.setString(4, row.key());
                    insert.setObject(5, session.times().toDatabase(row.startedAtMs()));
                    insert.setObject(6, session.times().toDatabase(row.endedAtMs()));
                    insert.setString(
                            7, rejection == null ? null : rejection.phase().name());
                    insert.setString(8, rejection == null ? null : rejection.code());
                    insert.setString(9, rejection == null ? null : rejection.message());
                    insert.setString(10, Json.write(row.attributes()));
                });
    }
}
