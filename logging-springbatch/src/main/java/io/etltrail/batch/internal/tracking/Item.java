package io.etltrail.batch.internal.tracking;

import io.etltrail.Operation;
import io.etltrail.Phase;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One position in a step's input, until it has its outcome. Items are matched by identity: keys and equals() repeat. */
final class Item {

    final long position;
    final long readAtMs;
    final @Nullable Object input;

    /** Whether the item has the key property, even if its value is null. */
    boolean keyed;

    @Nullable
    String key;

    Map<String, String> attributes = Map.of();

    /** What its own last attempt threw. */
    @Nullable
    Throwable error;

    Phase errorPhase = Phase.READ;

    /** Whether a writer has been handed it. */
    boolean offered;

    /** Whether a transaction has rolled back while it was open. */
    boolean undone;

    /** Whether a writer has had it in a transaction that could not take it back. */
    boolean mayBeInTarget;

    boolean settled;

    // These hold for one transaction.

    boolean processed;
    boolean written;

    @Nullable
    Operation operation;

    /** What user code has said of it. */
    @Nullable
    RecordRow reported;

    private @Nullable Object output;
    private @Nullable List<Object> earlierOutputs;

    Item(long position, long readAtMs, @Nullable Object input) {
        this.position = position;
        this.readAtMs = readAtMs;
        this.input = input;
        output = input;
    }

    /** A retry may make a new output, while the tasklet engine still holds an earlier one. */
    void became(Object result) {
        if (output != null && output != input && output != result) {
            if (earlierOutputs == null) {
                earlierOutputs = new ArrayList<>();
            }
            earlierOutputs.add(output);
        }
        output = result;
    }

    boolean isWrittenAs(Object written) {
        return output == written
                || (earlierOutputs != null && earlierOutputs.stream().anyMatch(each -> each == written));
    }

    void failed(Phase phase, Throwable thrown) {
        errorPhase = phase;
        error = thrown;
    }

    void resetAttempt() {
        processed = false;
        written = false;
        operation = null;
        reported = null;
    }
}
