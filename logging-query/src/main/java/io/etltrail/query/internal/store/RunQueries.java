package io.etltrail.query.internal.store;

import io.etltrail.Status;
import io.etltrail.internal.Names;
import io.etltrail.jdbc.internal.sql.DeclaredJob;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.store.StoreAccess.Listed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds runs. */
public final class RunQueries {
    /** The prefix of the run ids that the view derives from the master id for runs of plain SQL. */
    private static final String DERIVED_ID = "00000000-0000-8000-8000-";

    /**
     * A run that is open or abandoned, because its process has not logged a normal end.
     *
     * @param lastHeard its last heartbeat, or its start if there was none
     */
    public record Unfinished(int masterId, boolean isAlive, Instant lastHeard) {}

    private final Session session;
    private final RunPages pages;

    /** Null until the jobs have been listed. After that, queries for other jobs skip the search of ProcessLogMaster. */
    private @Nullable Set<String> jobsOfPlainSql;

    private @Nullable Map<String, DeclaredJob> declared;

    RunQueries(Session session, Instant now, OwnMasterIds own) {
        this.session = session;
        pages = new RunPages(session, now, own);
    }

    /** Whether a procedure or an older system wrote it. Such a run has no heartbeat. */
    public static boolean isOfPlainSql(RunInfo run) {
        return run.runId().startsWith(DERIVED_ID);
    }

    /** Lists runs, newest first. It throws if the filter's job is unknown. */
    public List<Listed<RunInfo>> page(RunFilter filter, @Nullable String after, int limit) {
        List<RunInfo> runs =
                pages.page(filter, after == null ? null : RunPages.Position.parse(after), limit, mayBePlainSql(filter));
        if (runs.isEmpty()) {
            requireJob(filter.job());
        }
        return runs.stream()
                .map(run -> new Listed<>(run, RunPages.Position.of(run).bookmark()))
                .toList();
    }

    public List<RunInfo> newest(RunFilter filter, int limit) {
        return pages.page(filter, null, limit, mayBePlainSql(filter));
    }

    public Optional<Instant> startOfNewest(RunFilter filter, int runs) {
        return pages.startOfNewest(filter, runs);
    }

    /** Nothing if no run of plain SQL can match. */
    Optional<Long> lowestPlainSqlId(RunFilter filter) {
        return pages.lowestPlainSqlId(filter, null);
    }

    /** Returns the last heartbeat of each unresponsive run in the list, by master id. */
    public Map<Integer, Instant> lastHeard(List<RunInfo> runs) {
        Map<Integer, String> jobs = runs.stream()
                .filter(run -> run.status() == Status.UNRESPONSIVE)
                .collect(Collectors.toMap(RunInfo::masterId, RunInfo::job, (first, again) -> first));
        return jobs.values().stream()
                .distinct()
                .flatMap(job -> unfinished(job).stream())
                .filter(run -> jobs.containsKey(run.masterId()))
                .collect(Collectors.toMap(Unfinished::masterId, Unfinished::lastHeard));
    }

    private boolean mayBePlainSql(RunFilter filter) {
        return jobsOfPlainSql == null || filter.job() == null || jobsOfPlainSql.contains(filter.job());
    }

    /** The job's successes before this run, newest first. Those of plain SQL count only for a run of plain SQL. */
    public List<RunInfo> successesBefore(RunInfo run, int limit) {
        RunFilter successes = RunFilter.ofJob(run.job()).withStatus(Status.SUCCEEDED);
        return pages.page(successes, RunPages.Position.of(run), limit, isOfPlainSql(run));
    }

    /**
     * For each status, returns the master id of the job's run that ended last with it. Runs of plain SQL are left out.
     */
    public List<Integer> lastEnded(String job, List<Status> statuses) {
        String one =
                "SELECT master_id FROM (SELECT master_id FROM ${s}etl_run_log WHERE job_name = ? AND status = ${asVarchar:?}"
                        + " AND ended_at IS NOT NULL ORDER BY ended_at DESC ${first:1}) latest";
        return session.list(
                String.join(" UNION ALL ", Collections.nCopies(statuses.size(), one)),
                row -> row.integer("master_id"),
                statuses.stream().flatMap(status -> Stream.of(job, status)).toArray());
    }

