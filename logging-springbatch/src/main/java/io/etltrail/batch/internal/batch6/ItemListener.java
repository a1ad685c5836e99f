package io.etltrail.batch.internal.batch6;

import io.etltrail.BreachException;
import io.etltrail.integration.RecordTracker;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.annotation.BeforeWrite;
import org.springframework.batch.core.listener.ItemProcessListener;
import org.springframework.batch.core.listener.ItemReadListener;
import org.springframework.batch.core.listener.ItemWriteListener;
import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.SkipWrapper;
import org.springframework.core.Ordered;

/**
 * Passes Batch's item callbacks to the step of the calling thread. It runs first among the before-callbacks and
 * therefore last among the after-callbacks, so it sees a success only if no other listener has thrown. It is public and
 * has one annotated method, because a step builder's {@code listener(Object)} requires both.
 */
public final class ItemListener
        implements ItemReadListener<Object>,
                ItemProcessListener<Object, Object>,
                ItemWriteListener<Object>,
                SkipListener<Object, Object>,
                Ordered {
    private final Supplier<@Nullable StepTracker> currentStep;

    ItemListener(Supplier<@Nullable StepTracker> currentStep) {
        this.currentStep = currentStep;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeRead() {
        tellStep(StepItems::beforeRead);
    }

    @Override
    public void afterRead(Object item) {
        tellStep(items -> items.read(item));
    }

    @Override
    public void onReadError(Exception error) {
        tellStep(items -> items.readFailed(error));
    }

    @Override
    public void onSkipInRead(Throwable error) {
        tellRecords(RecordTracker::skippedInRead);
    }

    @Override
    public void beforeProcess(Object item) {
        tellStep(StepItems::beforeProcess);
    }

    @Override
    public void afterProcess(Object item, @Nullable Object result) {
        tellStep(items -> items.afterProcess().processed(item, result));
    }

    @Override
    public void onProcessError(Object item, Exception error) {
        tellStep(items -> items.afterProcess().processFailed(item, error));
    }

    @Override
    public void onSkipInProcess(Object item, Throwable error) {
        tellRecords(records -> records.skippedInProcess(item, error));
    }

    @BeforeWrite
    @Override
    public void beforeWrite(Chunk<?> items) {
        refuseInputThatIsNotNew();
        tellStep(step -> step.beforeWrite(items.getItems()));
    }

    @Override
    public void afterWrite(Chunk<?> items) {
        tellRecords(records -> records.wrote(items.getItems(), removedWith(items)));
    }

    @Override
    public void onWriteError(Exception error, Chunk<?> items) {
        tellRecords(records -> records.writeFailed(items.getItems(), removedWith(items), error));
    }

    @Override
    public void onSkipInWrite(Object item, Throwable error) {
        tellRecords(records -> records.skippedInWrite(item, error));
    }

    /**
     * Returns the items that the writer rejected by calling {@code remove(exception)} on the chunk's iterator. The
     * chunk keeps those as skips.
     */
    @SuppressWarnings({"removal", "deprecation"})
    private static IdentityHashMap<Object, Throwable> removedWith(Chunk<?> chunk) {
        IdentityHashMap<Object, Throwable> removed = new IdentityHashMap<>(0);
        for (SkipWrapper<?> skip : chunk.getSkips()) {
            removed.put(skip.getItem(), skip.getException());
        }
        return removed;
    }

    /** Refuses a file that is not new, in the case that the reader opened it only after the step had started. */
    private void refuseInputThatIsNotNew() {
        StepTracker step = currentStep.get();
        try {
            if (step != null) {
                step.scope().requireNewInput(List.of());
            }
        } catch (BreachException refused) {
            throw new InputNotNewError(refused);
        }
    }

    private void tellRecords(Consumer<RecordTracker> event) {
        tellStep(items -> event.accept(items.records()));
    }

    private void tellStep(Consumer<StepItems> event) {
        StepTracker step = currentStep.get();
        if (step != null) {
            try {
                event.accept(step.items());
            } catch (RuntimeException | Error e) {
                step.fault(e);
            }
        }
    }
}
