package io.etltrail.cli.internal.web;

import io.etltrail.Status;
import io.etltrail.cli.internal.insight.JobHealth;
import io.etltrail.cli.internal.insight.MeasuredRun;
import io.etltrail.jdbc.internal.read.Marks;
import io.etltrail.jdbc.internal.read.Progress;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.micrometer.internal.Gauges;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.stream.Stream;

/** The meters of a job's own process, worked out from the store for jobs that exit before any scrape. */
final class StoreMetrics {

    private final PrometheusMeterRegistry growing = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final RunCounter counter;

    StoreMetrics() {
        // The store does not keep retries, and a 0 would say that there were none.
        growing.config().meterFilter(MeterFilter.denyNameStartsWith("etl.retries"));
        counter = new RunCounter(growing);
    }

    synchronized String scrape(Session session) {
        Runs runs = new Runs(session);
        counter.catchUp(runs);
        // Made anew each time, so that a job that was purged goes away.
        PrometheusMeterRegistry current = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            Gauges gauges = new Gauges(current);
            List<RunInfo> alive = runs.alive();
            for (JobHealth health : JobHealth.all(runs, null)) {
                long active = active(health, alive);
                gauges.active(health.job(), () -> (double) active);
                add(gauges, runs, health);
            }
            new Marks(session).list().forEach(mark -> gauges.watermark(mark.name(), mark.value(), mark.changedAt()));
            return growing.scrape() + current.scrape();
        } finally {
            current.close();
        }
    }

    /** An open run of plain SQL counts only while it is recent: years of history hold many that never got an end. */
    private static long active(JobHealth health, List<RunInfo> alive) {
        return Stream.concat(alive.stream(), health.recent().stream().map(MeasuredRun::run))
                .filter(run -> run.job().equals(health.job()) && run.progress().status() == Status.RUNNING)
                .map(RunInfo::masterId)
                .distinct()
                .count();
    }

    private static void add(Gauges gauges, Runs runs, JobHealth health) {
        String job = health.job();

        boolean unresponsive = health.verdict() == JobHealth.Verdict.UNRESPONSIVE;
        gauges.ofJob(job, "etl.run.unresponsive", null, unresponsive ? 1 : 0);
        if (health.lastSuccess() != null) {
            gauges.lastSuccess(job, health.lastSuccess());
        }
        if (health.interval() != null) {
            gauges.ofJob(job, "etl.run.expected.interval", Gauges.SECONDS, (double)
                    health.interval().toSeconds());
        }
        health.recent().stream()
                .filter(each -> each.run().progress().status().hasEnded())
                .findFirst()
                .ifPresent(last -> addLast(gauges, runs, last));
    }

    private static void addLast(Gauges gauges, Runs runs, MeasuredRun last) {
        RunInfo run = last.run();
        Progress progress = run.progress();
        gauges.lastRun(
                run.job(),
                progress.status(),
                progress.elapsedMs(),
                RunCounter.without(progress.counts(), runs.children(run)));
        gauges.ofJob(run.job(), "etl.run.last.log.incomplete", null, run.logComplete() ? 0 : 1);
        if (last.usualMs() != null) {
            gauges.ofJob(run.job(), "etl.run.usual.duration", Gauges.SECONDS, last.usualMs() / 1000.0);
        }
    }
}
