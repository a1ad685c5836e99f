package io.etltrail.batch.internal.batch6;

import java.util.function.Predicate;

/**
 * Finds out from the stack which part of Spring Batch made the current call. A stack walk takes microseconds, so
 * callers cache the result.
 */
final class CallStack {
    private static final String CORE = "org.springframework.batch.core.";

    private CallStack() {}

    static boolean isInStopRequest() {
        return anyInThisStep(frame -> frame.getClassName().startsWith(CORE + "launch.")
                && frame.getMethodName().equals("stop"));
    }

    static boolean isInListener() {
        return anyInThisStep(frame -> frame.getClassName().startsWith(CORE + "listener."));
    }

    static boolean isInRepository() {
        return anyInThisStep(frame -> frame.getClassName().startsWith(CORE + "repository."));
    }

    /** Stops at the innermost step, because the frames below it belong to the code that launched the job. */
    private static boolean anyInThisStep(Predicate<StackWalker.StackFrame> wanted) {
        return StackWalker.getInstance()
                .walk(frames -> frames.takeWhile(frame -> !frame.getClassName().equals(CORE + "step.AbstractStep"))
                        .anyMatch(wanted));
    }
}
