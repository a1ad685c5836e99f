package io.etltrail.micrometer;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.Text;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import org.jspecify.annotations.Nullable;

/**
 * The observation of a run or step: our own, or Spring Batch's where it has one. Ours is never made current, because a
 * step may end on another thread, which could not close its scope.
 */
record Trace(Observation observation, boolean isOurs) {

    private static final boolean HAS_TRACING = hasTracing();

    static Trace ofRun(ObservationRegistry registry, Source run, @Nullable Trace caller) {
        Observation batch = current(registry, "spring.batch.job");
        if (batch != null) {
            return new Trace(
                    batch.highCardinalityKeyValue("etl.run.id", run.runId().toString()), false);
        }
        return start(registry, "etl.span.run", run, caller);
    }

    static Trace ofStep(ObservationRegistry registry, Source step, @Nullable Trace parent) {
        Observation batch = current(registry, "spring.batch.step");
        if (parent != null && !parent.isOurs) {
            return batch == null ? parent : new Trace(batch, false);
        }
        return parent == null && batch != null
                ? new Trace(batch, false)
                : start(registry, "etl.span.step", step, parent);
    }

    /** The names differ from those of our timers, since a meter handler makes timers of its own with other tags. */
    private static Trace start(ObservationRegistry registry, String name, Source source, @Nullable Trace parent) {
        Observation observation = Observation.createNotStarted(name, registry)
                .contextualName(source.name())
                .highCardinalityKeyValue("job.name", source.jobName())
                .highCardinalityKeyValue("etl.run.id", source.runId().toString());
        if (parent != null) {
            observation.parentObservation(parent.observation);
        }
        return new Trace(observation.start(), true);
    }

    private static @Nullable Observation current(ObservationRegistry registry, String name) {
        Observation current = registry.getCurrentObservation();
        return current != null && name.equals(current.getContextView().getName()) ? current : null;
    }

    @Nullable
    String id() {
        return HAS_TRACING ? Tracing.idOf(observation) : null;
    }

    void end(State state) {
        if (isOurs) {
            if (state.error() != null) {
                // The redacted text: the job's own exception may hold a secret or a row.
                observation.error(new EtlTrailException(Text.firstLine(state.error())));
            }
            observation.highCardinalityKeyValue("status", state.status().name()).stop();
        }
    }

    private static boolean hasTracing() {
        try {
            Class.forName("io.micrometer.tracing.Tracer", false, Trace.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    /** Loaded only if the application has Micrometer Tracing. */
    private static final class Tracing {

        static @Nullable String idOf(Observation observation) {
            TracingContext tracing = observation.getContextView().get(TracingContext.class);
            var span = tracing == null ? null : tracing.getSpan();
            return span == null || span.context().traceId().matches("0*")
                    ? null
                    : span.context().traceId();
        }
    }
}
