package io.etltrail.query.internal.notice;

import io.etltrail.Notice;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.DeclaredJob;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.JobHealth;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.analysis.HealthCheck;
import io.etltrail.query.internal.store.Queries;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One watcher's search for new incidents and for recoveries. It remembers its earlier results, so that each poll stays
 * cheap.
 */
final class IncidentSearch {
    /** Failures older than this are not reported. */
    private static final Duration MAX_AGE = Duration.ofDays(1);

    /** Failures older than this are not reported if a success has followed them. */
    private static final Duration MAX_AGE_IF_RECOVERED = Duration.ofHours(1);

    /**
     * An incident that is inferred from a missing entry must be seen in this many polls in a row. The entry may only be
     * delayed, as all heartbeats are just after an outage of the store.
     */
    private static final int POLLS_UNTIL_SURE = 3;

    private record KnownDeadline(DeclaredJob declared, Instant at) {}

    private final Set<String> toldHere;
    private final Map<String, KnownDeadline> deadlines = new HashMap<>();
    private final PlainSqlJobs plainSqlJobs = new PlainSqlJobs();
    private Set<RunSearch.Candidate> dealtWith = Set.of();
    private Map<String, Integer> suspicions = Map.of();
    private volatile @Nullable UUID endingJournal;

    IncidentSearch(Set<String> toldHere) {
        this.toldHere = toldHere;
    }

    void processEnds(@Nullable UUID journal) {
        endingJournal = journal;
    }

    void forgetSuspicions() {
        suspicions = Map.of();
    }

    /**
     * Polls the store once. The ids in {@code certain} are incidents of this process's own runs, which need no
     * confirmation by further polls.
     */
    void run(Session session, Queries queries, Outbox outbox, Instant since, List<String> certain) {
        Poll poll = new Poll(new RunSearch(session), queries, outbox, since, certain);
        poll.checkRuns();
        poll.checkStuckRuns();
        poll.checkDeadlines();
        poll.checkOpenIncidents();
        suspicions = poll.suspected;
    }

    private final class Poll {
        private final RunSearch runs;
        private final Queries queries;
        private final Outbox outbox;
        private final Instant since;
        private final List<String> certain;
        private final Map<String, Integer> suspected = new HashMap<>();
        private boolean knowsPlainSqlJobs;

        Poll(RunSearch runs, Queries queries, Outbox outbox, Instant since, List<String> certain) {
            this.runs = runs;
            this.queries = queries;
            this.outbox = outbox;
            this.since = since;
            this.certain = certain;
        }

        void checkRuns() {
            Set<RunSearch.Candidate> done = new HashSet<>();
            for (RunSearch.Candidate candidate :
                    runs.troubledSince(since, queries.now().minus(MAX_AGE), endingJournal)) {
                if (dealtWith.contains(candidate)
                        || queries.runs().byMasterIds(List.of(candidate.masterId())).stream()
                                .anyMatch(run -> dealWith(run, candidate.at()))) {
                    done.add(candidate);
                }
            }
            dealtWith = done;
        }

        /**
         * Adds the run's notice to the outbox if one is due. Returns false if the run must be checked again in the next
         * poll.
         */
        private boolean dealWith(RunInfo run, Instant at) {
            Notice notice = Incidents.ofRun(queries, run, at).orElse(null);
            if (notice == null) {
                return false;
            }
            boolean mayBeOnItsWay = run.status() == Status.UNRESPONSIVE || notice.kind() == Notice.Kind.LOG_INCOMPLETE;
            if (mayBeOnItsWay && !isSure(notice)) {
                return false;
            }
            if (outbox.has(notice)) {
                if (notice.kind() == Notice.Kind.DIED && !outbox.isOpen(notice) && isUnrecovered(run)) {
                    outbox.add(Incidents.diedAgain(notice), false);
                }
            } else if (toldHere.contains(notice.id()) || runs.wasToldDirectly(run, notice, outbox.receiverId())) {
                outbox.add(notice, true);
                toldHere.remove(notice.id());
            } else if (at.isAfter(queries.now().minus(MAX_AGE_IF_RECOVERED)) || isUnrecovered(run)) {
                outbox.add(notice, false);
            }
            return true;
        }

        /** Whether the run's problem still counts, because no later success has made up for it. */
        private boolean isUnrecovered(RunInfo run) {
            return health(run.job())
                    .filter(job -> job.failures().stream().anyMatch(each -> each.masterId() == run.masterId())
                            || (run.status() == Status.SUCCEEDED && lacksLog(job, run.runId())))
                    .isPresent();
        }

