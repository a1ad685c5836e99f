package io.etltrail.internal.store;

import io.etltrail.spi.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the store knows of dead processes, and of the chunks that they left in doubt. */
public interface CrashStore {

    /**
     * What recovery needs to know of a run.
     *
     * @param awaitedJournals the journals of the run and its steps whose process is not proven to have finished with
     *     them
     * @param isOver whether the run and all its steps are proven to be over
     * @param abandonedAt when an operator last abandoned it, having been told that this permits a restart
     */
    record RunLife(
            boolean isOver,
            List<UUID> awaitedJournals,
            Map<String, Instant> stepStarts,
            @Nullable Instant abandonedAt) {}

    /** Throws unless the store can be used. */
    void ping();

    Optional<RunLife> lifeOf(UUID runId);

    /** The ids of the job's chunks in doubt, by the ids of their steps. */
    Map<UUID, String> chunksInDoubt(String job);

    /**
     * Settles the step's chunk, unless another process has. The corrections for the other logs are handed over before
     * the store commits: a crash may repeat them, and never loses them.
     */
    void settle(UUID stepId, boolean committed, Consumer<List<Entry>> corrections);
}
