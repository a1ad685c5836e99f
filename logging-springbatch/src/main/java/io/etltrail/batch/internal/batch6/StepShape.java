package io.etltrail.batch.internal.batch6;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.repeat.support.TaskExecutorRepeatTemplate;
import org.springframework.transaction.jta.JtaTransactionManager;

/**
 * The facts that only the {@code Step} object has, and its executions do not: its reader, its writer and its place in
 * the job.
 *
 * @param followsItems whether our item listener is registered on it
 * @param locations its place in each job that contains it, by the job's name
 */
record StepShape(WeakReference<@Nullable Object> step, boolean followsItems, Map<String, StepLocation> locations) {

    /**
     * A step's place in a job.
     *
     * @param enclosing the name of the FlowStep that contains it
     * @param flows the named flows between that FlowStep, or the job, and the step
     */
    record StepLocation(String job, @Nullable String enclosing, List<String> flows) {

        static StepLocation topOf(String job) {
            return new StepLocation(job, null, List.of());
        }

        /** A builder names the outermost flow after its job or step. */
        StepLocation inFlow(String flow) {
            return flow.equals(job) || flow.equals(enclosing)
                    ? this
                    : new StepLocation(
                            job,
                            enclosing,
                            Stream.concat(flows.stream(), Stream.of(flow)).toList());
        }
    }

    StepLocation locationIn(String job) {
        return locations.getOrDefault(job, StepLocation.topOf(job));
    }

    static StepShape of(@Nullable Object step, boolean followsItems) {
        return new StepShape(new WeakReference<>(step), followsItems, new ConcurrentHashMap<>());
    }

    static StepShape unknown() {
        return of(null, false);
    }

    /** The step's own name, without the suffix of a partition. Null if we do not have the step object. */
    @Nullable
    String name() {
        return step.get() instanceof AbstractStep known ? known.getName() : null;
    }

    boolean isManager() {
        return step.get() instanceof PartitionStep;
    }

    /** For a manager, the name that its partitions start with. */
    @Nullable
    String workerName() {
        return PrivateField.PARTITION_SPLITTER.of(step.get()) instanceof StepExecutionSplitter splitter
                ? splitter.getStepName()
                : null;
    }

    @Nullable
    JobRepository repository() {
        return (JobRepository) PrivateField.STEP_REPOSITORY.of(step.get());
    }

    @Nullable
    Object reader() {
        return Delegates.targetOf(
                step.get() instanceof TaskletStep
                        ? PrivateField.TASKLET_READER.of(PrivateField.TASKLET_PROVIDER.of(tasklet()))
                        : PrivateField.CHUNK_READER.of(step.get()));
    }

    @Nullable
    Object writer() {
        return step.get() instanceof TaskletStep
                ? PrivateField.TASKLET_WRITER.of(PrivateField.TASKLET_PROCESSOR.of(tasklet()))
                : PrivateField.CHUNK_WRITER.of(step.get());
    }

    /** Whether a JTA transaction manager commits for the step, which its connections never see. */
    boolean hasGlobalTransactions() {
        PrivateField manager = step.get() instanceof TaskletStep
                ? PrivateField.TASKLET_TRANSACTION_MANAGER
                : PrivateField.CHUNK_TRANSACTION_MANAGER;
        return Delegates.targetOf(manager.of(step.get())) instanceof JtaTransactionManager;
    }

    /** Whether a rollback puts the items back into the source, as with a JMS queue, to be read anew. */
    boolean rereadsAfterRollback() {
        return Boolean.FALSE.equals(PrivateField.TASKLET_BUFFERING.of(tasklet()));
    }

    /** Whether several threads may read, so that one saves the reader's place past a chunk that another has yet to commit. */
    @SuppressWarnings({"removal", "deprecation"}) // Version 6 deprecates the tasklet engine's threads.
    boolean mayReadOnThreads() {
        Object loop = PrivateField.TASKLET_LOOP.of(step.get());
        return step.get() instanceof TaskletStep && (loop == null || loop instanceof TaskExecutorRepeatTemplate);
    }

    private @Nullable Object tasklet() {
        return step.get() instanceof TaskletStep tasklets ? tasklets.getTasklet() : null;
    }
}
