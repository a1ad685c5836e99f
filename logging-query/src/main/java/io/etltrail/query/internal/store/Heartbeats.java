package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.sql.Session;
import java.time.Duration;

/** Uses the processes' heartbeats to tell whether they have reconnected after an outage of the store. */
final class Heartbeats {

    private Heartbeats() {}

    /**
     * Whether a running job's heartbeat has expired within the given time before now. Processes that are known to be
     * dead do not count.
     */
    static boolean lapsedWithin(Session session, Duration span) {
        return session
                .list(
                        "SELECT c.alive_until, ${utcNow} AS utc_now FROM ${s}etl_cursor c ${byHeartbeat}"
                                + " WHERE c.log_name = 'store' AND c.dead_at IS NULL AND c.alive_until < ${utcNow}"
                                + " AND c.journal_id IN (SELECT journal_id FROM ${s}etl_run_log WHERE status = 'RUNNING')",
                        row -> Duration.between(row.time("alive_until"), row.time("utc_now")))
                .stream()
                .anyMatch(age -> age.compareTo(span) < 0);
    }
}
