package io.etltrail.internal.scope;

import io.etltrail.spi.EventEntry;
import io.etltrail.spi.Observer.ChunkSpan;
import io.etltrail.spi.Observer.Span;
import io.etltrail.spi.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Each observer's span of one run or step. Their exceptions never reach the caller. */
public final class ObserverSpans {

    static final ObserverSpans NONE = new ObserverSpans(Map.of());

    private final Map<Observers.Named, Span> spans;

    private ObserverSpans(Map<Observers.Named, Span> spans) {
        this.spans = spans;
    }

    static ObserverSpans begin(Observers observers, Source source, @Nullable String partitionOf, ObserverSpans parent) {
        Map<Observers.Named, Span> spans = new LinkedHashMap<>();
        for (Observers.Named named : observers.all()) {
            Span outer = parent.spans.get(named);
            Span span = named.ask(() -> partitionOf == null
                    ? named.observer.begin(source, outer)
                    : named.observer.beginPartition(source, partitionOf, outer));
            if (span != null) {
                spans.put(named, span);
            }
        }
        return spans.isEmpty() ? NONE : new ObserverSpans(spans);
    }

    public void tell(Consumer<Span> call) {
        spans.forEach((named, span) -> named.tell(() -> call.accept(span)));
    }

    void event(EventEntry event) {
        spans.forEach((named, span) -> {
            if (named.log == null || event.isFor(named.log)) {
                named.tell(() -> span.event(event));
            }
        });
    }

    public ChunkSpan chunk() {
        List<ChunkSpan> chunks = new ArrayList<>(0);
        spans.forEach((named, span) -> {
            @Nullable ChunkSpan chunk = named.ask(span::chunk);
            if (chunk != null) {
                chunks.add((committed, written) -> named.tell(() -> chunk.end(committed, written)));
            }
        });
        return (committed, written) -> chunks.forEach(chunk -> chunk.end(committed, written));
    }
}
