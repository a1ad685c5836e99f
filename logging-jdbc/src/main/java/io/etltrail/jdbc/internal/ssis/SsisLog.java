package io.etltrail.jdbc.internal.ssis;

import io.etltrail.SchemaMode;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RunEntry;
import java.util.List;
import java.util.UUID;

/** Writes to sysssislog. It calls sp_ssis_addlogentry if that exists, because people customize that procedure. */
final class SsisLog extends DatabaseLog {

    private final SchemaMode mode;
    private String add = "";
    private List<String> columns = List.of();

    SsisLog(Database database, SchemaMode mode) {
        super(database, SsisLayout.TABLE);
        this.mode = mode;
    }

    @Override
    public String destination() {
        return SsisLayout.TABLE + " in " + database.destination();
    }

    @Override
    protected void prepare(Session session) {
        SsisLayout layout = new SsisLayout(session.sql());
        Schema schema = new Schema(session, database.destination());
        schema.createIf(() -> !session.exists(SsisLayout.TABLE), mode, SsisLayout.TABLE, List.of(layout.createTable()));
        schema.createIf(() -> !session.exists(SsisLayout.RUNS), mode, SsisLayout.RUNS, List.of(layout.createRuns()));
        if (layout.hasProcedures() && mode == SchemaMode.CREATE) {
            schema.createIf(
                    () -> !hasProcedure(session, layout),
                    mode,
                    SsisLayout.PROCEDURE,
                    List.of(layout.createProcedure()));
        }
        add = hasProcedure(session, layout) ? layout.call() : layout.insert();
        columns = layout.columnNames();
        SsisRows.forgetOld(session);
    }

    /** A procedure that is hidden from this user counts too: the log must not bypass what a DBA has put into it. */
    private static boolean hasProcedure(Session session, SsisLayout layout) {
        return session.number(layout.countProcedures()).orElse(0L) > 0
                || session.isHidden("EXEC ${s}" + SsisLayout.PROCEDURE);
    }

    @Override
    protected boolean takes(Entry entry) {
        return entry instanceof EventEntry || entry instanceof RunEntry;
    }

    @Override
    protected List<String> unfilledColumns(Session session) {
        return new SsisLayout(session.sql()).adopted().unfilledColumns(session);
    }

    @Override
    protected void store(Session session, UUID journal, List<Entry> entries) {
        SsisRows executions =
                new SsisRows(session, rows -> session.columns(SsisLayout.TABLE).insert(session, add, columns, rows));
        for (Entry entry : entries) {
            if (entry instanceof EventEntry event) {
                executions.add(event);
            } else if (entry instanceof RunEntry run) {
                executions.add(run);
            }
        }
        executions.flush();
    }
}
