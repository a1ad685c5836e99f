package io.etltrail.batch.internal.batch6;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The reference to our run that is kept in a job's execution context. A remote worker uses it to find its run. A
 * restart, which inherits the context, uses it to find the run that it resumes.
 */
record RunReference(UUID runId, String executionId, Instant startedAt) {

    private static final String KEY = "etltrail.run";

    static @Nullable RunReference in(BatchJob job) {
        if (!(job.context().get(KEY) instanceof String text)) {
            return null;
        }
        String[] parts = text.split(" ", 3);
        return new RunReference(UUID.fromString(parts[0]), parts[1], Instant.parse(parts[2]));
    }

    static void removeFrom(BatchJob job) {
        job.context().remove(KEY);
    }

    /** Stores it as a string, which every context serializer supports. */
    void putInto(BatchJob job) {
        job.context().put(KEY, runId + " " + executionId + " " + startedAt);
    }

    boolean isOf(BatchJob job) {
        return executionId.equals(String.valueOf(job.id()));
    }
}
