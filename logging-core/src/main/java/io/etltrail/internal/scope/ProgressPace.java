package io.etltrail.internal.scope;

import java.util.concurrent.TimeUnit;

/** Keeps progress that is reported for every row from flooding the log. */
final class ProgressPace {

    private static final long QUIET = TimeUnit.SECONDS.toNanos(10);

    private int lastPercent = -1;
    private long lastAt;

    synchronized boolean isDue(int percent) {
        long now = System.nanoTime();
        if (percent == lastPercent && now - lastAt < QUIET) {
            return false;
        }
        lastPercent = percent;
        lastAt = now;
        return true;
    }
}
