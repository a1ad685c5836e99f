package io.etltrail.batch.internal.tracking;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JobExecution. */
final class BatchJob extends Execution {

    BatchJob(Object raw) {
        super(raw, "Job");
    }

    String name() {
        return Members.get(instance(), "getJobName").toString();
    }

    @Nullable
    Object instanceId() {
        return Members.call(instance(), "getId");
    }

    List<BatchStep> steps() {
        return Members.list(Members.call(raw, "getStepExecutions")).stream()
                .map(BatchStep::new)
                .toList();
    }

    void saveContext(Object repository) {
        Members.call(repository, "updateExecutionContext", raw);
    }

    /** A step as the repository has it, which for a remote worker is more than this process knows. */
    @Nullable
    BatchStep reload(Object repository, String stepName) {
        Object step = Members.call(repository, "getLastStepExecution", instance(), stepName);
        return step == null ? null : new BatchStep(step);
    }

    private Object instance() {
        return Members.get(raw, "getJobInstance");
    }
}
