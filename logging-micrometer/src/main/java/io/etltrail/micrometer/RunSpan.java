package io.etltrail.micrometer;

import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.micrometer.internal.Gauges;
import io.etltrail.micrometer.internal.JobMeters;
import io.etltrail.micrometer.internal.OwnRuns;
import io.etltrail.spi.Observer;
import io.etltrail.spi.State;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/** One run in this process. */
final class RunSpan implements Observer.Span {

    private final JobMeters meters;
    private final Gauges gauges;
    private final OwnRuns runs;
    private final String runId;
    private final Trace trace;

    /** The counts of this run's own steps. They exclude child runs, which count under their own job. */
    private Counts own = Counts.UNKNOWN;

    RunSpan(JobMeters meters, Gauges gauges, OwnRuns runs, String runId, Trace trace) {
        this.meters = meters;
        this.gauges = gauges;
        this.trace = trace;
        this.runs = runs;
        this.runId = runId;
        runs.began(meters.name(), runId);
        gauges.activeUnlessSet(meters.name(), () -> runs.open(meters.name()));
    }

    JobMeters meters() {
        return meters;
    }

    Trace trace() {
        return trace;
    }

    synchronized void add(Counts more) {
        own = own.plus(more);
    }

    @Override
    public Map<String, String> attributes() {
        String id = trace.id();
        return id == null ? Map.of() : Map.of("trace_id", id);
    }

    @Override
    public void watermark(String name, Object value, Instant changedAt) {
        gauges.watermark(name, value.toString(), changedAt);
    }

    @Override
    public synchronized void end(State state, Counts totals) {
        meters.ended(state.status(), state.elapsedMs());
        Instant end = Objects.requireNonNullElse(state.endedAt(), state.startedAt());
        runs.ended(meters.name(), runId, end, () -> {
            gauges.lastRun(meters.name(), state.status(), state.elapsedMs(), own);
            if (state.status() == Status.SUCCEEDED) {
                gauges.lastSuccess(meters.name(), end);
            }
        });
        trace.end(state);
    }
}
