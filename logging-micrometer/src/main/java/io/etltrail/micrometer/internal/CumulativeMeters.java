package io.etltrail.micrometer.internal;

import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.micrometer.core.instrument.MeterRegistry;

/** The meters that only grow: timers and counters, by job and step. */
public final class CumulativeMeters {

    /** The tag is not plain "job", because Prometheus reserves that label. */
    static final String JOB = "job.name";

    private static final int MOST_JOBS = 1_000;

    private final CappedMap<JobMeters> jobs;

    public CumulativeMeters(MeterRegistry registry) {
        jobs = new CappedMap<>(MOST_JOBS, name -> new JobMeters(registry, name));
    }

    public JobMeters job(String name) {
        return jobs.get(name);
    }

    /** Each row counts under one outcome, so that a sum over the tag is right. */
    static long rows(Counts counts, Outcome outcome) {
        return outcome == Outcome.WRITTEN ? counts.ofUnknownKind() : counts.orZero(outcome.count());
    }
}
