package io.etltrail.batch.internal.batch6;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.launch.JobLauncher;
import org.springframework.batch.core.listener.ChunkListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.core.Ordered;
import org.springframework.core.retry.RetryListener;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.Retryable;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.util.ClassUtils;

/** The calls that differ between Spring Batch 6 and 5.2 in more than a package name. */
@SuppressWarnings({"removal", "deprecation"}) // Version 6 deprecates the launcher and the tasklet engine's callback.
final class BatchVersion {
    static final String TESTED_MAJOR = "6";

    private BatchVersion() {}

    static @Nullable Class<?> chunkEngine() {
        return ChunkOrientedStep.class;
    }

    /**
     * Returns the class of the local-chunking writer, or null if it is absent. It is in an optional module in 6.0, and
     * in the core from 6.1.
     */
    static @Nullable Class<?> localChunkingWriter() {
        ClassLoader loader = ChunkOrientedStep.class.getClassLoader();
        return Stream.of("core.step.item", "integration.chunk")
                .map(place -> "org.springframework.batch." + place + ".ChunkTaskExecutorItemWriter")
                .filter(name -> ClassUtils.isPresent(name, loader))
                .findFirst()
                .map(name -> ClassUtils.resolveClassName(name, loader))
                .orElse(null);
    }

    static boolean isLauncher(Object bean) {
        return bean instanceof JobLauncher;
    }

    static Collection<JobExecution> running(JobRepository repository, String job) {
        return repository.findRunningJobExecutions(job);
    }

    /** Returns an empty collection if the repository has no such execution. */
    static Collection<StepExecution> stepsOf(JobRepository repository, String job, long instanceId, long executionId) {
        try {
            JobExecution execution = repository.getJobExecution(executionId);
            return execution == null ? List.of() : execution.getStepExecutions();
        } catch (EmptyResultDataAccessException absent) {
            return List.of();
        }
    }

    static Map<String, Object> parameters(JobExecution execution) {
        Map<String, Object> values = new LinkedHashMap<>();
        execution.getJobParameters().forEach(each -> values.put(each.name(), each.value()));
        return values;
    }

    /**
     * Registers the listeners on a step of the chunk engine, and returns false for any other step. That engine retries
     * inside one transaction, so only a retry listener can see its retries.
     */
    @SuppressWarnings("unchecked")
    static boolean listenToChunkEngine(AbstractStep step, ItemListener items, Runnable onRetry) {
        if (!(step instanceof ChunkOrientedStep<?, ?>)) {
            return false;
        }
        ChunkOrientedStep<Object, Object> chunks = (ChunkOrientedStep<Object, Object>) step;
        chunks.registerItemReadListener(items);
        chunks.registerItemProcessListener(items);
        chunks.registerItemWriteListener(items);
        chunks.registerSkipListener(items);
        chunks.registerRetryListener(new RetryListener() {
            @Override
            public void beforeRetry(RetryPolicy policy, Retryable<?> retryable) {
                onRetry.run();
            }
        });
        return true;
    }

    static void beforeEachChunk(TaskletStep step, Consumer<ChunkContext> action) {
        step.registerChunkListener(new ChunkStart(action));
    }

    private record ChunkStart(Consumer<ChunkContext> action) implements ChunkListener<Object, Object>, Ordered {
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
