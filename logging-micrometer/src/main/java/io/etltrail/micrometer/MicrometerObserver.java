package io.etltrail.micrometer;

import io.etltrail.Health;
import io.etltrail.micrometer.internal.CumulativeMeters;
import io.etltrail.micrometer.internal.Gauges;
import io.etltrail.micrometer.internal.LogMeters;
import io.etltrail.micrometer.internal.OwnRuns;
import io.etltrail.micrometer.internal.StoreGauges;
import io.etltrail.micrometer.internal.StoreRefresh;
import io.etltrail.query.LogReader;
import io.etltrail.spi.Observer;
import io.etltrail.spi.Source;
import io.etltrail.spi.StoreSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Publishes the {@code etl.*} meters, and a span for each run and step. Pass it to the builder's {@code observer}. */
public final class MicrometerObserver implements Observer {

    private static final MeterRegistry NO_METERS = new CompositeMeterRegistry();

    private final MeterRegistry meters;
    private final ObservationRegistry observations;
    private final CumulativeMeters totals;
    private final Gauges gauges;
    private final OwnRuns ownRuns = new OwnRuns();
    private volatile @Nullable StoreRefresh refresh;

    private MicrometerObserver(MeterRegistry meters, ObservationRegistry observations) {
        this.meters = meters;
        this.observations = observations;
        totals = new CumulativeMeters(meters);
        gauges = new Gauges(meters);
    }

    /** Publishes meters, and no spans. */
    public static MicrometerObserver of(MeterRegistry meters) {
        return of(meters, ObservationRegistry.NOOP);
    }

    /** Publishes spans, and no meters. */
    public static MicrometerObserver spansOnly(ObservationRegistry observations) {
        return of(NO_METERS, observations);
    }

    /** Publishes meters and spans. Each run stores its trace id in the attribute {@code trace_id}. */
    public static MicrometerObserver of(MeterRegistry meters, ObservationRegistry observations) {
        return new MicrometerObserver(meters, observations);
    }

    @Override
    public void opened(Supplier<Health> health) {
        LogMeters.register(meters, health);
    }

    @Override
    public void storeChosen(StoreSettings store, Clock clock) {
        if (meters.equals(NO_METERS)) {
            return;
        }
        closed();
        StoreRefresh started = new StoreRefresh(
                new StoreGauges(gauges, ownRuns),
                LogReader.builder().store(store).clock(clock));
        refresh = started;
        started.start(meters);
    }

    @Override
    public void closed() {
        StoreRefresh started = refresh;
        if (started != null) {
            started.close();
        }
    }

    @Override
    public Span begin(Source source, @Nullable Span parent) {
        if (source.stepId() == null) {
            Trace caller = parent instanceof StepSpan step ? step.trace() : null;
            return new RunSpan(
                    totals.job(source.jobName()),
                    gauges,
                    ownRuns,
                    source.runId().toString(),
                    Trace.ofRun(observations, source, caller));
        }
        return beginStep(source, source.name(), parent);
    }

    /** Partitions share the meters of their worker step. */
    @Override
    public Span beginPartition(Source source, String workerStep, @Nullable Span parent) {
        return beginStep(source, workerStep, parent);
    }

    private Span beginStep(Source source, String tag, @Nullable Span parent) {
        if (parent instanceof RunSpan run) {
            return new StepSpan(run.meters().step(tag), run, Trace.ofStep(observations, source, run.trace()));
        }
        // With no parent in this process, it is a remote partition.
        StepSpan outer = (StepSpan) parent;
        return new StepSpan(
                totals.job(source.jobName()).step(tag),
                outer == null ? null : outer.run(),
                Trace.ofStep(observations, source, outer == null ? null : outer.trace()));
    }
}
