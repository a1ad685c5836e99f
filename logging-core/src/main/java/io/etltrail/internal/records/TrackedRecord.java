package io.etltrail.internal.records;

import io.etltrail.Operation;
import io.etltrail.Phase;
import io.etltrail.internal.policy.CauseChain;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record of a step's input, kept until its chunk is done. Items are matched to it by identity, since keys can
 * repeat.
 */
final class TrackedRecord {
    /** How far the record has come in the current transaction. */
    enum Stage {
        READ,
        PROCESSED,
        /** The writer is writing it, or has thrown. */
        OFFERED,
        /** The writer has returned. */
        WRITTEN,
        /** The framework will make no more callbacks about it. */
        GONE
    }

    /** What earlier transactions that failed did with the record. */
    enum EarlierAttempts {
        NONE,
        UNDONE,
        MAY_BE_IN_TARGET
    }

    /** The exception that the record itself caused in its last attempt. */
    record Failure(Phase phase, Throwable error) {}

    /**
     * The fields that few records need. They are in a separate object, so that a very large chunk takes little memory.
     */
    static final class Extras {
        Map<String, String> attributes = Map.of();

        @Nullable
        Amounts amounts;

        /** The input to store if the record fails. */
        @Nullable
        RecordInput kept;

        @Nullable
        Failure failure;

        /** Whether the writer removed it from the chunk in its last attempt, which then failed. */
        boolean wasRemoved;

        /** Why its last transaction did not write it, if that was no fault of its own. */
        RecordRow.@Nullable Rejection undoneBecause;

        /** The row that user code has reported for it in this transaction. */
        @Nullable
        RecordRow reported;

        /** Its own pending write, which leaves it in doubt if the process dies before its next attempt. */
        @Nullable
        TransactionWrites pendingAlone;

        /** In a repair run, the original failure that this record loads again. */
        @Nullable
        String repairOf;

        final List<Object> earlierOutputs = new ArrayList<>(0);
    }

    private static final Extras NO_EXTRAS = new Extras();

    final long position;
    final long readAtMs;
    final @Nullable Object input;
    final RecordRow.@Nullable Origin origin;

    Stage stage = Stage.READ;
    EarlierAttempts earlierAttempts = EarlierAttempts.NONE;

    /**
     * Whether its outcome is logged. The framework may still retry it, as when its write committed but its chunk
     * failed.
     */
    boolean isLogged;

    /** Whether the item has the key property, even if its value is null. */
    boolean isKeyed;

    @Nullable
    String key;

    /** The kind of write in this transaction, if the settings or one of EtlTrail's writers gave it. */
    @Nullable
    Operation operation;

    private @Nullable Object output;
    private Extras extras = NO_EXTRAS;

    TrackedRecord(long position, long readAtMs, @Nullable Object input, RecordRow.@Nullable Origin origin) {
        this.position = position;
        this.readAtMs = readAtMs;
        this.input = input;
        this.origin = origin;
        output = input;
    }

    TrackedRecord keeping(@Nullable RecordInput kept) {
        if (kept != null) {
            extrasToChange().kept = kept;
        }
        return this;
    }

    /** For reading only: records without extras share one instance. Use {@link #extrasToChange} to set a field. */
    Extras extras() {
        return extras;
    }

    Extras extrasToChange() {
        if (extras == NO_EXTRAS) {
            extras = new Extras();
        }
        return extras;
    }

    @Nullable
    Object output() {
        return output;
    }

    /**
     * Sets the processor's output. Earlier outputs are kept, since after a retry the framework may still refer to one.
     */
    void became(Object result) {
        if (output != null && output != input && output != result) {
            extrasToChange().earlierOutputs.add(output);
        }
        output = result;
    }

    boolean isWrittenAs(Object item) {
        return output == item
                || (extras != NO_EXTRAS && extras.earlierOutputs.stream().anyMatch(each -> each == item));
    }

    boolean awaitsWriter() {
        return stage == Stage.READ || stage == Stage.PROCESSED;
    }

    boolean hasFailed() {
        return extras.failure != null;
    }

    boolean wasInterrupted() {
        Failure failure = extras.failure;
        return failure != null
                && CauseChain.rootFirst(failure.error()).stream().anyMatch(InterruptedException.class::isInstance);
    }

    boolean isReportedAsWritten() {
        return extras.reported != null && extras.reported.outcome().isWritten();
    }

    void failed(Phase phase, Throwable error) {
        extrasToChange().failure = new Failure(phase, error);
    }

    void forgetFailure() {
        if (extras != NO_EXTRAS) {
            extras.failure = null;
            extras.wasRemoved = false;
        }
    }

    void forgetReport() {
        if (extras != NO_EXTRAS) {
            extras.reported = null;
        }
    }

    void forgetTransaction() {
        stage = Stage.READ;
        operation = null;
        forgetReport();
    }
}
