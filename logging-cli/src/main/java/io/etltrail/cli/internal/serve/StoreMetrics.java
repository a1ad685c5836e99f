package io.etltrail.cli.internal.serve;

import io.etltrail.micrometer.internal.Gauges;
import io.etltrail.micrometer.internal.OwnRuns;
import io.etltrail.micrometer.internal.StoreGauges;
import io.etltrail.query.LogReader;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/**
 * Computes from the store the same meters that a job's own process publishes, for jobs that exit before they are
 * scraped.
 */
final class StoreMetrics {

    private final PrometheusMeterRegistry growing = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final RunCounter counter;

    private final LogReader log;

    StoreMetrics(LogReader log) {
        this.log = log;
        // The store does not keep retries, and a 0 would say that there were none.
        growing.config().meterFilter(MeterFilter.denyNameStartsWith("etl.retries"));
        counter = new RunCounter(growing);
    }

    synchronized String scrape() {
        counter.catchUp(log);
        // Made anew each time, so that a job that was purged goes away.
        PrometheusMeterRegistry current = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            new StoreGauges(new Gauges(current), new OwnRuns()).refresh(log);
            return growing.scrape() + current.scrape();
        } finally {
            current.close();
        }
    }
}
