package io.etltrail.jdbc.internal.manage;

import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.List;

/** Changes to the log that an operator makes by hand. */
public final class ManualChanges {

    private final Session session;

    public ManualChanges(Session session) {
        this.session = session;
    }

    /**
     * Marks a dead run and its open steps as abandoned. This is also the operator's confirmation that the run and all
     * its workers are dead, which permits a restart.
     *
     * <p>Their end time stays null, which tells {@code etl_runs} that their journal has not arrived. If it does arrive,
     * its ends replace these.
     */
    public void abandon(int masterId, String operator) {
        String reason = Text.fit("Closed as dead by " + operator + ".", Text.VALUE_LIMIT);
        session.transaction(() -> {
            session.update("UPDATE ${s}etl_run_log SET abandoned_at = ${utcNow} WHERE master_id = ?", masterId);
            for (String companion : List.of("etl_step_log", "etl_run_log")) {
                session.update(
                        "UPDATE ${s}" + companion + " SET status = 'ABANDONED', error_message = ?"
                                + " WHERE master_id = ? AND status = 'RUNNING'",
                        reason,
                        masterId);
            }
            for (String classic : List.of("ProcessLogDetail", "ProcessLogMaster")) {
                session.update(
                        "UPDATE ${s}" + classic + " SET complete = 1, success = 0, error_description = ?"
                                + " WHERE process_log_master_id = ? AND ${classicStatus:" + classic + "} = 'RUNNING'",
                        reason,
                        masterId);
            }
        });
    }
}
