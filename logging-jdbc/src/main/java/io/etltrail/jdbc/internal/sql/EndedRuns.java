package io.etltrail.jdbc.internal.sql;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Queries for the ended runs that {@code etl_runs} shows, without using that view. The view scans all of
 * ProcessLogMaster, and on SQL Server it would block on the rows of a procedure's open transaction.
 */
public final class EndedRuns {

    private static final String OF_PLAIN_SQL = " FROM ${s}ProcessLogMaster m ${skipLocked} ${joinZone} WHERE NOT EXISTS"
            + " (SELECT 1 FROM ${s}etl_run_log r ${ignoreLocks} WHERE r.master_id = m.process_log_master_id)";

    /**
     * The additional condition that run r still has its master row. Users may have deleted that, and the views then
     * omit the run.
     */
    public static final String HAS_CLASSIC_ROW =
            " AND EXISTS (SELECT 1 FROM ${s}ProcessLogMaster m ${ignoreLocks} WHERE m.process_log_master_id = r.master_id)";

    /**
     * The ended runs as a derived table. It may omit a run whose row is locked. The last two columns are null for runs
     * of plain SQL.
     */
    public static final String TABLE = "(SELECT r.master_id, r.job_name, r.status, r.started_at, r.ended_at,"
            + " r.records_purge, r.rejects_purge FROM ${s}etl_run_log r ${skipLocked} WHERE r.status <> 'RUNNING'"
            + HAS_CLASSIC_ROW
            + " UNION ALL SELECT m.process_log_master_id, ${asName:m.process_master_name}, ${classicStatus:m},"
            + " ${toUtc:m.datetime_start}, ${toUtc:m.datetime_end}, NULL, NULL" + OF_PLAIN_SQL
            + " AND ${classicStatus:m} <> 'RUNNING')";

    private EndedRuns() {}

    /**
     * Returns the end of the job's last success. It waits for locked rows of our own, because skipping one could return
     * an older success.
     */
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
