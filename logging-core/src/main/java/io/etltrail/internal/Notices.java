package io.etltrail.internal;

import java.lang.System.Logger.Level;

/** What we tell the application's own log about ourselves. */
public final class Notices {

    private static final System.Logger LOGGER = System.getLogger("io.etltrail");

    private Notices() {}

    public static void info(String message) {
        log(Level.INFO, message);
    }

    public static void warn(String message) {
        log(Level.WARNING, message);
    }

    private static void log(Level level, String message) {
        if (Jvm.isExiting()) {
            // java.util.logging drops its handlers in a shutdown hook of its own.
            System.err.println("EtlTrail " + level + ": " + message);
        } else {
            LOGGER.log(level, message);
        }
    }
}
