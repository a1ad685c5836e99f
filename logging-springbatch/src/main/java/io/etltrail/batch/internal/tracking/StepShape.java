package io.etltrail.batch.internal.tracking;

import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a step object tells that its executions do not.
 *
 * @param followsItems whether our item listener is registered on it
 * @param holders the names of the FlowSteps that it is in
 */
record StepShape(WeakReference<@Nullable Object> step, boolean followsItems, Set<String> holders) {

    static StepShape of(@Nullable Object step, boolean followsItems) {
        return new StepShape(new WeakReference<>(step), followsItems, ConcurrentHashMap.newKeySet());
    }

    static StepShape unknown() {
        return of(null, false);
    }

    boolean isManager() {
        return Members.is(step.get(), "PartitionStep");
    }

    /** For a manager, the name that its partitions start with. */
    @Nullable
    String workerName() {
        Object splitter = Members.field(step.get(), "stepExecutionSplitter");
        return splitter == null ? null : (String) Members.call(splitter, "getStepName");
    }

    @Nullable
    Object repository() {
        return Members.field(step.get(), "jobRepository");
    }

    @Nullable
    Object reader() {
        return part("chunkProvider", "itemReader");
    }

    @Nullable
    Object writer() {
        return part("chunkProcessor", "itemWriter");
    }

    /** Whether a rollback puts the items back into the source, as with a JMS queue, to be read anew. */
    boolean rereadsAfterRollback() {
        return Boolean.FALSE.equals(Members.field(Members.field(step.get(), "tasklet"), "buffering"));
    }

    private @Nullable Object part(String taskletPart, String name) {
        Object tasklet = Members.field(step.get(), "tasklet");
        return Members.unscoped(
                Members.field(tasklet == null ? step.get() : Members.field(tasklet, taskletPart), name));
    }
}
