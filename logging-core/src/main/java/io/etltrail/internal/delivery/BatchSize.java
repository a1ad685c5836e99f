package io.etltrail.internal.delivery;

import java.util.concurrent.TimeUnit;

/**
 * How many entries a batch may have. Large batches spare a database most of the work on its index, so the size grows
 * with the backlog for as long as a batch stays well within the heartbeat and the timeouts, and within the heap.
 */
final class BatchSize {

    private static final int SMALLEST = 500;
    private static final int FIRST = 20_000;

    /** A record takes about 130 bytes, so this is a twentieth of the heap at most. */
    private static final int LARGEST =
            (int) Math.max(FIRST, Math.min(500_000, Runtime.getRuntime().maxMemory() / 2_600));

    private static final long QUICK = TimeUnit.SECONDS.toNanos(1);
    private static final long SLOW = TimeUnit.SECONDS.toNanos(4);

    private int items = FIRST;

    int items() {
        return items;
    }

    void took(long nanos, boolean hasBacklog) {
        if (items < FIRST) {
            items = Math.min(FIRST, items * 2);
        } else if (nanos > SLOW) {
            items = Math.max(
                    FIRST, items / 2); // No further: a log with a long fixed delay would get slower and slower.
        } else if (nanos < QUICK && hasBacklog) {
            items = Math.min(LARGEST, items * (nanos < QUICK / 4 ? 25 : 4));
        }
    }

    /** It may have been too large for a slow database. */
    void failed() {
        items = Math.max(SMALLEST, items / 2);
    }
}
