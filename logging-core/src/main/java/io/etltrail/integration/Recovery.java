package io.etltrail.integration;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells which runs have died, and settles the chunks that they left in doubt. The store may be down, so call
 * {@link #deathOf} and {@link #settleChunks} only inside {@link #inBackground}.
 */
public interface Recovery {

    /**
     * The proof that a run, and each of its steps that the store knows, will do no more work.
     *
     * @param stepStarts when the last step of each name started
     * @param abandonedAt when an operator confirmed that all its workers are dead, including those that are not listed;
     *     null if nobody has
     */
    record Death(Map<String, Instant> stepStarts, @Nullable Instant abandonedAt) {}

    /** A task that was started with {@link Recovery#inBackground}. */
    interface Work {
        /**
         * Waits for the task, until the limit has passed since the task's start. The wait ends sooner if the store does
         * not answer.
         */
        void await(Duration limit);
    }

    /** Whether the settings allow a dead run to be marked as failed in the framework's own tables. */
    boolean isEnabled();

    /**
     * Runs the work on a new thread, once the journals that dead processes left in the home have reached the store. If
     * the store is down, the work is skipped.
     */
    Work inBackground(Runnable work);

    /** Returns the proof that the run is dead, or null if there is none. Missed heartbeats alone are no proof. */
    @Nullable
    Death deathOf(UUID runId);

    /**
     * Gives final outcomes to the records of the job's chunks that dead processes left in doubt. Each chunk is settled
     * only once.
     *
     * @param endOf is given a {@link Framework#chunkId}, and returns whether that chunk committed or rolled back, or
     *     UNKNOWN if that is not certain
     */
    void settleChunks(String job, Function<String, TransactionListener.End> endOf);
}
