package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.TrackedStep;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Puts the run and the step into this thread's SLF4J MDC, and remembers the previous values so that they can be
 * restored.
 */
record Mdc(
        Thread thread, @Nullable String runBefore, @Nullable String stepBefore) {

    private static final String RUN = "etl.run.id";
    private static final String STEP = "etl.step.name";

    static Mdc put(String runId, @Nullable String step) {
        Mdc before = new Mdc(Thread.currentThread(), MDC.get(RUN), MDC.get(STEP));
        set(runId, step);
        return before;
    }

    static Mdc put(TrackedStep step) {
        return put(step.run().id().toString(), step.name());
    }

    void restore() {
        if (Thread.currentThread() == thread) {
            set(runBefore, stepBefore);
        }
    }

    private static void set(@Nullable String runId, @Nullable String step) {
        setOne(RUN, runId);
        setOne(STEP, step);
    }

    private static void setOne(String key, @Nullable String value) {
        if (value == null) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }
}
