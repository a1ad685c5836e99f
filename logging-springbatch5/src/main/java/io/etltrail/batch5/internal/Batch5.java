package io.etltrail.batch5.internal;

import io.etltrail.batch.internal.tracking.Binding;
import io.etltrail.batch.internal.tracking.Hook;
import io.etltrail.batch.internal.tracking.ItemEvents;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ChunkListener;
import org.springframework.batch.core.ItemProcessListener;
import org.springframework.batch.core.ItemReadListener;
import org.springframework.batch.core.ItemWriteListener;
import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.SkipListener;
import org.springframework.batch.core.annotation.BeforeWrite;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.item.Chunk;
import org.springframework.core.Ordered;

/** The binding for Spring Batch 5.2. */
public final class Batch5 implements Binding {

    @Override
    public Object scopeListener(Hook hook) {
        return new ScopeListener(hook);
    }

    @Override
    public Object itemListener(ItemEvents.Source source) {
        return new Items(source);
    }

    @Override
    public Object chunkListener(ItemEvents.Source source) {
        return new Chunks(new ItemEvents(source));
    }

    @Override
    public @Nullable Object currentStepExecution() {
        StepContext context = StepSynchronizationManager.getContext();
        return context == null ? null : context.getStepExecution();
    }

    @Override
    public Map<String, Object> parameters(Object jobExecution) {
        Map<String, Object> values = new LinkedHashMap<>();
        ((JobExecution) jobExecution)
                .getJobParameters()
                .getParameters()
                .forEach((name, each) -> values.put(name, each.getValue()));
        return values;
    }

    /** Public, and with one annotation, so that a step builder's {@code listener(Object)} takes it. */
    public static final class Items extends ItemEvents
            implements ItemReadListener<Object>,
                    ItemProcessListener<Object, Object>,
                    ItemWriteListener<Object>,
                    SkipListener<Object, Object> {

        Items(Source source) {
            super(source);
        }

        @BeforeWrite
        @Override
        public void beforeWrite(Chunk<?> items) {
            writing(items.getItems());
        }

        @Override
        public void afterWrite(Chunk<?> items) {
            wrote(items.getItems());
        }

        @Override
        public void onWriteError(Exception error, Chunk<?> items) {
            writeFailed(items.getItems(), error);
        }
    }

    private record Chunks(ItemEvents events) implements ChunkListener, Ordered {

        @Override
        public void beforeChunk(ChunkContext context) {
            events.chunkBegins(context, context::isComplete);
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }
}
