package io.etltrail.providers.internal.trace;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.providers.internal.EntryFields;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Observer;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Flight Recorder events of one run or step. */
final class TraceSpan implements Observer.Span {

    private final String log;
    private final Source source;
    private final TraceEvents.OfScope scope;

    TraceSpan(String log, Source source) {
        this.log = log;
        this.source = source;
        scope = source.stepId() == null ? new TraceEvents.OfRun() : new TraceEvents.OfStep();
        scope.begin();
    }

    @Override
    public void event(EventEntry entry) {
        TraceEvents.OfEvent event = new TraceEvents.OfEvent();
        if (event.isEnabled()) {
            event.log = log;
            event.event = entry.event();
            event.computer = entry.computer();
            event.operator = entry.operator();
            event.sourceName = entry.sourceName();
            event.sourceId = Objects.toString(entry.sourceId(), null);
            event.executionId = Objects.toString(entry.executionId(), null);
            event.dataCode = entry.dataCode();
            event.dataBytes = EntryFields.hex(entry.dataBytes());
            event.message = entry.message();
            event.commit();
        }
    }

    @Override
    public Observer.@Nullable ChunkSpan chunk() {
        TraceEvents.OfChunk chunk = new TraceEvents.OfChunk();
        if (!chunk.isEnabled()) {
            return null;
        }
        chunk.begin();
        return (committed, written) -> {
            chunk.committed = committed;
            commit(chunk, written);
        };
    }

    @Override
    public void end(State state, Counts counts) {
        if (scope.isEnabled()) {
            scope.status = state.status().name();
            scope.counts = counts.toString();
            commit(scope, counts.orZero(Count.WRITTEN));
        }
    }

    private void commit(TraceEvents.OfWork work, long written) {
        work.end();
        work.log = log;
        work.job = source.jobName();
        work.runId = source.runId().toString();
        work.step = source.stepId() == null ? null : source.name();
        work.written = written;
        work.commit();
    }
}
