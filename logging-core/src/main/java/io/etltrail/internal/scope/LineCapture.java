package io.etltrail.internal.scope;

import io.etltrail.CaptureLevel;
import io.etltrail.internal.Notices;
import io.etltrail.internal.capture.LoggingHook;
import io.etltrail.internal.watch.SqlWatch;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each line of the application's logging to the step that its thread works for. */
final class LineCapture implements LoggingHook.Listener {
    /**
     * Set while a line is being captured. If an observer of that event logs a line, capturing it too would loop for
     * ever.
     */
    private static final ThreadLocal<@Nullable Boolean> IS_KEEPING = new ThreadLocal<>();

    private final TrailRuntime runtime;
    private final CaptureLevel threshold;
    private final List<LoggingHook> hooks;
    private final AtomicBoolean hasFailed = new AtomicBoolean();

    LineCapture(TrailRuntime runtime, CaptureLevel threshold, LoggingHook.Factory factory) {
        this.runtime = runtime;
        this.threshold = threshold;
        hooks = factory.hooksFor(this);
    }

    synchronized void attach() {
        if (!runtime.isClosed()) {
            hooks.forEach(hook -> quietly(hook::attach));
        }
    }

    synchronized void detach() {
        hooks.forEach(hook -> quietly(hook::detach));
    }

    @Override
    public void logged(
            CaptureLevel level, String logger, Supplier<@Nullable String> message, @Nullable Throwable error) {
        if (!threshold.includes(level)
                || logger.equals(Notices.LOGGER)
                || IS_KEEPING.get() != null
                || runtime.sink().isOwnThread()) {
            return;
        }
        IS_KEEPING.set(true);
        try {
            quietly(() -> {
                if (SqlWatch.stepOfThread() instanceof StepScope step && step.runtime == runtime) {
                    step.capturedLines().add(level, logger, message, error);
                }
            });
        } finally {
            IS_KEEPING.remove();
        }
    }

    private void quietly(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | LinkageError | StackOverflowError fault) {
            if (!hasFailed.getAndSet(true)) {
                Notices.warn("Not every line of the application's logging can be captured: "
                        + runtime.options().redactor().rootCause(fault));
            }
        }
    }
}
