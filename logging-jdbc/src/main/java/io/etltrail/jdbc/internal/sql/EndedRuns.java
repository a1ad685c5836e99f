package io.etltrail.jdbc.internal.sql;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The runs that have ended, as {@code etl_runs} has them. That view goes through all of ProcessLogMaster, where on SQL
 * Server it waits for each row of a procedure's open transaction. These queries do not.
 */
public final class EndedRuns {

    private static final String OF_PLAIN_SQL = " FROM ${s}ProcessLogMaster m ${skipLocked} ${joinZone} WHERE NOT EXISTS"
            + " (SELECT 1 FROM ${s}etl_run_log r ${ignoreLocks} WHERE r.master_id = m.process_log_master_id)";

    /** A further condition on the run r. Users may have deleted its master, and the views then leave it out. */
    public static final String HAS_CLASSIC_ROW =
            " AND EXISTS (SELECT 1 FROM ${s}ProcessLogMaster m ${ignoreLocks} WHERE m.process_log_master_id = r.master_id)";

    /** A derived table. It may leave out a run that is being changed. The last two columns are null for plain SQL. */
    public static final String TABLE = "(SELECT r.master_id, r.job_name, r.status, r.started_at, r.ended_at,"
            + " r.records_purge, r.rejects_purge FROM ${s}etl_run_log r ${skipLocked} WHERE r.status <> 'RUNNING'"
            + HAS_CLASSIC_ROW
            + " UNION ALL SELECT m.process_log_master_id, ${asName:m.process_master_name}, ${classicStatus:m},"
            + " ${toUtc:m.datetime_start}, ${toUtc:m.datetime_end}, NULL, NULL" + OF_PLAIN_SQL
            + " AND ${classicStatus:m} <> 'RUNNING')";

    private EndedRuns() {}

    /** It waits for a locked row of our own. If it skipped one, an older success would pass for the last. */
    public static Optional<Instant> lastSuccess(Session session, String job) {
        Optional<Instant> ours = session.first(
                "SELECT r.ended_at FROM ${s}etl_run_log r WHERE r.job_name = ? AND r.status = 'SUCCEEDED'"
                        + " AND r.ended_at IS NOT NULL" + HAS_CLASSIC_ROW + " ORDER BY r.ended_at DESC ${first:1}",
                row -> row.time("ended_at"),
                job);
        Optional<Instant> ofPlainSql = session.first(
                "SELECT ${toUtc:m.datetime_end} AS ended_at" + OF_PLAIN_SQL + " AND ${asName:m.process_master_name} = ?"
                        + " AND ${classicStatus:m} = 'SUCCEEDED' AND m.datetime_end IS NOT NULL"
                        + " ORDER BY ended_at DESC ${first:1}",
                row -> row.time("ended_at"),
                job);
        return Stream.concat(ours.stream(), ofPlainSql.stream()).max(Comparator.naturalOrder());
    }
}
