package io.etltrail.internal.capture;

import io.etltrail.CaptureLevel;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the lines of one logging framework to one trail. */
public interface LoggingHook {

    /** Hooks into every logger. It is called before each run, since the application may configure its logging anew. */
    void attach();

    void detach();

    /** Is called for each line, on the thread that logs it. It never throws. */
    interface Listener {
        void logged(CaptureLevel level, String logger, Supplier<@Nullable String> message, @Nullable Throwable error);
    }

    /** Found by {@link java.util.ServiceLoader}. */
    interface Factory {
        /** A hook for each framework that the application uses, not yet attached. */
        List<LoggingHook> hooksFor(Listener listener);
    }
}