    /** The job's runs that are open or abandoned, without those of plain SQL. */
    public List<Unfinished> unfinished(String job) {
        return session.list(
                "SELECT r.master_id, r.status, r.started_at, r.abandoned_at, c.heard_at, c.alive_until, ${utcNow} AS utc_now"
                        + " FROM ${s}etl_run_log r"
                        + " LEFT JOIN ${heartbeatOf:r}"
                        + " WHERE r.job_name = ? AND r.status IN ('RUNNING', 'ABANDONED')",
                RunQueries::unfinished,
                job);
    }

    private static Unfinished unfinished(ResultRow row) {
        Instant aliveUntil = row.optionalTime("alive_until");
        // Take the earliest of these times. Schema 1 has no heard_at, and a process may keep sending heartbeats after
        // an operator has abandoned one of its runs.
        Instant lastHeard = aliveUntil == null
                ? row.time("started_at")
                : Stream.of(aliveUntil, row.optionalTime("heard_at"), row.optionalTime("abandoned_at"))
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElseThrow();
        boolean isAlive =
                row.text("status").equals("RUNNING") && aliveUntil != null && !aliveUntil.isBefore(row.time("utc_now"));
        return new Unfinished(row.integer("master_id"), isAlive, lastHeard);
    }

    /** The ids of the runs that arrived last, highest first. */
    public List<Integer> masterIdsAbove(long masterId, int limit) {
        return session.list(
                "SELECT process_log_master_id FROM ${s}ProcessLogMaster WHERE process_log_master_id > ?"
                        + " ORDER BY process_log_master_id DESC ${first:" + limit + "}",
                row -> row.integer("process_log_master_id"),
                masterId);
    }

    public List<RunInfo> byMasterIds(List<Integer> masterIds) {
        return pages.byMasterIds(masterIds);
    }

    /** The jobs that have a schedule, or whose schedule was withdrawn, by name. */
    public Map<String, DeclaredJob> declared() {
        if (declared == null) {
            declared = DeclaredJob.all(session);
        }
        return declared;
    }

    /**
     * The jobs with a run of plain SQL above this master id, or with any such run if it is null. The bound matters
     * because ProcessLogMaster has no index on names.
     */
    public List<String> jobsOfPlainSqlAbove(@Nullable Long masterId) {
        Where where =
                new Where().andIfGiven("m.process_log_master_id > ?", masterId).and(pages.isOfPlainSql());
        return session.list(
                "SELECT DISTINCT ${asName:m.process_master_name} AS job_name FROM ${s}ProcessLogMaster m" + where.sql(),
                row -> row.text("job_name"),
                where.values());
    }

    /** Sets the complete list of jobs that have runs of plain SQL, so that queries for other jobs skip that search. */
    public void assumeJobsOfPlainSql(Collection<String> jobs) {
        jobsOfPlainSql = Set.copyOf(jobs);
    }

    /** The sorted names of all jobs, including those that are declared and have never run. */
    public List<String> jobs() {
        Set<String> jobs = new TreeSet<>(jobsOfPlainSqlAbove(null));
        assumeJobsOfPlainSql(jobs);
        declared().keySet().stream().filter(this::hasSchedule).forEach(jobs::add);
        // One seek for each job, however many runs it has.
        for (Optional<String> job = nextJob(">=", ""); job.isPresent(); job = nextJob(">", job.get())) {
            jobs.add(job.get());
        }
        return List.copyOf(jobs);
    }

    public boolean hasSchedule(String job) {
        DeclaredJob found = declared().get(job);
        return found != null && !found.schedule().isEmpty();
    }

    private Optional<String> nextJob(String comparison, String job) {
        return session.first(
                "SELECT job_name FROM ${s}etl_run_log WHERE job_name " + comparison + " ? ORDER BY job_name ${first:1}",
                row -> row.text("job_name"),
                job);
    }

    /** Throws if the job is unknown, so that a misspelt name does not look like a job that never failed. */
    public void requireJob(@Nullable String job) {
        if (job == null || !pages.page(RunFilter.ofJob(job), null, 1, false).isEmpty()) {
            return; // Our own runs are found by index.
        }
        if (!hasSchedule(job) && newest(RunFilter.ofJob(job), 1).isEmpty()) {
            throw new NotFoundException("The log has no job '" + job + "'. " + Names.hint(job, jobs()));
        }
    }

