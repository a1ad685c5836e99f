package io.etltrail.internal.policy;

import io.etltrail.internal.Partitions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which jobs and steps a setting is for.
 *
 * @param job null for every job
 * @param step null for the job itself
 */
public record Selector(@Nullable String job, @Nullable String step) {

    public static final Selector ALL = new Selector(null, null);

    /** The selectors that name this job, or this step of it, from the widest to the narrowest. */
    static List<Selector> naming(String job, @Nullable String step) {
        if (step == null) {
            return List.of(new Selector(job, null));
        }
        String worker = Partitions.workerOf(step); // What is set for it holds for each partition.
        return List.of(
                new Selector(null, worker),
                new Selector(job, worker),
                new Selector(null, step),
                new Selector(job, step));
    }
}
