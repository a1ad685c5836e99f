package io.etltrail.batch.internal.tracking;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.AttributeAccessor;
import org.springframework.core.Ordered;

/**
 * The item callbacks, under Batch's own names, so that a binding only declares the interfaces. It comes first of the
 * before-callbacks and so last of the after-callbacks: it hears of a success only if no other listener has thrown.
 */
public class ItemEvents implements Ordered {

    private static final ThreadLocal<@Nullable Mdc> PROCESSING = new ThreadLocal<>();

    private final Source source;

    /** Finds the step that the calling thread works for. */
    public interface Source {
        @Nullable
        StepTracker currentStep();
    }

    public ItemEvents(Source source) {
        this.source = source;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    public void chunkBegins(AttributeAccessor chunk, BooleanSupplier isComplete) {
        tellStep(step -> step.chunkBegins(chunk, isComplete));
    }

    public void retrying() {
        tellStep(step -> step.ledger().retried());
    }

    public void beforeRead() {
        tell(Lane::beforeRead);
    }

    public void afterRead(Object item) {
        tell(lane -> lane.read(item));
    }

    public void onReadError(Exception error) {
        tell(lane -> lane.readFailed(error));
    }

    public void onSkipInRead(Throwable error) {
        tell(Lane::skippedInRead);
    }

    /** The chunk engine may process on other threads. */
    public void beforeProcess(Object item) {
        tellStep(step -> {
            if (!step.isOwnThread()) {
                PROCESSING.set(step.putInMdc());
            }
        });
    }

    public void afterProcess(Object item, @Nullable Object result) {
        tell(lane -> lane.processed(item, result));
        leaveProcessing();
    }

    public void onProcessError(Object item, Exception error) {
        tell(lane -> lane.processFailed(item, error));
        leaveProcessing();
    }

    public void onSkipInProcess(Object item, Throwable error) {
        tell(lane -> lane.skippedInProcess(item, error));
    }

    public void onSkipInWrite(Object item, Throwable error) {
        tell(lane -> lane.skippedInWrite(item, error));
    }

    protected final void writing(List<?> items) {
        tell(lane -> lane.writing(items));
    }

    protected final void wrote(List<?> items) {
        tell(lane -> lane.wrote(items));
    }

    protected final void writeFailed(List<?> items, Exception error) {
        tell(lane -> lane.writeFailed(items, error));
    }

    private static void leaveProcessing() {
        Mdc worker = PROCESSING.get();
        if (worker != null) {
            PROCESSING.remove();
            worker.restore();
        }
    }

    private void tell(Consumer<Lane> event) {
        tellStep(step -> step.ledger().onLane(event));
    }

    private void tellStep(Consumer<StepTracker> event) {
        StepTracker step = source.currentStep();
        if (step != null) {
            try {
                event.accept(step);
            } catch (RuntimeException | Error e) {
                step.fault(e);
            }
        }
    }
}
