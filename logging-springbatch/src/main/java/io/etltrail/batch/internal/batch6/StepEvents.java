package io.etltrail.batch.internal.batch6;

import io.etltrail.Count;
import io.etltrail.integration.TrackedStep;
import io.etltrail.internal.Text;
import io.etltrail.spi.EventEntry;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;

/** Logs the events that Batch has no callback for: progress, and changes to watched keys of the execution context. */
final class StepEvents {

    /**
     * The key, in the step's or the job's context, under which the user can say how many records the step will read.
     */
    private static final String TOTAL = "etltrail.total";

    private final TrackedStep step;
    private final BatchStep execution;
    private final StepShape shape;
    private final Map<String, @Nullable String> watched = new HashMap<>();
    private long readerTotal;

    StepEvents(TrackedStep step, BatchStep execution, StepShape shape) {
        this.step = step;
        this.execution = execution;
        this.shape = shape;
        step.watchedVariables().forEach(key -> watched.put(key, text(key)));
    }

    /** Called when the reader is open and has read nothing yet, to find out how many items it has. */
    synchronized void beforeFirstRead() {
        Object reader = step.logs(EventEntry.PROGRESS) ? shape.reader() : null;
        if (PrivateField.READER_LIST.of(reader) instanceof Collection<?> list) {
            readerTotal = list.size();
        } else if (reader instanceof AbstractItemCountingItemStreamItemReader<?> counting
                && PrivateField.READER_MAX_COUNT.of(reader) instanceof Integer most
                && most < Integer.MAX_VALUE) {
            readerTotal = (long) most - counting.getCurrentItemCount();
        }
    }

    synchronized void committed() {
        long read = step.counts().orZero(Count.READ);
        if (read > 0 && step.logs(EventEntry.PROGRESS)) {
            step.progress(read, value(TOTAL) instanceof Number total ? total.longValue() : readerTotal);
        }
        reportChanges();
    }

    synchronized void reportChanges() {
        watched.replaceAll((key, before) -> {
            String now = text(key);
            if (!Objects.equals(now, before)) {
                step.variable(key, now);
            }
            return now;
        });
    }

    private @Nullable String text(String key) {
        Object value = value(key);
        return value == null ? null : Text.of(value);
    }

    private @Nullable Object value(String key) {
        Object own = execution.context().get(key);
        return own != null ? own : execution.job().context().get(key);
    }
}
