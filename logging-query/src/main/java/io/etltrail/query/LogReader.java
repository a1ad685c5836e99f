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
 * changes the store, and makes no contact until the first question.
 *
 * <p>Each question waits for the store. It throws {@link StoreUnavailableException} if the store cannot be read, and
 * {@link NotFoundException} for a job, run or watermark that the store does not have.
 */
public final class LogReader implements AutoCloseable {
    private final StoreAccess store;
    private final FailureCauses causes;

    private LogReader(StoreAccess store) {
        this.store = store;
        causes = new FailureCauses(store);
    }

    /** Reads the trail's store. Each question first waits, as {@link EtlTrail#flush} does, for what was logged so far. */
    public static LogReader open(EtlTrail trail) {
        return builder().trail(trail).open();
    }

    /** Reads the store at a JDBC URL that needs no other credentials. */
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
     * The same reader, for pages and probes. It waits for no flush, gives up within 10 s on a store that has stopped
     * answering, and after an outage refuses to answer until running jobs have had time to send a heartbeat. Its
     * questions run on threads of its own. Closing either reader closes both.
     */
    public LogReader failFast() {
        return new LogReader(store.guarded());
    }

    /** The store's address, without credentials. */
    public String store() {
        return store.destination();
    }

    /** The clock that tells the ages of runs. */
    public Clock clock() {
        return store.clock();
    }

    /** Does nothing but throw if the store cannot be read. */
    public void requireStore() {
        store.ask(queries -> true);
    }

    // Jobs

    /** The names of all jobs, in order. */
    public List<String> jobs() {
        return store.ask(queries -> queries.runs().jobs());
    }

    public JobHealth health(String job) {
        return health(job, null);
    }

    /** The maximum age of the last success, if given, overrules the job's expected interval and deadlines. */
    public JobHealth health(String job, @Nullable Duration maxAge) {
        return store.ask(queries -> new HealthCheck(queries, maxAge).of(job));
    }

    /** Those that need attention come first. */
    public List<JobHealth> healthOfAll(@Nullable Duration maxAge) {
        return store.ask(queries -> new HealthCheck(queries, maxAge).ofAll());
    }

    // Runs

    /** The newest first. */
    public Results<RunInfo> runs(RunFilter filter) {
        return store.results((queries, after, limit) -> queries.runs().page(filter, after, limit));
    }

    /**
     * The start of the oldest among that many newest runs of the filter's job and times, or nothing if there are fewer.
     * It bounds a search that no index serves, such as one by a parameter. Runs of plain SQL do not count.
     */
    public Optional<Instant> startOfNewest(RunFilter filter, int runs) {
        return store.ask(queries -> queries.runs().startOfNewest(filter, runs));
    }

    /** Sums up a job's runs by their start: one summary for each span between two of these 2 to 1,000 rising times. */
    public List<RunSummary> summarize(String job, List<Instant> times) {
        if (times.size() < 2 || times.size() > Sql.MOST_A_QUERY || !times.equals(List.copyOf(new TreeSet<>(times)))) {
            throw new IllegalArgumentException("Give 2 to 1,000 times, each later than the one before.");
        }
        return store.ask(queries -> queries.summaries().ofRuns(job, times));
    }

    /** By master id, the last heartbeat of each of these runs that is unresponsive, or its start if it sent none. */
    public Map<Integer, Instant> lastHeartbeats(List<RunInfo> runs) {
        return store.ask(queries -> queries.runs().lastHeard(runs));
    }

    /** The run that is meant by an id, the start of one, a master id, {@code last}, or a job's name for its last run. */
    public RunInfo run(String reference) {
        return run(reference, null);
    }

    /** As {@link #run(String)}, where the run must be of this job, and {@code last} is the job's. */
    public RunInfo run(String reference, @Nullable String job) {
        return store.ask(queries -> queries.runs().resolve(reference, job));
    }

    /** The job's run that started last. */
    public RunInfo lastRun(String job) {
        return run("last", job);
    }

    /** Empty for a run that has been purged, and for null. */
    public Optional<RunInfo> findRun(@Nullable String runId) {
        return store.ask(queries -> queries.runs().byId(runId));
    }

    /** The highest master ids above the given one. Ids are given out as runs reach the store, so this finds new runs. */
    public List<Integer> masterIdsAbove(int masterId, int limit) {
        return store.ask(queries -> queries.runs().masterIdsAbove(masterId, limit));
    }

