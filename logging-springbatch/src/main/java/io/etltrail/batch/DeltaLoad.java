package io.etltrail.batch;

import io.etltrail.Watermark;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Makes a step a delta load. Before the step starts, its window is put into the job's execution context as
 * {@code <watermark>.from} and {@code <watermark>.to}. With Spring Boot, declare it as a bean.
 *
 * @param job null for the step of that name in any job
 * @param newest gives the source's newest value, or null if the source is empty
 */
public record DeltaLoad<T extends Comparable<? super T>>(
        @Nullable String job, String step, Watermark<T> watermark, Callable<@Nullable T> newest) {

    public DeltaLoad(String step, Watermark<T> watermark, Callable<@Nullable T> newest) {
        this(null, step, watermark, newest);
    }
}
