package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What resolving needs to know of a step.
 *
 * @param name for a partition that of its worker, since a key may fall into another partition the next time
 * @param kind null unless the user has declared it
 * @param endedAt null if its end has not arrived
 */
record LoggedStep(
        int detailId,
        int masterId,
        String runId,
        String job,
        String name,
        @Nullable String kind,
        StepKinds kinds,
        Instant startedAt,
        @Nullable Instant endedAt) {

    static final String COLUMNS = "t.detail_id, t.master_id, r.run_id, r.job_name, t.step_name, t.partition_of,"
            + " t.record_kind, t.kind_declared, t.other_kinds, t.started_at, t.ended_at";

    /** Every run of one step. Its two parameters are the job and the name. */
    static final String RUNS_OF_STEP = "${s}etl_run_log r ${thenJoin} ${s}etl_step_log t ON t.master_id = r.master_id"
            + " AND r.job_name = ? AND COALESCE(t.partition_of, t.step_name) = ?";

    static final String WITH_RUN = "${s}etl_step_log t ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id";

    static LoggedStep of(ResultRow row) {
        String name = Objects.requireNonNullElse(row.optionalText("partition_of"), row.text("step_name"));
        return new LoggedStep(
                row.integer("detail_id"),
                row.integer("master_id"),
                row.text("run_id"),
                row.text("job_name"),
                name,
                Objects.equals(row.optionalNumber("kind_declared"), 1L) ? row.optionalText("record_kind") : null,
                StepKinds.of(row, name),
                row.time("started_at"),
                row.optionalTime("ended_at"));
    }

    static Optional<LoggedStep> find(Session session, int detailId) {
        return session.first(
                "SELECT " + COLUMNS + " FROM " + WITH_RUN + " WHERE t.detail_id = ?", LoggedStep::of, detailId);
    }

    static List<LoggedStep> findAll(Session session, List<Long> detailIds) {
        return session.listByIndex(
                "SELECT " + COLUMNS + " FROM " + WITH_RUN + " WHERE t.detail_id IN (" + Sql.numbers(detailIds) + ")",
                LoggedStep::of);
    }

    List<String> jobAndName() {
        return List.of(job, name);
    }

    boolean isRunOfSameStep(LoggedStep other) {
        return job.equals(other.job) && name.equals(other.name);
    }

    /** Whether it is another step, which had not ended when the failed one started. */
    boolean mayFollow(LoggedStep failed) {
        return detailId != failed.detailId && (endedAt == null || !endedAt.isBefore(failed.startedAt));
    }

    Resolution resolves(Resolution.How how, Instant at) {
        return new Resolution(how, at, runId, masterId, null, null);
    }
}
