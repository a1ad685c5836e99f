package io.etltrail.jdbc.internal.manage;

import io.etltrail.Finding;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.EndedRuns;
import io.etltrail.jdbc.internal.sql.IncompleteRuns;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.SetAsideNotes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** The store's part of {@code etltrail doctor}. It changes nothing. */
public final class StoreCheckup {

    private static final int MOST_LISTED = 20;

    private final Database database;
    private final Consumer<Finding> findings;
    private final Map<UUID, Long> cursors = new HashMap<>();

    public StoreCheckup(Database database, Consumer<Finding> findings) {
        this.database = database;
        this.findings = findings;
    }

    /** Runs the checks, and returns the store's cursor in each of the journals that it knows. */
    public Map<UUID, Long> run(List<UUID> journals) {
        String topic = "connection";
        String mend = null;
        try (Session session = database.connect(Database.Access.MANAGE)) {
            findings.accept(Finding.fine(
                    topic,
                    database.destination() + " answers, as " + session.dialect().id() + "."));
            new ColumnCheck(session, findings).run();
            topic = "schema";
            mend = GrantCheck.mend(session); // The advice if the next line fails for lack of a grant.
            mend = new Schema(session, database.destination()).remedy();
            database.prepare(session, Database.Access.MANAGE);
            findings.accept(Finding.fine(topic, "Version " + Schema.VERSION + "."));
            if (new Schema(session, database.destination()).isUpgradeUnfinished()) {
                findings.accept(
                        new Finding(
                                topic,
                                "The upgrade has not yet rebuilt the index of the keys, so loads get slower as the log grows.",
                                "A job in the schema mode create does that in the background. To wait for it: etltrail schema --apply"));
            }
            topic = "grants";
            mend = GrantCheck.mend(session);
            findings.accept(new GrantCheck(session).run());
            topic = "contents";
            checkContents(session);
            for (UUID journal : journals) {
                session.number(
                                "SELECT reached FROM ${s}etl_cursor WHERE journal_id = ? AND log_name = 'store'",
                                journal)
                        .ifPresent(cursor -> cursors.put(journal, cursor));
            }
        } catch (RuntimeException e) {
            String advice = mend == null ? ConnectAdvice.on(e) : mend;
            // The message about a missing or old schema ends with the same advice.
            findings.accept(new Finding(topic, Redactor.PLAIN.rootCause(e).replace(" " + advice, ""), advice));
        }
        return cursors;
    }

    private void checkContents(Session session) {
        long runs = session.number("SELECT COUNT(*) FROM ${s}ProcessLogMaster ${ignoreLocks}")
                .orElse(0L);
        String size = session.dialect() == Dialect.SQLSERVER
                ? ""
                : " in " + Text.bytes(session.number("${storeBytes}").orElse(0L));
        findings.accept(Finding.fine("size", runs + " runs" + size + ". 'etltrail purge' deletes old ones."));
        session.each(
                "SELECT r.master_id, r.job_name FROM ${s}etl_run_log r LEFT JOIN ${heartbeatOf:r}"
                        + " WHERE r.status = 'RUNNING' AND ${liveStatus:r} = 'UNRESPONSIVE'" + EndedRuns.HAS_CLASSIC_ROW
                        + " ORDER BY r.master_id ${first:"
                        + MOST_LISTED + "}",
                row -> findings.accept(new Finding(
                        "run " + row.number("master_id"),
                        "This run of '" + row.text("job_name") + "' is UNRESPONSIVE.",
                        "Run 'etltrail replay' on its machine, or if its home is gone: etltrail abandon "
                                + row.number("master_id"))));
        // This is not reported as a fault, since nothing can fix it once the journal is gone.
        IncompleteRuns.warning(IncompleteRuns.find(session, null))
                .ifPresent(text -> findings.accept(Finding.fine("incomplete", text)));
        String entries = " FROM ${s}etl_refused WHERE error_message <> ?";
        long refused = session.number("SELECT COUNT(*)" + entries, SetAsideNotes.CONTINUED)
                .orElse(0L);
        String mend = "Mend the constraint, trigger or column that refuses them, then: etltrail replay";
        findings.accept(
                refused == 0
                        ? Finding.fine("set aside", "No rows.")
                        : new Finding("set aside", refused + " rows.", mend));
        session.each(
                "SELECT log_name, run_id, record_key, error_message" + entries + " ORDER BY refused_id ${first:"
                        + MOST_LISTED + "}",
                row -> findings.accept(new Finding(
                        "set aside",
                        "For the log '" + row.text("log_name") + "', from run " + row.optionalText("run_id")
                                + (row.optionalText("record_key") == null
                                        ? ""
                                        : ", the key '" + row.text("record_key") + "'")
                                + ": " + row.text("error_message"),
                        mend)),
                SetAsideNotes.CONTINUED);
    }
}
