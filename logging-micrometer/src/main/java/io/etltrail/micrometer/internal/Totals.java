package io.etltrail.micrometer.internal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.micrometer.core.instrument.MeterRegistry;

/** The meters that only grow: timers and counters, by job and step. */
public final class Totals {

    /** Prometheus keeps plain "job" for itself. */
    static final String JOB = "job.name";

    private static final int MOST_JOBS = 1_000;

    private final Capped<JobMeters> jobs;

    public Totals(MeterRegistry registry) {
        jobs = new Capped<>(MOST_JOBS, name -> new JobMeters(registry, name));
    }

    public JobMeters job(String name) {
        return jobs.get(name);
    }

    /** Each row counts under one outcome, so that a sum over the tag is right. */
    static long rows(Counts counts, Outcome outcome) {
        long known = counts.orZero(Count.INSERTED) + counts.orZero(Count.UPDATED) + counts.orZero(Count.DELETED);
        return Math.max(0, counts.orZero(outcome.count()) - (outcome == Outcome.WRITTEN ? known : 0));
    }
}
