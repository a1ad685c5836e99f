package io.etltrail.spi;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The run or step that an entry is about.
 *
 * @param stepId null if it is the run itself
 * @param name the step's name, or the job's
 */
public record Source(
        UUID runId,
        String jobName,
        Instant runStartedAt,
        @Nullable UUID stepId,
        String name) {

    /** The id of the step, or of the run. */
    public UUID id() {
        return stepId == null ? runId : stepId;
    }

    /** The SourceID of the job's own events, which is the same in every run. */
    public UUID jobId() {
        return UUID.nameUUIDFromBytes(jobName.getBytes(StandardCharsets.UTF_8));
    }
}
