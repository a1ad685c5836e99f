package io.etltrail.jdbc.internal.write;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.ColumnValues;
import io.etltrail.jdbc.internal.sql.Columns;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.State;
import org.jspecify.annotations.Nullable;

/**
 * A row of ProcessLogMaster or ProcessLogDetail. Values that are too large for its columns are stored in full in the
 * companion table, etl_run_log or etl_step_log.
 */
final class ClassicRow {

    private static final int NAME_LIMIT = 100;

    private final Session session;
    private final String table;
    private final String idColumn;
    private final String nameColumn;
    private final Columns columns;
    private final ColumnValues row = new ColumnValues();

    private ClassicRow(Session session, String table, String kind) {
        this.session = session;
        this.table = table;
        idColumn = "process_log_" + kind + "_id";
        nameColumn = "process_" + kind + "_name";
        columns = session.columns(table);
    }

    static ClassicRow master(Session session) {
        return new ClassicRow(session, "ProcessLogMaster", "master");
    }

    static ClassicRow detail(Session session) {
        return new ClassicRow(session, "ProcessLogDetail", "detail");
    }

    ClassicRow under(int masterId) {
        row.set("process_log_master_id", masterId);
        return this;
    }

    ClassicRow name(String name) {
        int width = columns.find(nameColumn).map(Columns.Column::chars).orElse(NAME_LIMIT);
        row.set(nameColumn, "${fitName:?}", FreeText.of(name, Math.min(width, NAME_LIMIT)));
        return this;
    }

    ClassicRow state(State state) {
        boolean ended = state.status().hasEnded();
        row.set("datetime_start", "${toLocal}", state.startedAt())
                .set("datetime_end", "${toLocal}", state.endedAt())
                .set("complete", ended);
        return number("elapsed_ms", state.elapsedMs())
                .outcome(ended ? state.status() == Status.SUCCEEDED : null, state.error());
    }

    ClassicRow outcome(@Nullable Boolean success, @Nullable String error) {
        row.set("success", success).set("error_description", columns.text("error_description", error));
        return this;
    }

    ClassicRow counts(Counts counts) {
        return number("rows_inserted", counts.get(Count.INSERTED))
                .number("rows_updated", counts.get(Count.UPDATED))
                .number("rows_deleted", counts.get(Count.DELETED));
    }

    /** Returns the new row's id. */
    int insert() {
        return row.insertForId(session, table, idColumn);
    }

    void update(int id) {
        row.update(session, table, idColumn, id);
    }

    private ClassicRow number(String column, @Nullable Long value) {
        row.set(column, columns.number(column, value));
        return this;
    }
}
