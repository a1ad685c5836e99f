package io.etltrail.query;

import io.etltrail.Breach;
import io.etltrail.EtlTrail;
import io.etltrail.SchemaMode;
import io.etltrail.jdbc.internal.resolve.FailureJudge;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.query.internal.analysis.FailureCauses;
import io.etltrail.query.internal.analysis.HealthCheck;
import io.etltrail.query.internal.analysis.RunAnalysis;
import io.etltrail.query.internal.analysis.RunComparison;
import io.etltrail.query.internal.analysis.RunEstimate;
import io.etltrail.query.internal.analysis.RunMeasures;
import io.etltrail.query.internal.analysis.StepPaths;
import io.etltrail.query.internal.analysis.StepTableNames;
import io.etltrail.query.internal.rejects.RejectSelection;
import io.etltrail.query.internal.store.StoreAccess;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.StoreSettings;
import io.etltrail.spi.TableUse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about jobs from their log. Open one, share it between threads, and close it at the end. It never
 * changes the store, and does not connect until the first query.
 *
 * <p>Each query blocks until the store answers. It throws {@link StoreUnavailableException} if the store cannot be
 * read, and {@link NotFoundException} for a job, run or watermark that the store does not have.
 */
public final class LogReader implements AutoCloseable {
    private final StoreAccess store;
    private final FailureCauses causes;

    private LogReader(StoreAccess store) {
        this.store = store;
        causes = new FailureCauses(store);
    }

    /**
     * Opens a reader on the trail's store. Each query first calls {@link EtlTrail#flush}, so that it sees what has been
     * logged so far.
     */
    public static LogReader open(EtlTrail trail) {
        return builder().trail(trail).open();
    }

    /** Opens a reader on a JDBC URL that needs no separate user name or password. */
    public static LogReader open(String url) {
        return builder().jdbc(url, null, null).open();
    }