        void checkStuckRuns() {
            for (String job : runs.jobsRunningSince(queries.now().minusMillis(HealthCheck.STUCK_AFTER_MS))) {
                health(job)
                        .flatMap(Incidents::stuck)
                        .filter(this::isSure)
                        .ifPresent(notice -> outbox.add(notice, false));
            }
        }

        /** A success can only move a deadline later, so a job need not be checked before its known deadline. */
        void checkDeadlines() {
            Map<String, DeclaredJob> declared = queries.runs().declared();
            deadlines
                    .values()
                    .removeIf(known -> !known.declared()
                            .equals(declared.get(known.declared().job())));
            Set<String> toldLate = outbox.open().stream()
                    .filter(incident -> incident.kind() == Notice.Kind.LATE)
                    .map(Outbox.Open::job)
                    .collect(Collectors.toSet());
            for (DeclaredJob job : declared.values()) {
                KnownDeadline known = deadlines.get(job.job());
                if (!job.schedule().isEmpty()
                        && !toldLate.contains(job.job())
                        && (known == null || queries.now().isAfter(known.at()))) {
                    health(job.job()).ifPresent(health -> checkDeadline(job, health));
                }
            }
        }

        /** A job that was already late before watching began is reported only when it misses its next deadline. */
        private void checkDeadline(DeclaredJob job, JobHealth health) {
            Instant due = Objects.requireNonNull(health.deadline());
            Instant news = due.isBefore(since) ? firstDeadlineWatched(job) : due;
            deadlines.put(job.job(), new KnownDeadline(job, news));
            if (queries.now().isAfter(news)) {
                Incidents.late(health)
                        .filter(this::isSure)
                        .ifPresent(notice -> outbox.addLate(notice, health.lastSuccess()));
            }
        }

        private Instant firstDeadlineWatched(DeclaredJob job) {
            return Stream.concat(
                            Stream.ofNullable(job.deadlines()).map(times -> times.after(since)),
                            Stream.ofNullable(job.schedule().interval()).map(since::plus))
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
        }

        /**
         * Closes the incidents that are over. A job's health is read after its incidents, so it reflects all of them,
         * whichever process added them.
         */
        void checkOpenIncidents() {
            outbox.open().stream()
                    .collect(Collectors.groupingBy(Outbox.Open::job))
                    .forEach((name, incidents) -> {
                        JobHealth job = health(name).orElse(null);
                        if (job == null) {
                            outbox.close(incidents, null); // The job was purged or withdrawn, and has not recovered.
                            return;
                        }
                        if (job.deadline() == null) {
                            // If a late job's schedule was withdrawn before any success, close it without a recovery.
                            outbox.close(
                                    incidents.stream()
                                            .filter(each -> each.kind() == Notice.Kind.LATE && !isOver(each, job))
                                            .toList(),
                                    null);
                        }
                        if (job.isOk()) {
                            outbox.close(
                                    incidents.stream()
                                            .filter(each -> isOver(each, job))
                                            .toList(),
                                    ended -> Incidents.recovered(job, ended, queries.now()));
                        }
                    });
        }

        /**
         * Whether an incident of a healthy job is over. A late job can become healthy through a new schedule alone,
         * which is not a recovery.
         */
        private boolean isOver(Outbox.Open incident, JobHealth job) {
            Instant success = job.lastSuccess();
            return switch (incident.kind()) {
                case LOG_INCOMPLETE -> !lacksLog(job, incident.runId());
                case LATE -> success != null && success.isAfter(incident.lastSuccess());
                default -> true;
            };
        }

        /** Whether the run's log is still incomplete, and no later run has succeeded with a complete log. */
        private boolean lacksLog(JobHealth job, @Nullable String runId) {
            RunInfo run = queries.runs().byId(runId).orElse(null);
            return (run == null || !run.logComplete())
                    && job.recent().stream()
                            .map(MeasuredRun::run)
                            .takeWhile(later -> run == null || later.masterId() != run.masterId())
                            .noneMatch(later -> later.status() == Status.SUCCEEDED && later.logComplete());
        }

        private boolean isSure(Notice notice) {
            int polls = Math.min(POLLS_UNTIL_SURE, suspicions.getOrDefault(notice.id(), 0) + 1);
            suspected.put(notice.id(), polls);
            return polls == POLLS_UNTIL_SURE || certain.contains(notice.id());
        }

        private Optional<JobHealth> health(String job) {
            if (!knowsPlainSqlJobs) {
                plainSqlJobs.refresh(queries.runs());
                knowsPlainSqlJobs = true;
            }
            return new HealthCheck(queries, null).find(job);
        }
    }
}
