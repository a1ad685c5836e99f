package io.etltrail.spi;

import java.util.OptionalLong;
import java.util.UUID;

/**
 * A log: one named destination of entries. One thread calls it, a batch at a time, and it may block. It throws to be retried: the
 * runtime owns batching and back-off. Its constructor should not touch the destination, which may be down.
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
     * True for a log that may lose entries, such as syslog. A batch that it keeps failing is dropped and counted, it never
     * keeps the journal from being trimmed, and it gets nothing that a dead process left.
     */
    default boolean isBestEffort() {
        return false;
    }

    /**
     * How often it has found the file that it keeps open deleted or replaced, after which writing goes on without an
     * error. When the number changes, the loss is reported and {@link #resumeAt} is asked again. Unlike the other
     * methods, any thread may call it.
     */
    default int timesReplaced() {
        return 0;
    }

    @Override
    default void close() {}

    /**
     * Whether it also wants the checksums that become known only after their step has ended. They come as one more entry
     * of the ended step, whose details are {@link StepDetails#late late}.
     */
    default boolean takesLateDetails() {
        return false;
    }

    /**
     * Whether it also wants the rows that correct records which it was given as IN_DOUBT. Each has the step and position
     * of the row that it replaces, and the code SETTLED. Without them, only an event tells of the correction.
     */
    default boolean takesCorrections() {
        return false;
    }

    /** Whether it wants each table's server and full name, for which the job's connections are asked for the schema. */
    default boolean takesTableLocations() {
        return false;
    }
}