    public static LogReader open(DataSource dataSource) {
        return builder().dataSource(dataSource).open();
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Returns a view of this reader for web pages and health probes, which must not hang. It does not wait for a flush,
     * and gives up within 10 s on a store that has stopped answering.
     *
     * <p>After an outage of the store, it throws until running jobs have had time to send a heartbeat, so that they are
     * not reported as dead. Its queries run on its own threads. Closing either reader closes both.
     */
    public LogReader failFast() {
        return new LogReader(store.guarded());
    }

    /** The store's address, without credentials. */
    public String store() {
        return store.destination();
    }

    /** The clock that is used to work out the ages of runs. */
    public Clock clock() {
        return store.clock();
    }

    /** Checks that the store can be read, and throws {@link StoreUnavailableException} if not. */
    public void requireStore() {
        store.ask(queries -> true);
    }

    // Jobs

    /** The names of all jobs, sorted. */
    public List<String> jobs() {
        return store.ask(queries -> queries.runs().jobs());
    }

    public JobHealth health(String job) {
        return health(job, null);
    }

    /**
     * Judges the health of a job.
     *
     * @param maxAge how old its last success may be. If not null, it overrides the job's expected interval and
     *     deadlines.
     */
    public JobHealth health(String job, @Nullable Duration maxAge) {
        return store.ask(queries -> new HealthCheck(queries, maxAge).of(job));
    }

    /** Judges every job as {@link #health(String, Duration)} does. The jobs that need attention come first. */
    public List<JobHealth> healthOfAll(@Nullable Duration maxAge) {
        return store.ask(queries -> new HealthCheck(queries, maxAge).ofAll());
    }

    // Runs

    /** Lists the runs that match the filter, newest first. */
    public Results<RunInfo> runs(RunFilter filter) {
        return store.results((queries, after, limit) -> queries.runs().page(filter, after, limit));
    }

    /**
     * Takes the given number of newest runs that match the filter's job and times, and returns when the oldest of them
     * started. The result is empty if there are fewer runs. Runs that plain SQL logged are not counted.
     *
     * <p>Use it to limit a search that no index supports, such as a search by parameter.
     */
    public Optional<Instant> startOfNewest(RunFilter filter, int runs) {
        return store.ask(queries -> queries.runs().startOfNewest(filter, runs));
    }

    /**
     * Groups a job's runs by their start time, and returns one summary for each interval between two consecutive times.
     *
     * @param times 2 to 1,000 times in ascending order
     */
    public List<RunSummary> summarize(String job, List<Instant> times) {
        if (times.size() < 2 || times.size() > Sql.MOST_A_QUERY || !times.equals(List.copyOf(new TreeSet<>(times)))) {
            throw new IllegalArgumentException("Give 2 to 1,000 times, each later than the one before.");
        }
        return store.ask(queries -> queries.summaries().ofRuns(job, times));
    }

    /**
     * Returns the time of the last heartbeat of each unresponsive run in the list, by master id. For a run that never
     * sent one, it is the run's start.
     */
    public Map<Integer, Instant> lastHeartbeats(List<RunInfo> runs) {
        return store.ask(queries -> queries.runs().lastHeard(runs));
    }

    /**
     * Finds a run by its id, a prefix of its id, its master id or the word {@code last}. A job's name stands for that
     * job's last run.
     */
    public RunInfo run(String reference) {
        return run(reference, null);
    }

    /** Like {@link #run(String)}, but the run must belong to this job, and {@code last} means this job's last run. */
    public RunInfo run(String reference, @Nullable String job) {
        return store.ask(queries -> queries.runs().resolve(reference, job));
    }

    /** The job's run that started last. */
    public RunInfo lastRun(String job) {
        return run("last", job);
    }

    /** Finds a run by its full id. The result is empty if the id is null or unknown, as it is after a purge. */
    public Optional<RunInfo> findRun(@Nullable String runId) {
        return store.ask(queries -> queries.runs().byId(runId));
    }

    /**
     * Returns the highest master ids above the given one, highest first. Ids are assigned as runs reach the store, so
     * this can be used to poll for new runs.
     */
    public List<Integer> masterIdsAbove(int masterId, int limit) {
        return store.ask(queries -> queries.runs().masterIdsAbove(masterId, limit));
    }

    /** Returns the runs with these master ids, in the order of the ids. Unknown ids are left out. */
    public List<RunInfo> runsByMasterId(List<Integer> masterIds) {
        return store.ask(queries -> queries.runs().byMasterIds(masterIds));
    }

    /** The runs that steps of this one launched. */
    public List<RunInfo> children(RunInfo run) {
        return store.ask(queries -> queries.runs().children(run));
    }

    /**
     * Returns the run, followed by its children and their descendants. These are all the runs that its counts include.
     */
    public List<RunInfo> withDescendants(RunInfo run) {
        return store.ask(queries -> queries.runs().withDescendants(run));
    }

    /** The runs that resume this one. */
    public List<RunInfo> restarts(RunInfo run) {
        return store.ask(queries -> queries.runs().restarts(run));
    }

    /** The repair runs that have claimed failed records of this run. */
    public List<RunInfo> repairsOf(RunInfo run) {
        return store.ask(queries -> queries.resolutions().repairsOf(run));
    }

    /** The runs whose failed records this repair run has claimed. */
    public List<RunInfo> runsRepairedBy(RunInfo run) {
        return store.ask(queries -> queries.resolutions().repairedBy(run));
    }

    /**
     * Returns the run of median duration among the job's previous successes, or nothing if it had none before this run.
     */
    public Optional<UsualRun> usualRun(RunInfo run) {
        return store.ask(queries -> RunMeasures.usualRun(queries.runs(), run));
    }

    /**
     * Estimates how long a run will still take. The result is empty if the run is not running, is a restart, or has no
     * {@link #usualRun}.
     */
    public Optional<Estimate> estimate(RunInfo run) {
        return store.ask(queries -> RunEstimate.of(queries, run));
    }

    public MeasuredRun measure(RunInfo run) {
        return measure(List.of(run)).get(0);
    }

    /**
     * Compares each run with the successes before it. The runs must be consecutive runs of one job, newest first, as on
     * a page of {@link #runs}.
     */
    public List<MeasuredRun> measure(List<RunInfo> newestFirst) {
        return store.ask(queries -> RunMeasures.of(queries.runs(), newestFirst));
    }

    public Comparison compare(RunInfo first, RunInfo second) {
        return store.ask(queries -> RunComparison.of(queries.steps(), first, second));
    }

    /** Compares a run with its {@link #usualRun}, which is the first run of the comparison. */
    public Comparison compareWithUsual(RunInfo run) {
        UsualRun usual = usualRun(run)
                .orElseThrow(() -> new NotFoundException("The job '" + run.job() + "' had no success before run "
                        + run.masterId() + ", so it has no usual run. Name the run to compare it with."));
        return compare(usual.run(), run);
    }

    // Steps and events

    /** Lists a run's steps in tree order: each after its parent, and siblings in the order in which they started. */
    public List<StepInfo> steps(RunInfo run) {
        return store.ask(queries -> queries.steps().of(run));
    }

    /** The steps of these runs, summed up by run and name. Those of one run come in the order in which they started. */
    public List<StepSummary> summarizeSteps(List<RunInfo> runs) {
        return store.ask(queries -> queries.summaries().ofSteps(runs));
    }

    /** Returns a run's steps with their tables, the step that failed, and the step that took longest. */
    public RunDetails details(RunInfo run) {
        return store.ask(queries -> RunAnalysis.of(queries, run));
    }

    /** The files and addresses that the run's steps have read, by step and then by name. */
    public List<SourceInfo> sources(RunInfo run, int limit) {
        return store.ask(queries -> queries.steps().sources(run, limit));
    }

    /**
     * Lists the run's input files that an earlier run of its job had already loaded, whether or not the job expects new
     * input.
     */
    public List<EarlierLoad> earlierLoads(RunInfo run, int limit) {
        return store.ask(queries -> queries.checks().earlierLoads(run, limit));
    }

    /** The expectations that the run and its steps have not met, in the order of the steps. */
    public List<Breach> breaches(RunInfo run) {
        return store.ask(queries -> queries.checks().breaches(run));
    }

    /** The control totals of the run's steps, by step, name and outcome. */
    public List<TotalInfo> totals(RunInfo run) {
        return store.ask(queries -> queries.checks().totals(run));
    }

    /** Lists all of a run's events, oldest first. */
    public Results<EventInfo> events(RunInfo run) {
        return events(EventFilter.of(run));
    }

    public Results<EventInfo> events(EventFilter filter) {
        return store.results((queries, after, limit) -> queries.events().page(filter, after, limit));
    }

    /** Counts the matching events by {@link EventInfo#kind}. The map is sorted by kind. */
    public Map<String, Long> countEvents(EventFilter filter) {
        return store.ask(queries -> queries.events().countByKind(filter));
    }

    /** Lists a run's warnings, except those about skipped records, which {@link #failures} describes better. */
    public Results<EventInfo> warnings(RunInfo run) {
        return events(EventFilter.of(run).withKind(EventEntry.WARNING));
    }

    // Records

    /**
     * Lists the outcomes of a key in all runs, newest first, for records of any kind. {@link #gapsOfJob} and
     * {@link #jobsOnlyCounting} tell whether outcomes may be missing.
     */
    public Results<RecordInfo> record(String key) {
        return record(key, null);
    }

    /** Like {@link #record(String)}, but only in one job. Null stands for all jobs. */
    public Results<RecordInfo> record(String key, @Nullable String job) {
        return record(key, job, null);
    }

    /** Like {@link #record(String, String)}, but only for records of one kind. Null stands for all kinds. */
    public Results<RecordInfo> record(String key, @Nullable String job, @Nullable String kind) {
        return store.results((queries, after, limit) -> {
            queries.runs().requireJob(job);
            return queries.resolutions()
                    .addTo(queries.records().history(key, job, kind, after, limit), new FailureJudge());
        });
    }

    /** Returns the sorted kinds of the records that have this key. A null job stands for all jobs. */
    public List<String> kindsOf(String key, @Nullable String job) {
        return store.ask(queries -> {
            queries.runs().requireJob(job);
            return queries.records().kinds(key, job);
        });
    }

    /**
     * Suggests keys for a search that found nothing. It returns other keys that start with the trimmed text, as typed,
     * in upper case, in lower case or capitalized. Keys that differ from the text only in case and surrounding spaces
     * come first.
     */
    public List<String> keysNear(String text, int limit) {
        return store.ask(queries -> queries.nearKeys().of(text, limit));
    }

    /**
     * Lists the key's unresolved failures, newest first. There is one for each job and step, or for an unreadable line
     * one for each file.
     */
    public List<RecordInfo> unresolved(String key) {
        return causes.unresolvedAmong(record(key).stream()
                .filter(record -> record.outcome().isFailure() && record.resolution() == null)
                .toList());
    }

    /**
     * Returns, for each written record, the tables that its step wrote. The log does not know which of them contain
     * that particular record.
     */
    public Map<RecordInfo, List<String>> tablesWrittenWith(List<RecordInfo> records) {
        List<RecordInfo> written = records.stream()
                .filter(record -> record.outcome().isWritten())
                .distinct()
                .toList();
        Map<Integer, List<TableUse>> tables = store.ask(queries -> queries.steps()
                .tablesOf(written.stream().map(RecordInfo::detailId).distinct().toList()));
        return written.stream()
                .collect(Collectors.toMap(
                        record -> record,
                        record -> StepTableNames.written(tables.getOrDefault(record.detailId(), List.of()))));
    }

    /**
     * Returns, for each record, a name that is unique to its step within the run, such as "worker:partition7 / write".
     */
    public Map<RecordInfo, String> stepPathsOf(List<RecordInfo> records) {
        return store.ask(queries -> StepPaths.of(queries.steps(), records));
    }

    /**
     * Lists failed records, starting with the newest run. Within a run they are ordered by step and then by input
     * position.
     */
    public Results<RecordInfo> failures(FailureFilter filter) {
        return causes.recordsOf(filter);
    }

    /**
     * Groups the matching failures by cause, the most frequent first. The counts are exact.
     *
     * @throws NotFoundException if the filter names a cause that does not exist
     */
    public List<Cause> causes(FailureFilter filter) {
        return causes.of(filter);
    }

    /** Returns the kept inputs of these failed records, in the order of the list. Records without one are left out. */
    public Map<RecordInfo, KeptInput> inputsOf(List<RecordInfo> failures) {
        return store.ask(queries -> queries.inputs().of(failures));
    }

    /**
     * Prepares a file of the matching failures. Unless the filter names outcomes, it contains the rejected and lost
     * records.
     */
    public RejectFile rejectFile(FailureFilter filter) {
        return new RejectFile(new RejectSelection(store, causes, filter, null, null));
    }

    public KeptInputCounts countInputs(RunInfo run) {
        return store.ask(queries -> queries.inputs().count(run));
    }

    /** Tells why records of these runs, or of the runs that they launched, may be missing from the store. */
    public Gaps gaps(RunInfo... runs) {
        return store.ask(queries -> queries.gaps().ofRuns(runs));
    }

    /** Tells why records of a job may be missing from the store. Null stands for all jobs. */
    public Gaps gapsOfJob(@Nullable String job) {
        return store.ask(queries -> queries.gaps().ofJob(job));
    }

    /**
     * Returns the jobs that have counted successes of these kinds without storing them, as {@code failures-only} does.
     * Those successes are missing from a key's history. Only the newest 10,000 steps are checked.
     */
    public List<String> jobsOnlyCounting(List<String> kinds) {
        return store.ask(queries -> queries.gaps().jobsOnlyCounting(kinds));
    }

    // Watermarks

    /** Lists all watermarks, sorted by name. */
    public List<WatermarkInfo> watermarks() {
        return store.ask(queries -> queries.watermarks().all());
    }

    public WatermarkInfo watermark(String name) {
        return store.ask(queries -> queries.watermarks().require(name));
    }

    /** The watermarks that are held, by name. */
    public Map<String, WatermarkHold> holds() {
        return store.ask(queries -> {
            Map<String, WatermarkHold> holds = new TreeMap<>();
            for (WatermarkInfo mark : queries.watermarks().all()) {
                queries.watermarks().hold(mark.name()).ifPresent(hold -> holds.put(mark.name(), hold));
            }
            return holds;
        });
    }

    /** A watermark's history, newest first. */
    public Results<WindowInfo> windows(String watermark) {
        return store.results((queries, after, limit) -> queries.watermarks().history(watermark, after, limit));
    }

    /** Closes the connections that it has opened itself. */
    @Override
    public void close() {
        store.close();
    }

    /**
     * Chooses the store to read. The default is the embedded store in {@code ETLTRAIL_HOME}, or else in
     * {@code .etltrail}.
     */
    public static final class Builder {
        private StoreSettings settings = StoreSettings.embedded(null);
        private @Nullable DataSource dataSource;
        private @Nullable String schema;
        private Runnable beforeQuestion = () -> {};
        private Clock clock = Clock.systemUTC();

        private Builder() {}

        /** See {@link LogReader#open(EtlTrail)}. */
        public Builder trail(EtlTrail trail) {
            store(trail.storeSettings());
            beforeQuestion = trail::flush;
            return this;
        }

        /** The embedded store of a job's home. */
        public Builder home(Path home) {
            return store(StoreSettings.embedded(home));
        }

        public Builder jdbc(String url, @Nullable String username, @Nullable String password) {
            return store(new StoreSettings(settings.home(), url, username, password, null, SchemaMode.VALIDATE));
        }

        public Builder store(StoreSettings storeSettings) {
            settings = storeSettings;
            dataSource = null;
            beforeQuestion = () -> {};
            return this;
        }

        /** Reads through a data source. Each query borrows a connection and returns it with its settings unchanged. */
        public Builder dataSource(DataSource source) {
            store(settings).dataSource = source;
            return this;
        }

        /** The schema of the store's tables, if it is not the connection's. */
        public Builder schema(@Nullable String name) {
            schema = name;
            return this;
        }

        /** Sets the clock for the ages of runs. Heartbeats are always judged by the database's clock instead. */
        public Builder clock(Clock newClock) {
            clock = newClock;
            return this;
        }

        /**
         * Checks the settings and creates the reader, without connecting.
         *
         * @throws io.etltrail.EtlTrailException if they are wrong
         */
        public LogReader open() {
            ReadSessions sessions = dataSource != null
                    ? ReadSessions.of(dataSource, schema)
                    : ReadSessions.of(schema == null ? settings : settings.inSchema(schema));
            return new LogReader(new StoreAccess(sessions, clock, beforeQuestion));
        }
    }
}
