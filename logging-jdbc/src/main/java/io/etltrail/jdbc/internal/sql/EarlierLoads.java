package io.etltrail.jdbc.internal.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the earlier run that loaded a file. The run must have succeeded, either itself or in a restart. Its step must
 * also have read rows, because two empty files are equal without being the same delivery.
 */
public final class EarlierLoads {

    private static final int PAGE = 20;

    private static final String CANDIDATES = "SELECT x.detail_id, r.run_id, r.status"
            + " FROM ${s}etl_source_log x ${byChecksum}"
            + " ${thenJoin} ${s}etl_step_log t ON t.detail_id = x.detail_id"
            + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id"
            + " WHERE x.sha256 = ${asVarchar:?} AND x.detail_id < ? AND r.job_name = ? AND r.master_id < ? AND x.size_bytes > 0"
            + " AND (x.rows_read > 0 OR (t.status = 'SUCCEEDED' AND COALESCE(t.rows_read, 1) > 0))"
            + " AND (r.status = 'SUCCEEDED' OR (SELECT COUNT(*) FROM ${s}etl_run_log n WHERE n.restart_of = r.run_id) > 0)"
            + " ORDER BY x.detail_id DESC ${first:" + PAGE + "}";

    private final Session session;

    private record Candidate(int detailId, String runId, boolean hasSucceeded) {}

    public EarlierLoads(Session session) {
        this.session = session;
    }

    /** The id of the latest such run of the job. */
    public Optional<String> of(String job, String checksum) {
        return before(job, checksum, Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    /** Like {@link #of}, but considers only the loads before the given run and step. */
    public Optional<String> before(String job, String checksum, int masterId, int detailId) {
        for (int below = detailId; ; ) {
            List<Candidate> page = session.listByIndex(
                    CANDIDATES,
                    row -> new Candidate(
                            row.integer("detail_id"),
                            row.text("run_id"),
                            row.text("status").equals("SUCCEEDED")),
                    checksum,
                    below,
                    job,
                    masterId);
            for (Candidate load : page) {
                if (load.hasSucceeded() || hasSucceededInARestart(load.runId(), masterId)) {
                    return Optional.of(load.runId());
                }
                below = load.detailId();
            }
            if (page.size() < PAGE) {
                return Optional.empty();
            }
        }
    }

    private boolean hasSucceededInARestart(String runId, int beforeMasterId) {
        List<Map.Entry<String, String>> restarts = session.list(
                "SELECT run_id, status FROM ${s}etl_run_log WHERE restart_of = ? AND master_id < ?",
                row -> Map.entry(row.text("run_id"), row.text("status")),
                runId,
                beforeMasterId);
        return restarts.stream()
                .anyMatch(restart -> restart.getValue().equals("SUCCEEDED")
                        || hasSucceededInARestart(restart.getKey(), beforeMasterId));
    }
}
