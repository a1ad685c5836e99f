package io.etltrail.spi;

import io.etltrail.Counts;
import io.etltrail.Health;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Is told of runs, steps and chunks as they happen, on the job's own threads. Use it for meters and traces. It must be
 * quick and thread-safe. What it throws is reported once and does not reach the job. A {@link LogProvider} that is also
 * an observer is registered as both.
 */
public interface Observer {

    /** Called once, when the trail has opened. */
    default void opened(Supplier<Health> health) {}

    /** Called once after {@link #opened}, for an observer that also reads the store. The clock is the trail's. */
    default void storeChosen(StoreSettings store, Clock clock) {}

    /** Called once, when the trail has closed. */
    default void closed() {}

    /**
     * A run or step begins.
     *
     * @param parent the span of the run or step that contains or launched it, if that is in this process
     */
    Span begin(Source source, @Nullable Span parent);

    /** A step begins that is one partition of the named worker step. By default it is a step like any other. */
    default Span beginPartition(Source source, String workerStep, @Nullable Span parent) {
        return begin(source, parent);
    }

    /** One run or step. It may end on another thread than it began on. */
    interface Span {

        /** For a run, attributes to store with it, such as a trace id. Called once, right after the run begins. */
        default Map<String, String> attributes() {
            return Map.of();
        }

        /**
         * A step's own counts have grown by this much. The counts of a run that the step has launched are not included.
         */
        default void counted(Counts more) {}

        /** A step tries again what has failed. */
        default void retried() {}

        /**
         * An event was logged. An observer that is also a log gets only the events for that log, and any other gets
         * all.
         */
        default void event(EventEntry event) {}

        /** A run has read or advanced a watermark, which now has this value. */
        default void watermark(String name, Object value) {}

        /** Like {@link #watermark(String, Object)}, with the time at which any process last changed the value. */
        default void watermark(String name, Object value, Instant changedAt) {
            watermark(name, value);
        }

        /** One of a step's transactions begins. Returns the span to notify when it ends, or null. */
        default @Nullable ChunkSpan chunk() {
            return null;
        }

        /** The run or step has ended. For a run, the counts are its totals. */
        void end(State state, Counts counts);
    }

    /** One transaction of a step. */
    @FunctionalInterface
    interface ChunkSpan {
        void end(boolean committed, long written);
    }
}
