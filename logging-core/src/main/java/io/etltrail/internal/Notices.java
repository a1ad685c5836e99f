package io.etltrail.internal;

import java.lang.System.Logger.Level;
import java.util.function.BiConsumer;

/** What we tell the application's own log about ourselves. */
public final class Notices {

    public static final String LOGGER = "io.etltrail";

    private static volatile BiConsumer<Level, String> target = System.getLogger(LOGGER)::log;

    private Notices() {}

    /** For a framework that has a surer way to the application's log than {@link System.Logger}. */
    public static void sendTo(BiConsumer<Level, String> logger) {
        target = logger;
    }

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
            target.accept(level, message);
        }
    }
}