    /** Those of the runs that exist, in the order of their ids. */
    public List<RunInfo> runsByMasterId(List<Integer> masterIds) {
        return store.ask(queries -> queries.runs().byMasterIds(masterIds));
    }

    /** The runs that steps of this one launched. */
    public List<RunInfo> children(RunInfo run) {
        return store.ask(queries -> queries.runs().children(run));
    }

    /** The run, and after it its children and theirs: all runs whose counts it includes. */
    public List<RunInfo> withDescendants(RunInfo run) {
        return store.ask(queries -> queries.runs().withDescendants(run));
    }

    /** The runs that resume this one. */
    public List<RunInfo> restarts(RunInfo run) {
        return store.ask(queries -> queries.runs().restarts(run));
    }

    /** The repair runs that have taken failed records of this one. */
    public List<RunInfo> repairsOf(RunInfo run) {
        return store.ask(queries -> queries.resolutions().repairsOf(run));
    }

    /** The runs of which this one has taken failed records, to repair them. */
    public List<RunInfo> runsRepairedBy(RunInfo run) {
        return store.ask(queries -> queries.resolutions().repairedBy(run));
    }

    /** The run to compare this one with. Empty if the job had no success before it. */
    public Optional<UsualRun> usualRun(RunInfo run) {
        return store.ask(queries -> RunMeasures.usualRun(queries.runs(), run));
    }

    /** Empty unless the run is under way, is no restart, and has a usual run to go by. */
    public Optional<Estimate> estimate(RunInfo run) {
        return store.ask(queries -> RunEstimate.of(queries, run));
    }

    public MeasuredRun measure(RunInfo run) {
        return measure(List.of(run)).get(0);
    }

    /** Measures runs of one job that follow each other, given newest first, as a page of {@link #runs} has them. */
    public List<MeasuredRun> measure(List<RunInfo> newestFirst) {
        return store.ask(queries -> RunMeasures.of(queries.runs(), newestFirst));
    }

    public Comparison compare(RunInfo first, RunInfo second) {
        return store.ask(queries -> RunComparison.of(queries.steps(), first, second));
    }

    /** Compares the {@link #usualRun}, as the first, with this one. */
    public Comparison compareWithUsual(RunInfo run) {
        UsualRun usual = usualRun(run)
                .orElseThrow(() -> new NotFoundException("The job '" + run.job() + "' had no success before run "
                        + run.masterId() + ", so it has no usual run. Name the run to compare it with."));
        return compare(usual.run(), run);
    }

    // Steps and events

    /** In the order of their tree: each after its parent, and siblings in the order of their start. */
    public List<StepInfo> steps(RunInfo run) {
        return store.ask(queries -> queries.steps().of(run));
    }

    /** The steps of these runs, summed up by run and name. Those of one run come in the order in which they started. */
    public List<StepSummary> summarizeSteps(List<RunInfo> runs) {
        return store.ask(queries -> queries.summaries().ofSteps(runs));
    }

    /** The steps with their tables, the step that failed, and where the time went. */
    public RunDetails details(RunInfo run) {
        return store.ask(queries -> RunAnalysis.of(queries, run));
    }

    /** The files and addresses that the run's steps have read, by step and then by name. */
    public List<SourceInfo> sources(RunInfo run, int limit) {
        return store.ask(queries -> queries.steps().sources(run, limit));
    }

    /** Those of the run's files that an earlier run of its job had loaded, whether or not new input was expected. */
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

    /** The oldest first. */
    public Results<EventInfo> events(RunInfo run) {
        return events(EventFilter.of(run));
    }

    public Results<EventInfo> events(EventFilter filter) {
        return store.results((queries, after, limit) -> queries.events().page(filter, after, limit));
    }

    /** How many of those events there are of each {@link EventInfo#kind}, in the order of the names. */
    public Map<String, Long> countEvents(EventFilter filter) {
        return store.ask(queries -> queries.events().countByKind(filter));
    }

    /** The warnings among the events, without those of skips, which the failures tell better. */
    public Results<EventInfo> warnings(RunInfo run) {
        return events(EventFilter.of(run).withKind(EventEntry.WARNING));
    }

    // Records

