package io.etltrail.jdbc.internal.manage;

import io.etltrail.Breach;
import io.etltrail.Counts;
import io.etltrail.internal.store.StepRows;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the step counts of the earlier runs that a restart resumes. */
final class EarlierAttempts {

    /** A step that failed on a breach has also read all its input, unless the breach was that the input is not new. */
    private static final String STEPS = "SELECT t.*, CASE WHEN t.status IN ('SUCCEEDED', 'COMPLETED_WITH_ERRORS')"
            + " OR EXISTS (SELECT 1 FROM ${s}etl_breach_log b WHERE b.run_id = ? AND b.scope_id = t.step_id"
            + " AND b.expectation <> '" + Breach.NEW_INPUT + "') THEN 1 ELSE 0 END AS reached_end"
            + " FROM ${s}etl_step_log t WHERE t.master_id = ? ORDER BY t.detail_id";

    private record Run(int masterId, @Nullable String restartOf) {}

    private record Step(
            String id,
            @Nullable String parentId,
            String name,
            @Nullable String partitionOf,
            Counts counts,
            boolean reachedItsEnd) {}

    private EarlierAttempts() {}

    /**
     * Returns the steps of the run and of the runs that it resumes, oldest first. Empty if the store lacks one of those
     * runs.
     */
    static Optional<List<StepRows>> stepsOf(Session session, UUID newestRun) {
        List<StepRows> steps = new ArrayList<>();
        for (String id = newestRun.toString(); id != null; ) {
            Run run = session.first(
                            "SELECT master_id, restart_of FROM ${s}etl_run_log WHERE run_id = ?",
                            row -> new Run(row.integer("master_id"), row.optionalText("restart_of")),
                            id)
                    .orElse(null);
            if (run == null) {
                return Optional.empty();
            }
            steps.addAll(0, stepsOf(session, id, run.masterId()));
            id = run.restartOf();
        }
        return Optional.of(steps);
    }

    private static List<StepRows> stepsOf(Session session, String runId, int masterId) {
        List<Step> steps = session.list(
                STEPS,
                row -> new Step(
                        row.text("step_id"),
                        row.optionalText("parent_step_id"),
                        row.text("step_name"),
                        row.optionalText("partition_of"),
                        row.counts(true),
                        row.flag("reached_end")),
                runId,
                masterId);
        Map<String, Step> byId = new HashMap<>();
        steps.forEach(step -> byId.put(step.id(), step));
        return steps.stream()
                .map(step -> new StepRows(
                        step.name(), step.partitionOf(), around(step, byId), step.counts(), step.reachedItsEnd()))
                .toList();
    }

    private static Set<String> around(Step inner, Map<String, Step> byId) {
        Set<String> names = new HashSet<>();
        for (Step step = inner; step != null; step = byId.get(step.parentId())) {
            names.add(step.name());
            if (step.partitionOf() != null) {
                names.add(step.partitionOf());
            }
        }
        return names;
    }
}
