package io.etltrail.spi;

import java.util.OptionalLong;
import java.util.UUID;

/**
 * A log: one named destination of entries. One thread calls it, a batch at a time, and it may block. It throws to be
 * retried: the runtime owns batching and back-off. Its constructor should not touch the destination, which may be down.
 */
public interface LogProvider extends AutoCloseable {

    /**
     * Names the destination, without credentials. What a dead process left for a log goes to a log with the same
     * destination.
     */
    String destination();

    /**
     * The {@link Batch#to()} of the last batch that it has stored from a journal, or 0 if none. Asked at the start and
     * after each failure. A provider that stores this position atomically with the batch gets each entry once. One
     * that returns nothing leaves the position to the runtime, and may get a batch again after a crash.
     */
    default OptionalLong resumeAt(UUID journal) throws Exception {
        return OptionalLong.empty();
    }

    void write(Batch batch) throws Exception;

    /**
     * True for a log that may lose entries, such as syslog. A batch that it keeps failing is dropped and counted, it
     * never keeps the journal from being trimmed, and it gets nothing that a dead process left.
     */
    default boolean isBestEffort() {
        return false;
    }

    /**
     * How many times the provider has found that its open file was deleted or replaced, which causes no error on a
     * write. When the number changes, the loss is reported and {@link #resumeAt} is called again. Unlike the other
     * methods, any thread may call this one.
     */
    default int timesReplaced() {
        return 0;
    }

    @Override
    default void close() {}

    /**
     * Whether the provider wants input checksums that become known only after their step has ended. They arrive as one
     * more entry for the ended step, whose details are marked {@link StepDetails#late late}.
     */
    default boolean takesLateDetails() {
        return false;
    }

    /**
     * Whether the provider wants corrections for records that it got as IN_DOUBT. A correction is a row with the code
     * SETTLED, and with the step and position of the row that it replaces. With false, the provider gets only an event
     * about the correction.
     */
    default boolean takesCorrections() {
        return false;
    }

    /**
     * Whether the provider wants each table's {@link TableLocation}. To find it, the job's connections are asked for
     * their schema.
     */
    default boolean takesTableLocations() {
        return false;
    }
}
