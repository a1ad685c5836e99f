package io.etltrail.batch.internal.tracking;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step object tells that its executions do not.
 *
 * @param followsItems whether our item listener is registered on it
 * @param places where it stands in each job that has it, by the job's name
 */
record StepShape(WeakReference<@Nullable Object> step, boolean followsItems, Map<String, Place> places) {

    /**
     * Where a step stands in a job.
     *
     * @param holder the name of the FlowStep that it is in
     * @param flows the named flows between that, or the job, and the step
     */
    record Place(String job, @Nullable String holder, List<String> flows) {

        static Place topOf(String job) {
            return new Place(job, null, List.of());
        }

        /** A builder names the outermost flow after its job or step. */
        Place inFlow(String flow) {
            return flow.equals(job) || flow.equals(holder)
                    ? this
                    : new Place(
                            job,
                            holder,
                            Stream.concat(flows.stream(), Stream.of(flow)).toList());
        }
    }

    Place placeIn(String job) {
        return places.getOrDefault(job, Place.topOf(job));
    }

    static StepShape of(@Nullable Object step, boolean followsItems) {
        return new StepShape(new WeakReference<>(step), followsItems, new ConcurrentHashMap<>());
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

    /** Whether several threads read, so that one may save the reader's place past a chunk that another has yet to commit. */
    boolean readsOnThreads() {
        return Members.is(Members.field(step.get(), "stepOperations"), "TaskExecutorRepeatTemplate");
    }

    private @Nullable Object part(String taskletPart, String name) {
        Object tasklet = Members.field(step.get(), "tasklet");
        return Members.unscoped(
                Members.field(tasklet == null ? step.get() : Members.field(tasklet, taskletPart), name));
    }
}
