package io.etltrail.internal.scope;

import io.etltrail.internal.Jvm;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Finds the application's shutdown hooks, any of which may be waiting for a job to end. The JVM does not list them, so
 * they are recognised by thread id. Ids grow as threads are created, and a hook is a thread that was created before the
 * exit but not started until then.
 */
final class OtherShutdownHooks {

    static final String OWN_NAME = "etltrail-exit";

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
    private static final Duration POLL = Duration.ofMillis(50);

    private record Threads(long nextId, Set<Long> started) {}

    private volatile Threads beforeExit = new Threads(0, Set.of());

    void keepLookingUntil(BooleanSupplier isClosed) {
        look();
        Jvm.startDaemon("etltrail-hooks", () -> {
            do {
                LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            } while (!isClosed.getAsBoolean() && look());
        });
    }

    /** Records which threads are running. Returns false once the JVM has begun to exit. */
    private boolean look() {
        long nextId = new Thread("etltrail-probe").getId();
        Set<Long> started = alive().stream().map(Thread::getId).collect(Collectors.toSet());
        if (Jvm.isExiting()) {
            return false;
        }
        beforeExit = new Threads(nextId, started);
        return true;
    }

    /** Tells whether all have ended by the deadline, a value of {@link System#nanoTime}. */
    boolean awaitEnd(long deadline) {
        do {
            // The pause comes first, as the JVM starts its hooks one by one.
            LockSupport.parkNanos(POLL.toNanos());
            if (alive().stream().noneMatch(this::isHook)) {
                return true;
            }
        } while (System.nanoTime() - deadline < 0);
        return false;
    }

    private boolean isHook(Thread thread) {
        return thread.getId() < beforeExit.nextId()
                && !beforeExit.started().contains(thread.getId())
                && !thread.getName().equals(OWN_NAME);
    }

    private static List<Thread> alive() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount() + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }
}
