package io.etltrail.providers.internal.capture;

import io.etltrail.internal.Notices;
import io.etltrail.internal.capture.LoggingHook;
import java.util.ArrayList;
import java.util.List;

/** Finds the logging frameworks that the application uses. */
public final class LoggingHooks implements LoggingHook.Factory {

    @Override
    public List<LoggingHook> hooksFor(LoggingHook.Listener listener) {
        List<LoggingHook> hooks = new ArrayList<>();
        if (isPresent("ch.qos.logback.classic.LoggerContext")) {
            LogbackHook.ifInUse(listener).ifPresent(hooks::add);
        }
        if (isPresent("org.apache.logging.log4j.core.LoggerContext")) {
            Log4jHook.ifInUse(listener).ifPresent(hooks::add);
        }
        if (hooks.isEmpty()) {
            Notices.warn("The setting 'capture' has no effect. It needs Logback, or Log4j 2 without an asynchronous"
                    + " context selector.");
        }
        return hooks;
    }

    private static boolean isPresent(String className) {
        try {
            Class.forName(className, false, LoggingHooks.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException | LinkageError absent) {
            return false;
        }
    }
}
