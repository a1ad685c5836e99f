package io.etltrail.batch.internal.tracking;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** What must be compiled against one version of Spring Batch. */
public interface Binding {

    /** Version 6 moved the job into a package of its own. */
    static boolean isBatch6(@Nullable ClassLoader loader) {
        return ClassUtils.isPresent("org.springframework.batch.core.job.Job", loader);
    }

    /** A job and step listener that comes before all others. */
    Object scopeListener(Hook hook);

    /** A read, process, write and skip listener. */
    Object itemListener(ItemEvents.Source source);

    /** A chunk listener for the tasklet engine. */
    Object chunkListener(ItemEvents.Source source);

    /** A listener for the chunk engine's retries, which happen inside one transaction. */
    default Object retryListener(ItemEvents.Source source) {
        throw new UnsupportedOperationException("This version has no chunk engine.");
    }

    @Nullable
    Object currentStepExecution();

    Map<String, Object> parameters(Object jobExecution);
}
