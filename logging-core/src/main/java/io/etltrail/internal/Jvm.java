package io.etltrail.internal;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Facts about this process. */
public final class Jvm {

    public static final String COMPUTER = computer();
    public static final String OPERATOR = System.getProperty("user.name", "unknown");

    public static final boolean IS_ON_WINDOWS =
            System.getProperty("os.name", "").startsWith("Windows");

    private static final Thread NEVER_A_HOOK = new Thread("etltrail-probe");

    private Jvm() {}

    public static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(NEVER_A_HOOK);
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }

    /**
     * Whether SIGTERM, SIGINT or SIGHUP has come: the JVM then waits for its hooks on a thread named for the signal.
     */
    public static boolean wasSignalled() {
        return isExiting()
                && Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().matches("SIG(TERM|INT|HUP) handler"));
    }

    public static Thread startDaemon(String name, Runnable body) {
        Thread thread = daemon(name, body);
        thread.start();
        return thread;
    }

    public static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Asks the resolver last, as it can take seconds. */
    private static String computer() {
        try {
            Path kernel = Path.of("/proc/sys/kernel/hostname");
            if (Files.isReadable(kernel)) {
                return Files.readAllLines(kernel).get(0).strip();
            }
            String windows = System.getenv("COMPUTERNAME");
            return windows != null ? windows : InetAddress.getLocalHost().getHostName();
        } catch (IOException | RuntimeException e) {
            return "unknown";
        }
    }
}
