package io.etltrail.micrometer.internal;

import io.etltrail.internal.Jvm;
import io.etltrail.query.LogReader;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Refreshes the store's gauges in the background, so that no scrape waits for the store. The gauge
 * {@code etl.store.age} shows how old they are.
 */
public final class StoreRefresh {
    /**
     * Refreshing starts at the first scrape, or after this time. A short job that nobody scrapes therefore never pays
     * for a refresh.
     */
    private static final long UNASKED_AFTER_MS = 60_000;

    /**
     * The pause starts at this and doubles. The store changes soon after a start, when the journal of a killed process
     * is delivered.
     */
    private static final long FIRST_PAUSE_MS = 1_000;

    private static final long USUAL_PAUSE_MS = 15_000;
    private static final long LONGEST_PAUSE_MS = 120_000;

    /**
     * The pause is this many times as long as the last refresh, so that a large store is queried for only a twentieth
     * of the time.
     */
    private static final int PAUSE_FOR_EACH_REFRESH = 20;

    private final CountDownLatch askedOrClosed = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final StoreGauges gauges;
    private final LogReader.Builder store;
    private volatile long refreshedAt = System.nanoTime();

    public StoreRefresh(StoreGauges gauges, LogReader.Builder store) {
        this.gauges = gauges;
        this.store = store;
    }

    public void start(MeterRegistry registry) {
        Gauge.builder("etl.store.age", this::ageInSeconds)
                .baseUnit(Gauges.SECONDS)
                .register(registry);
        Jvm.startDaemon("etltrail-meters", this::refreshUntilClosed);
    }

    /** Every scrape reads this, which shows that somebody wants the gauges. */
    private double ageInSeconds() {
        askedOrClosed.countDown();
        return (System.nanoTime() - refreshedAt) / 1e9;
    }

    private void refreshUntilClosed() {
        try {
            askedOrClosed.await(UNASKED_AFTER_MS, TimeUnit.MILLISECONDS);
            for (long pause = FIRST_PAUSE_MS; !closed.await(pause, TimeUnit.MILLISECONDS); ) {
                long tookMs = refresh();
                pause = pause < USUAL_PAUSE_MS
                        ? Math.min(2 * pause, USUAL_PAUSE_MS)
                        : Math.max(USUAL_PAUSE_MS, Math.min(PAUSE_FOR_EACH_REFRESH * tookMs, LONGEST_PAUSE_MS));
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private long refresh() {
        long start = System.nanoTime();
        try (LogReader log = store.open()) {
            gauges.refresh(log);
            refreshedAt = start;
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        } catch (RuntimeException unreadable) {
            return 0; // The age gauge keeps growing, and delivery reports the store's fault.
        }
    }

    public void close() {
        closed.countDown();
        askedOrClosed.countDown();
    }
}
