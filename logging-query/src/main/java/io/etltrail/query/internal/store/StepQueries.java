package io.etltrail.query.internal.store;

import io.etltrail.internal.Names;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.RunInfo;
import io.etltrail.query.SourceInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.spi.TableUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds steps, and the tables and sources that they have used. */
public final class StepQueries {
    private static final String HAS_FAILURES = "${hasFailures}";

    /**
     * What the queries on records need to know of a step.
     *
     * @param name for a partition that of its worker, since a key may fall into another partition the next time
     */
    public record StepRef(int detailId, String job, String name) {}

    private final Session session;
    private final Instant now;

    StepQueries(Session session, Instant now) {
        this.session = session;
        this.now = now;
    }

    /** Lists a run's steps in tree order. */
    public List<StepInfo> of(RunInfo run) {
        return of(run.masterId());
    }

    public List<StepInfo> of(int masterId) {
        return StepTree.inOrder(session.list(
                "SELECT * FROM ${s}etl_steps WHERE master_id = ?", row -> ViewRows.step(row, now), masterId));
    }

    /** Returns the master ids of the runs in which one of these steps is nested in another step. */
    public List<Integer> runsWithInnerStepsAmong(List<Integer> detailIds) {
        return Sql.inGroups(detailIds).stream()
                .flatMap(some -> session
                        .list(
                                "SELECT master_id FROM ${s}etl_step_log WHERE detail_id IN (" + Sql.numbers(some)
                                        + ") AND parent_step_id IS NOT NULL",
                                row -> row.integer("master_id"))
                        .stream())
                .distinct()
                .toList();
    }

    /** The steps of one run that have counted failures, in the order of their arrival. */
    public List<StepRef> withFailures(RunInfo run) {
        return refs(new Where().and("r.master_id = ?", run.masterId()).and(HAS_FAILURES), "t.detail_id");
    }

    /** The steps of a job, or of every job, that have counted failures. Those of the newest run come first. */
    public List<StepRef> withFailures(@Nullable String job) {
        return refs(
                new Where().andIfGiven("r.job_name = ?", job).and(HAS_FAILURES),
                "r.started_at DESC, r.master_id DESC, t.detail_id");
    }

    /** Throws if the step is unknown, so that a misspelt name does not look like a step that never failed. */
    public void requireStep(String name, @Nullable String job) {
        Where where = new Where().andIfGiven("r.job_name = ?", job);
        List<String> names = session.list(
                "SELECT DISTINCT COALESCE(t.partition_of, t.step_name) AS worker FROM ${s}etl_run_log r"
                        + " ${thenJoin} ${s}etl_step_log t ON t.master_id = r.master_id" + where.sql(),
                row -> row.text("worker"),
                where.values());
        if (!names.contains(name)) {
            throw new NotFoundException((job == null ? "The log" : "The job '" + job + "'") + " has no step '" + name
                    + "'. " + Names.hint(name, names));
        }
    }

    /** Empty until the step has reached the store. */
    public Optional<Integer> detailId(UUID stepId) {
        return session.first(
                "SELECT detail_id FROM ${s}etl_step_log WHERE step_id = ?", row -> row.integer("detail_id"), stepId);
    }

    private List<StepRef> refs(Where where, String order) {
        return session.list(
                "SELECT t.detail_id, r.job_name, t.step_name, t.partition_of"
                        + " FROM ${s}etl_run_log r ${thenJoin} ${s}etl_step_log t ON t.master_id = r.master_id"
                        + where.sql()
                        + " ORDER BY " + order,
                row -> new StepRef(
                        row.integer("detail_id"),
                        row.text("job_name"),
                        Objects.requireNonNullElse(row.optionalText("partition_of"), row.text("step_name"))),
                where.values());
    }

    /** The tables of a run's steps, by their detail ids, each in the order of their names. */
    public Map<Integer, List<TableUse>> tables(RunInfo run) {
        return tablesWhere("master_id", List.of(run.masterId()));
    }

    public Map<Integer, List<TableUse>> tablesOf(List<Integer> detailIds) {
        return tablesWhere("detail_id", detailIds);
    }

    private Map<Integer, List<TableUse>> tablesWhere(String column, List<Integer> ids) {
        Map<Integer, List<TableUse>> tables = new HashMap<>();
        for (List<Integer> some : Sql.inGroups(ids)) {
            session.each(
                    "SELECT x.* FROM ${s}etl_step_log t ${thenJoin} ${s}etl_table_log x ON x.detail_id = t.detail_id"
                            + " WHERE t." + column + " IN (" + Sql.numbers(some)
                            + ") ORDER BY x.database_name, x.table_name",
                    row -> tables.computeIfAbsent(row.integer("detail_id"), step -> new ArrayList<>())
                            .add(ViewRows.table(row)));
        }
        return tables;
    }

    public List<SourceInfo> sources(RunInfo run, int limit) {
        return session.list(
                "SELECT * FROM ${s}etl_sources WHERE master_id = ? ORDER BY detail_id, source ${first:" + limit + "}",
                ViewRows::source,
                run.masterId());
    }
}
