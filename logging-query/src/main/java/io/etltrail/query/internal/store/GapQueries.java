package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.sql.IncompleteRuns;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.Gaps;
import io.etltrail.query.RunInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the runs whose records may be missing from an answer. */
public final class GapQueries {
    /** The purge of a run's successes, like that of its failures, has three states: not begun, begun and done. */
    private static final int PURGE_STATES = 3;

    /** Steps are not indexed by record kind, so only this many of the newest are searched. */
    private static final int NEWEST_STEPS = 10_000;

    private final Session session;
    private final RunQueries runs;

    GapQueries(Session session, RunQueries runs) {
        this.session = session;
        this.runs = runs;
    }

    public Gaps ofRuns(RunInfo... chosen) {
        List<RunInfo> all = Stream.of(chosen)
                .flatMap(run -> runs.withDescendants(run).stream())
                .toList();
        Instant purgedUntil = all.stream()
                .filter(RunInfo::recordsPurged)
                .map(run -> run.progress().endedAt() != null
                        ? run.progress().endedAt()
                        : run.progress().startedAt())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        List<Integer> incomplete = all.stream()
                .filter(run -> !run.logComplete())
                .map(RunInfo::masterId)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        return new Gaps(incomplete, purgedUntil);
    }

    public Gaps ofJob(@Nullable String job) {

        return new Gaps(IncompleteRuns.find(session, job), purgedUntil(job).orElse(null));
    }

    /** The jobs with a step of one of these kinds that has counted successes, and has stored a row for none of them. */
    public List<String> jobsOnlyCounting(List<String> kinds) {
        long newest =
                session.number("SELECT MAX(detail_id) FROM ${s}etl_step_log").orElse(0L);
        String jobsOfKind = "SELECT DISTINCT r.job_name FROM ${s}etl_step_log t"
                + " ${thenJoin} ${s}etl_run_log r ON r.master_id = t.master_id WHERE t.detail_id > ?"
                + " AND t.last_slot = 0 AND (t.rows_written > 0 OR t.rows_filtered > 0) AND ${usualKind} = ?";
        return kinds.stream()
                .flatMap(kind ->
                        session.list(jobsOfKind, row -> row.text("job_name"), newest - NEWEST_STEPS, kind).stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Queries each pair of purge states separately, so that each maximum is the last entry of an index range. */
    private Optional<Instant> purgedUntil(@Nullable String job) {
        String ofJob = job == null ? "" : " AND job_name = ?";
        List<String> parts = new ArrayList<>();
        for (int pair = 1; pair < PURGE_STATES * PURGE_STATES; pair++) {
            String runs = " AS last_end FROM ${s}etl_run_log WHERE records_purge = " + pair / PURGE_STATES
                    + " AND rejects_purge = " + pair % PURGE_STATES + ofJob;
            parts.add("SELECT MAX(ended_at)" + runs);
            // COALESCE keeps the query planner from scanning the index on started_at.
            parts.add("SELECT MAX(COALESCE(ended_at, started_at))" + runs + " AND ended_at IS NULL");
        }
        return session
                .listByIndex(
                        String.join(" UNION ALL ", parts),
                        row -> Optional.ofNullable(row.optionalTime("last_end")),
                        job == null
                                ? new Object[0]
                                : Collections.nCopies(parts.size(), job).toArray())
                .stream()
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder());
    }
}
