package io.etltrail.internal.watch;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One entry in a thread's stack of watchers. An entry is skipped once it is closed or its step has ended. */
final class ThreadBinding implements SqlWatch.Handle {

    private static final ThreadLocal<@Nullable ThreadBinding> TOP = new ThreadLocal<>();

    private final StepWatcher watcher;
    private @Nullable ThreadBinding outer;
    private volatile boolean closed;

    ThreadBinding(StepWatcher watcher) {
        this.watcher = watcher;
        outer = top();
        // Entries that were closed out of order must not pile up beneath the open ones.
        for (ThreadBinding each = outer; each != null; each = each.outer) {
            each.outer = firstOpen(each.outer);
        }
        TOP.set(this);
    }

    static @Nullable StepWatcher innermost(Predicate<StepWatcher> wanted) {
        for (ThreadBinding each = top(); each != null; each = firstOpen(each.outer)) {
            if (wanted.test(each.watcher)) {
                return each.watcher;
            }
        }
        return null;
    }

    @Override
    public void close() {
        closed = true;
        dropEnded();
    }

    /** Removes the calling thread's ended entries, so that a pooled thread keeps no step in memory. */
    static void dropEnded() {
        top();
    }

    /** Removes the ended entries from the top of the stack, and returns the innermost one that is left. */
    private static @Nullable ThreadBinding top() {
        ThreadBinding top = TOP.get();
        ThreadBinding open = firstOpen(top);
        if (open != top) {
            TOP.set(open);
        }
        return open;
    }

    private static @Nullable ThreadBinding firstOpen(@Nullable ThreadBinding from) {
        ThreadBinding each = from;
        while (each != null && (each.closed || !each.watcher.step().hasThreads())) {
            each = each.outer;
        }
        return each;
    }
}
