package io.etltrail.batch.internal.tracking;

import io.etltrail.Status;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * A JobExecution or StepExecution. Two are equal only if they are the same object, because the resourceless repository
 * gives all of them the same id.
 */
class Execution {

    final Object raw;
    private final String kind;

    /** The kind is "Job" or "Step". */
    Execution(Object raw, String kind) {
        this.raw = raw;
        this.kind = kind;
    }

    @Nullable
    Object id() {
        return Members.call(raw, "getId");
    }

    String batchStatus() {
        return Members.get(raw, "getStatus").toString();
    }

    /** Batch's UNKNOWN is a failure. */
    Status endStatus() {
        return switch (batchStatus()) {
            case "COMPLETED" -> Status.SUCCEEDED;
            case "STOPPED", "STOPPING" -> Status.STOPPED;
            default -> Status.FAILED;
        };
    }

    /** For an end that has no exception to explain it. */
    String endReason() {
        return "Spring Batch ended it as " + batchStatus() + " with the exit code "
                + Members.get(Members.get(raw, "getExitStatus"), "getExitCode") + ".";
    }

    @Nullable
    Throwable failure() {
        List<?> failures = Members.list(Members.call(raw, "getFailureExceptions"));
        return failures.isEmpty() ? null : (Throwable) failures.get(0);
    }

    @Nullable
    Instant startTime() {
        return time("getStartTime");
    }

    @Nullable
    Instant endTime() {
        return time("getEndTime");
    }

    @Nullable
    Object contextValue(String key) {
        return Members.call(context(), "get", key);
    }

    @SuppressWarnings("unchecked")
    Set<Map.Entry<String, Object>> contextEntries() {
        return (Set<Map.Entry<String, Object>>) Members.get(context(), "entrySet");
    }

    void putInContext(String key, Object value) {
        Members.call(context(), "put", key, value);
    }

    void removeFromContext(String key) {
        Members.call(context(), "remove", key);
    }

    /**
     * Runs the action when Batch lets go of the execution. That is after every listener has had its say on the status,
     * and it happens even when a listener throws or the repository is down. Tells whether it could be arranged.
     */
    boolean onRelease(Runnable action) {
        Class<?> manager = ClassUtils.resolveClassName(
                "org.springframework.batch.core.scope.context." + kind + "SynchronizationManager",
                raw.getClass().getClassLoader());
        Object context = Members.call(manager, "getContext");
        // Executions that are equals() share one context, and whichever ends first releases it.
        if (context == null || Members.call(context, "get" + kind + "Execution") != raw) {
            return false;
        }
        Runnable onceEnded = () -> {
            if (endTime() != null) {
                action.run();
            }
        };
        Members.call(context, "registerDestructionCallback", "etltrail", onceEnded);
        return true;
    }

    private Object context() {
        return Members.get(raw, "getExecutionContext");
    }

    private @Nullable Instant time(String getter) {
        return Members.call(raw, getter) instanceof LocalDateTime local
                ? local.atZone(ZoneId.systemDefault()).toInstant()
                : null;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Execution execution && execution.raw == raw;
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(raw);
    }
}
