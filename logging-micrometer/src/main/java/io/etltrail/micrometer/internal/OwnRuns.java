package io.etltrail.micrometer.internal;

import io.etltrail.query.JobHealth;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.RunInfo;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The starts and ends of this process's runs, which it knows before the store does. It keeps a stale answer from the
 * store from overwriting their gauges.
 */
public final class OwnRuns {
    /** Runs that have ended are remembered for as long as the store may still have them as running. */
    private static final int MOST_ENDED = 1_000;

    private final Map<String, String> jobsOfOpenRuns = new HashMap<>();
    private final Set<String> ended = new LinkedHashSet<>();
    private final Map<String, Instant> lastEnds = new HashMap<>();

    public synchronized void began(String job, String runId) {
        jobsOfOpenRuns.put(runId, job);
    }

    public synchronized void ended(String job, String runId, Instant at, Runnable setGauges) {
        jobsOfOpenRuns.remove(runId);
        ended.add(runId);
        if (ended.size() > MOST_ENDED) {
            ended.remove(ended.iterator().next());
        }
        lastEnds.put(job, at.truncatedTo(ChronoUnit.MILLIS));
        setGauges.run();
    }

    public synchronized int open(String job) {
        return Collections.frequency(jobsOfOpenRuns.values(), job);
    }

    synchronized boolean has(String runId) {
        return jobsOfOpenRuns.containsKey(runId) || ended.contains(runId);
    }

    synchronized void unlessAheadOf(JobHealth stored, Runnable setGauges) {
        Instant ownEnd = lastEnds.get(stored.job());
        Stream<RunInfo> runs =
                Stream.concat(stored.recent().stream().map(MeasuredRun::run), stored.failures().stream());
        if (ownEnd == null
                || Stream.concat(runs.map(run -> run.progress().endedAt()), Stream.ofNullable(stored.lastSuccess()))
                        .anyMatch(end -> end != null && !end.isBefore(ownEnd))) {
            setGauges.run();
        }
    }
}
