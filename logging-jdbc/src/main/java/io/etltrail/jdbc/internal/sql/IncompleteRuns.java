package io.etltrail.jdbc.internal.sql;

import io.etltrail.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs of which the store may lack records. The doctor and the reader both name them. */
public final class IncompleteRuns {

    private static final int MOST_NAMED = 5;

    private IncompleteRuns() {}

    /** Returns their master ids, highest first. A null job stands for all jobs. */
    public static List<Integer> find(Session session, @Nullable String job) {
        // The view decides which runs are incomplete. This query only narrows the candidates, and each of its parts
        // reads one index range.
        String runs = "SELECT master_id FROM ${s}etl_run_log WHERE ";
        List<Integer> candidates = session.listByIndex(
                String.join(
                        " UNION ALL ",
                        runs + "status IN ('RUNNING', 'ABANDONED') AND ended_at IS NULL",
                        runs + "has_gap = 1",
                        runs + "has_gap = 0 AND has_refused = 1",
                        runs + "has_gap = 0 AND has_refused = 0 AND journal_id IS NULL",
                        "SELECT master_id FROM ${s}etl_step_log WHERE ended_at IS NULL"),
                row -> row.integer("master_id"));
        List<Integer> ids = new ArrayList<>();
        for (List<Integer> some : Sql.inGroups(candidates.stream().distinct().toList())) {
            session.each(
                    "SELECT master_id, job_name, log_complete FROM ${s}etl_runs WHERE master_id IN ("
                            + Sql.numbers(some) + ")",
                    row -> {
                        if (!row.flag("log_complete") && (job == null || job.equals(row.text("job_name")))) {
                            ids.add(row.integer("master_id"));
                        }
                    });
        }
        ids.sort(Comparator.reverseOrder());
        return ids;
    }

    /** The warning for an answer that is based on these runs, or nothing if there are none. */
    public static Optional<String> warning(List<Integer> ids) {
        if (ids.isEmpty()) {
            return Optional.empty();
        }
        String named = Text.firstFew(ids, MOST_NAMED, String::valueOf);
        return Optional.of("The log is incomplete for " + (ids.size() == 1 ? "run " : "runs ") + named
                + ", so records may be missing and counts too low.");
    }
}