    /**
     * Finds a run by its id, a prefix of its id, its master id, {@code last} or a job's name.
     *
     * @param job if not null, the job that the run must belong to
     */
    public RunInfo resolve(String typed, @Nullable String job) {
        String reference = typed.strip().toLowerCase(Locale.ROOT).replaceAll("^[{#]|}$", "");
        if (reference.equals("last")) {
            return last(job);
        }
        List<RunInfo> found = List.of();
        // Until the year 2527, a run id starts with a zero and a master id does not.
        if (reference.matches("[1-9]\\d{0,9}")) {
            found = byMasterId(Long.parseLong(reference));
        } else if (reference.matches("[0-9a-f-]{1,36}")) {
            found = byIdPrefix(reference);
        }
        if (found.size() > 1) {
            throw new NotFoundException("More than one run starts with '" + typed + "'. Give more of its id.");
        }
        RunInfo run = found.stream()
                .findFirst()
                .or(() -> newest(RunFilter.ofJob(typed), 1).stream().findFirst())
                .or(() -> hasSchedule(typed) ? Optional.of(last(typed)) : Optional.empty())
                .orElseThrow(() -> new NotFoundException("There is no run '" + typed + "'. Give a run id, the start of"
                        + " one, a master id, a job or 'last'; 'etltrail runs' lists them."));
        if (job != null && !job.equals(run.job())) {
            throw new NotFoundException(
                    "The run '" + typed + "' is of the job '" + run.job() + "', not '" + job + "'.");
        }
        return run;
    }

    private RunInfo last(@Nullable String job) {
        // Only top-level runs count: a child starts after its parent, but the parent is what somebody launched.
        List<RunInfo> last = newest(job == null ? RunFilter.all().topLevel() : RunFilter.ofJob(job), 1);
        if (last.isEmpty()) {
            requireJob(job);
            throw new NotFoundException(
                    job == null
                            ? "The log has no runs yet. Run a job, or 'etltrail replay'."
                            : "The job '" + job + "' has not run yet.");
        }
        return last.get(0);
    }

    private List<RunInfo> byMasterId(long masterId) {
        return masterId > Integer.MAX_VALUE ? List.of() : byMasterIds(List.of((int) masterId));
    }

    /** Empty if the id is null or unknown, as it is after a purge. */
    public Optional<RunInfo> byId(@Nullable String runId) {
        return runId == null || !runId.matches("[0-9a-f-]{36}")
                ? Optional.empty()
                : byIdPrefix(runId).stream().findFirst();
    }

    private List<RunInfo> byIdPrefix(String prefix) {
        if (prefix.matches(DERIVED_ID + "\\d{12}")) {
            return byMasterId(Long.parseLong(prefix.substring(DERIVED_ID.length()))).stream()
                    .filter(RunQueries::isOfPlainSql)
                    .toList();
        }
        // Only the view has the derived ids of plain SQL's runs, but only the table has an index. Use the view just for
        // prefixes that can be such an id.
        String source = prefix.matches("0{1,8}(-.*)?") ? "etl_runs" : "etl_run_log";
        return viaMasterIds(
                "SELECT master_id FROM ${s}" + source
                        + " WHERE run_id >= ? AND run_id < ? AND run_id LIKE ? ORDER BY run_id ${first:2}",
                prefix,
                prefix + "z", // Without an upper bound, SQLite would scan to the end of the index.
                prefix + "%");
    }

    /** The runs that steps of this one launched. */
    public List<RunInfo> children(RunInfo run) {
        return viaMasterIds("SELECT master_id FROM ${s}etl_run_log WHERE parent_run_id = ?", run.runId());
    }

    /** The run, and after it all runs whose counts it includes. */
    public List<RunInfo> withDescendants(RunInfo run) {
        List<RunInfo> all = new ArrayList<>(List.of(run));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(children(all.get(i)));
        }
        return all;
    }

    /** The runs that resume this one. */
    public List<RunInfo> restarts(RunInfo run) {
        return viaMasterIds("SELECT master_id FROM ${s}etl_run_log WHERE restart_of = ?", run.runId());
    }

    private List<RunInfo> viaMasterIds(String query, Object... values) {
        return byMasterIds(session.list(query, row -> row.integer("master_id"), values));
    }
}
