package io.etltrail.jdbc.internal.manage;

import io.etltrail.EtlTrailException;
import io.etltrail.Finding;
import io.etltrail.jdbc.internal.adf.AdfLayout;
import io.etltrail.jdbc.internal.sql.AdoptedTable;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.ssis.SsisLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Finds the columns in the user's own tables that would refuse our rows or truncate our values. */
final class ColumnCheck {

    private static final String TOPIC = "columns";

    private final Session session;
    private final Consumer<Finding> findings;

    ColumnCheck(Session session, Consumer<Finding> findings) {
        this.session = session;
        this.findings = findings;
    }

    void run() {
        AdoptedTable.CLASSIC.forEach(table -> ifReadable(() -> check(table)));
        ifReadable(() -> check(AdfLayout.adoptedAsFound(session)));
        ifReadable(() -> check(new SsisLayout(session.sql()).adopted()));
    }

    private void check(AdoptedTable table) {
        if (!session.exists(table.name())) {
            return;
        }
        report(table, table.missingColumns(session), "is missing, so no row can be written.", "Add the column.");
        List<String> required = new ArrayList<>(table.unfilledColumns(session));
        required.addAll(table.columnsThatRefuseNull(session));
        report(
                table,
                required,
                "is NOT NULL, and EtlTrail does not always give it a value. The database may refuse such rows.",
                "Allow null in it. For a column that EtlTrail does not write, a default or a trigger will do too.");
        report(
                table,
                table.narrowColumns(session),
                "is narrower than EtlTrail's own. Longer text is cut there, and a larger number is left null.",
                "Widen it to the type that 'etltrail schema --dialect "
                        + session.dialect().id() + " --adf --sysssislog' shows.");
    }

    private void report(AdoptedTable table, List<String> columns, String state, String mend) {
        columns.forEach(column -> findings.accept(new Finding(TOPIC, table.name() + "." + column + " " + state, mend)));
    }

    private static void ifReadable(Runnable check) {
        try {
            check.run();
        } catch (EtlTrailException unreadable) {
            // The table may belong to another application. If it is the store's, GrantCheck reports it.
        }
    }
}