    /**
     * What happened to a key in every run, newest first, whatever its kind. {@link #gapsOfJob} and
     * {@link #jobsOnlyCounting} tell whether outcomes may be missing.
     */
    public Results<RecordInfo> record(String key) {
        return record(key, null);
    }

    /** As {@link #record(String)}, in one job, or with null in all. */
    public Results<RecordInfo> record(String key, @Nullable String job) {
        return record(key, job, null);
    }

    /** As {@link #record(String, String)}, for the record of one kind, or with null for those of all. */
    public Results<RecordInfo> record(String key, @Nullable String job, @Nullable String kind) {
        return store.results((queries, after, limit) -> {
            queries.runs().requireJob(job);
            return queries.resolutions()
                    .addTo(queries.records().history(key, job, kind, after, limit), new FailureJudge());
        });
    }

    /** The kinds of the records that have this key in one job, or with null in any, in the order of their names. */
    public List<String> kindsOf(String key, @Nullable String job) {
        return store.ask(queries -> {
            queries.runs().requireJob(job);
            return queries.records().kinds(key, job);
        });
    }

    /**
     * Other keys that start with this text, once it is trimmed: as typed, in upper case, in lower case or capitalized.
     * Those that differ only in letter case and blanks come first.
     */
    public List<String> keysNear(String text, int limit) {
        return store.ask(queries -> queries.nearKeys().of(text, limit));
    }

    /** The key's unresolved failures, newest first: one for each job and step, and for an unreadable line one for each file. */
    public List<RecordInfo> unresolved(String key) {
        return causes.unresolvedAmong(record(key).stream()
                .filter(record -> record.outcome().isFailure() && record.resolution() == null)
                .toList());
    }

    /** For each written record, the tables that its step wrote. Which of them hold this very record is not logged. */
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

    /** For each record, a name that tells its step from the others of its run, such as "worker:partition7 / write". */
    public Map<RecordInfo, String> stepPathsOf(List<RecordInfo> records) {
        return store.ask(queries -> StepPaths.of(queries.steps(), records));
    }

    /** The newest run's first, and within a run by step and in the order of the input. */
    public Results<RecordInfo> failures(FailureFilter filter) {
        return causes.recordsOf(filter);
    }

    /** All those failures by their cause, the most frequent first. The counts are exact. An unknown cause is not found. */
    public List<Cause> causes(FailureFilter filter) {
        return causes.of(filter);
    }

    /** The kept inputs of those failed records that have one, in the order of the list. */
    public Map<RecordInfo, KeptInput> inputsOf(List<RecordInfo> failures) {
        return store.ask(queries -> queries.inputs().of(failures));
    }

    /** Those failures as a file. Unless the filter chooses outcomes, it has the rejected and the lost. */
    public RejectFile rejectFile(FailureFilter filter) {
        return new RejectFile(new RejectSelection(store, causes, filter, null, null));
    }

    public KeptInputCounts countInputs(RunInfo run) {
        return store.ask(queries -> queries.inputs().count(run));
    }

    /** What an answer about these runs, and the runs that they launched, may lack. */
    public Gaps gaps(RunInfo... runs) {
        return store.ask(queries -> queries.gaps().ofRuns(runs));
    }

    /** What an answer about all runs of a job, or with null of every job, may lack. */
    public Gaps gapsOfJob(@Nullable String job) {
        return store.ask(queries -> queries.gaps().ofJob(job));
    }

    /**
     * The jobs whose successes of these kinds are missing from a key's history, because a step only counted them, as with
     * {@code failures-only}. It looks at the newest 10,000 steps.
     */
    public List<String> jobsOnlyCounting(List<String> kinds) {
        return store.ask(queries -> queries.gaps().jobsOnlyCounting(kinds));
    }

    // Watermarks

    /** In the order of their names. */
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

    /** Says which store to read. With no choice it is the embedded one in {@code ETLTRAIL_HOME} or {@code .etltrail}. */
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

        /** Each question takes a connection, changes none of its settings, and gives it back. */
        public Builder dataSource(DataSource source) {
            store(settings).dataSource = source;
            return this;
        }

        /** The schema of the store's tables, if it is not the connection's. */
        public Builder schema(@Nullable String name) {
            schema = name;
            return this;
        }

        /** Whether a run still has a heartbeat is always told by the database's clock. */
        public Builder clock(Clock newClock) {
            clock = newClock;
            return this;
        }

        /**
         * Checks the settings without any contact.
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
