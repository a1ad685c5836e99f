package io.etltrail.batch5.internal;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ChunkListener;
import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.JobInstance;
import org.springframework.batch.core.StepExecution;
import org.springframework.batch.core.launch.JobLauncher;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.dao.JobExecutionDao;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.core.Ordered;

/** What Spring Batch 5.2 does differently from 6. It has neither the chunk engine nor local chunking. */
final class BatchVersion {
    static final String TESTED_MAJOR = "5";

    private BatchVersion() {}

    static @Nullable Class<?> chunkEngine() {
        return null;
    }

    static @Nullable Class<?> localChunkingWriter() {
        return null;
    }

    static boolean isLauncher(Object bean) {
        return bean instanceof JobLauncher;
    }

    /** The {@code JobRepository} of 5.2 has no query for running executions, so this asks its DAO. */
    static Collection<JobExecution> running(JobRepository repository, String job) {
        return PrivateField.REPOSITORY_EXECUTIONS.of(Delegates.targetOf(repository)) instanceof JobExecutionDao dao
                ? dao.findRunningJobExecutions(job)
                : List.of();
    }

    /** Returns an empty collection if the repository has no such execution. */
    static Collection<StepExecution> stepsOf(JobRepository repository, String job, long instanceId, long executionId) {
        return repository.findJobExecutions(new JobInstance(instanceId, job)).stream()
                .filter(execution -> execution.getId() == executionId)
                .flatMap(execution -> execution.getStepExecutions().stream())
                .toList();
    }

    static Map<String, Object> parameters(JobExecution execution) {
        Map<String, Object> values = new LinkedHashMap<>();
        execution.getJobParameters().getParameters().forEach((name, each) -> values.put(name, each.getValue()));
        return values;
    }

    static boolean listenToChunkEngine(AbstractStep step, ItemListener items, Runnable onRetry) {
        return false;
    }

    static void beforeEachChunk(TaskletStep step, Consumer<ChunkContext> action) {
        step.registerChunkListener(new ChunkStart(action));
    }

    private record ChunkStart(Consumer<ChunkContext> action) implements ChunkListener, Ordered {
        @Override
        public void beforeChunk(ChunkContext context) {
            action.accept(context);
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }
}
