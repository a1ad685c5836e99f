package io.etltrail.internal.delivery;

import io.etltrail.Health;
import io.etltrail.internal.journal.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where runs and steps put their frames. */
@FunctionalInterface
public interface FrameSink {

    /** For a log that is switched off. */
    FrameSink NOWHERE = frame -> 0;

    /** Returns the frame's position. */
    long append(Frame frame) throws IOException;

    /** Null if there is no journal. */
    default @Nullable UUID journalId() {
        return null;
    }

    /** Where a step may put what does not fit in memory. */
    default Path scratchFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /**
     * Whether the calling thread is delivering to one of this trail's providers. What it logs is ignored, to prevent an
     * endless loop.
     */
    default boolean isOwnThread() {
        return false;
    }

    default Health health() {
        return new Health(List.of(), null, 0);
    }

    /** Checks at once whether the home or a log's file has been deleted. Otherwise that is checked every second. */
    default void lookForDeletions() {}

    /** The latest deletion that has destroyed a part of the log, or null. It costs one volatile read. */
    default DeletionNotes.@Nullable Loss lastLoss() {
        return null;
    }

    /** Waits, while they make progress, until the logs have all that was appended. */
    default void flush() {}

    /** Waits, for a limited time, until the store has what dead processes left in the home. */
    default void awaitDeadJournals() {}

    /** Waits until the store has this journal and those of dead processes, and returns whether it has them all. */
    default boolean flushStore() {
        return false;
    }

    /**
     * Logs the open runs, except the spared ones, as ABANDONED because the process is exiting. The sink stays open for
     * what they still append.
     */
    default void abandon(long atMs, Set<UUID> spared) {}

    default void close() {}
}
