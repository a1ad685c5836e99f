package io.etltrail.internal.watch;

import java.util.function.Consumer;
import java.util.function.Predicate;

/** The step that a thread works for, and the listener that receives that thread's statements. */
public record StepWatcher(StepSql step, SqlListener listener) {

    void tell(Consumer<SqlListener> callback) {
        ask(
                each -> {
                    callback.accept(each);
                    return true;
                },
                true);
    }

    /** The listener's answer, or the fallback if it throws or its step has ended. */
    boolean ask(Predicate<SqlListener> question, boolean fallback) {
        try {
            return step.hasEnded() ? fallback : question.test(listener);
        } catch (Throwable fault) {
            step.report(fault);
            return fallback;
        }
    }
}
