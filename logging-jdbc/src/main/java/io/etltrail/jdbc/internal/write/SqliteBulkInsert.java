package io.etltrail.jdbc.internal.write;

import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.RecordRow;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Record rows into SQLite, many to a statement. Each parameter is a call into native code, so what neighbouring rows
 * share is bound once: the step, the outcome and both times.
 */
final class SqliteBulkInsert {

    private static final int GROUP = 25;

    /** A failure rolls back the whole batch, so OR FAIL spares SQLite a copy of each page for undoing one statement. */
    private static final String INSERT =
            "INSERT OR FAIL INTO etl_record_log (detail_id, outcome, started_at, ended_at, record_position, record_key)"
                    + " VALUES " + String.join(", ", Collections.nCopies(GROUP, "(?1, ?2, ?3, ?4, ?, ?)"));

    private SqliteBulkInsert() {}

    /** Returns the rows that had too few like neighbours, or an error or attributes. */
    static List<StepRows> insertPlainRows(Session session, List<StepRows> all) {
        return session.withConnection(connection -> {
            List<StepRows> others = new ArrayList<>();
            try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
                for (StepRows step : all) {
                    others.add(new StepRows(step.detailId(), step.stepIsCommitted(), insert(session, insert, step)));
                }
            }
            return others;
        });
    }

    private static List<RecordRow> insert(Session session, PreparedStatement insert, StepRows step)
            throws SQLException {
        List<RecordRow> others = new ArrayList<>();
        List<RecordRow> group = new ArrayList<>();
        for (RecordRow row : step.rows()) {
            if (row.rejection() != null || !row.attributes().isEmpty()) {
                others.add(row);
                continue;
            }
            if (!group.isEmpty() && !areAlike(group.get(0), row)) {
                others.addAll(group);
                group.clear();
            }
            group.add(row);
            if (group.size() == GROUP) {
                insertGroup(session, insert, step.detailId(), group);
                group.clear();
            }
        }
        others.addAll(group);
        return others;
    }

    private static boolean areAlike(RecordRow a, RecordRow b) {
        return a.outcome() == b.outcome() && a.startedAtMs() == b.startedAtMs() && a.endedAtMs() == b.endedAtMs();
    }

    private static void insertGroup(Session session, PreparedStatement insert, int detailId, List<RecordRow> group)
            throws SQLException {
        int index = 1;
        insert.setInt(index++, detailId);
        insert.setString(index++, group.get(0).outcome().name());
        insert.setObject(index++, session.times().toDatabase(group.get(0).startedAtMs()));
        insert.setObject(index++, session.times().toDatabase(group.get(0).endedAtMs()));
        for (RecordRow row : group) {
            insert.setLong(index++, row.position());
            insert.setString(index++, row.key());
        }
        // As a batch, since the driver follows an executeUpdate with a query for the generated key.
        insert.addBatch();
        insert.executeBatch();
    }
}
