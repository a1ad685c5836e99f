package io.etltrail.internal.scope;

import io.etltrail.internal.store.ItemSerializer;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Decides which inputs of one step reach the journal: those of failed records, up to the limits. Any thread may call
 * it.
 */
public final class KeptInputs {

    private static final int MOST_INPUTS = 100_000;
    private static final long MOST_CHARS = 50_000_000;
    private static final RecordInput TOO_MANY =
            RecordInput.none("a step keeps at most 100,000 inputs and 50 million characters");

    private final Set<String> reasonsTold = new HashSet<>();
    private int inputs;
    private long chars;
    private volatile boolean isFull;

    private static final class Lazy {
        static final ItemSerializer SERIALIZER = ServiceLoader.load(ItemSerializer.class, Lazy.class.getClassLoader())
                .findFirst()
                .orElse(item -> RecordInput.none("there is no store"));
    }

    KeptInputs() {}

    /** Copies the item as JSON, or returns the reason why it cannot be kept. It never throws. */
    public RecordInput copyOf(Object item) {
        try {
            return isFull ? TOO_MANY : Lazy.SERIALIZER.copyOf(item);
        } catch (RuntimeException | Error e) {
            // The error's message may quote the item.
            return RecordInput.none("a " + item.getClass().getName() + " cannot be written as JSON ("
                    + e.getClass().getSimpleName() + ")");
        }
    }

    /**
     * Removes the inputs that are not to be kept. Each reason for not keeping one is journaled and reported once, with
     * the first record that it applies to.
     */
    synchronized List<RecordRow> admit(List<RecordRow> rows, Consumer<String> newReasons) {
        List<RecordRow> admitted = new ArrayList<>(rows.size());
        for (RecordRow row : rows) {
            RecordInput input = row.outcome().isFailure() ? row.input() : null;
            if (input != null && input.form() != RecordInput.Form.NONE && !hasRoomFor(input)) {
                input = TOO_MANY;
            }
            if (input != null && input.form() == RecordInput.Form.NONE) {
                if (reasonsTold.add(input.content())) {
                    newReasons.accept(input.content());
                } else {
                    input = null;
                }
            }
            admitted.add(row.withInput(input));
        }
        return admitted;
    }

    private boolean hasRoomFor(RecordInput input) {
        if (!isFull) {
            chars += input.content().length();
            isFull = ++inputs > MOST_INPUTS || chars > MOST_CHARS;
        }
        return !isFull;
    }
}
