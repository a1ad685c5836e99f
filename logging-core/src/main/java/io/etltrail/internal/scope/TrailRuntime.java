package io.etltrail.internal.scope;

import io.etltrail.CaptureLevel;
import io.etltrail.Counts;
import io.etltrail.EtlTrailException;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Notices;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.capture.LoggingHook;
import io.etltrail.internal.delivery.FrameSink;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.notice.Notifier;
import io.etltrail.internal.policy.Policy;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.store.JobSchedule;
import io.etltrail.internal.store.Store;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.spi.Observer;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.StoreSettings;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The state that the runs of one {@code EtlTrail} share. It closes once {@link #close} has been called and the last run
 * has ended.
 */
public final class TrailRuntime {

    private static final Duration FOR_NOTICES = Duration.ofSeconds(10);

    /** One second less than the 20 seconds within which we promise to exit after a signal. */
    private static final Duration AFTER_SIGNAL = Duration.ofSeconds(19);

    /** For notices, if the application's own shutdown has kept the process alive beyond those 20 seconds. */
    private static final Duration IF_KEPT_ALIVE = Duration.ofSeconds(2);

    /** How long to wait for other shutdown hooks. It leaves time to send notices within {@link #AFTER_SIGNAL}. */
    private static final Duration FOR_OTHER_HOOKS = Duration.ofSeconds(12);

    private final FrameSink sink;
    private final Store store;
    private final Options options;
    private final FileHasher hasher = new FileHasher();
    private final Thread exitHook = new Thread(this::exit, OtherShutdownHooks.OWN_NAME);
    private final OtherShutdownHooks otherHooks = new OtherShutdownHooks();

    private final Object closing = new Object();
    private final Set<StepScope> openRepairs = ConcurrentHashMap.newKeySet();
    private final List<Runnable> closingActions = new CopyOnWriteArrayList<>();
    private volatile @Nullable Notifier notifier;
    private volatile @Nullable LineCapture capture;
    private volatile @Nullable Long exitBeganAt;
    private int openRuns;
    private boolean closeAsked;
    private volatile boolean closed;

    /**
     * The settings that runs need.
     *
     * @param placeIsChosen whether a home or a URL was set on purpose
     */
    public record Options(
            Policy policy,
            Redactor redactor,
            Observers observers,
            Map<String, JobSchedule> schedules,
            Clock clock,
            StoreSettings storeSettings,
            StoreNotes notes,
            boolean placeIsChosen,
            boolean strict,
            boolean recovers,
            boolean locatesTables,
            boolean observeSql) {}

    public TrailRuntime(FrameSink sink, Store store, Options options) {
        this.sink = sink;
        this.store = store;
        this.options = options;
        if (!Jvm.isExiting()) {
            Runtime.getRuntime().addShutdownHook(exitHook);
        }
        options.observers().tellAll(observer -> observer.opened(sink::health));
        options.observers().tellAll(observer -> observer.storeChosen(options.storeSettings(), options.clock()));
    }

    public void startNotifier(Notifier.Factory factory, Notifier.Context context) {
        notifier = factory.start(context, event -> {
            try {
                sink.append(Frame.of(List.of(event)));
            } catch (IOException full) {
                // The notice may then be sent again, under the same id.
            }
        });
        otherHooks.keepLookingUntil(this::isClosed);
    }

    public void startCapture(LoggingHook.Factory factory, CaptureLevel level) {
        LineCapture started = new LineCapture(this, level, factory);
        capture = started;
        beforeClose(started::detach);
    }

    /** Called before each run, by which time the application has configured its logging. */
    void attachCapture() {
        if (capture != null) {
            capture.attach();
        }
    }

    void notifyOfEnd(RunEntry run, Counts totals) {
        if (notifier != null) {
            notifier.runEnded(run, totals);
        }
    }

    /** Flushes and then closes the notifier, which works from the store and so needs it to be up to date. */
    private void closeNotifierAfter(Runnable flush) {
        long start = Objects.requireNonNullElseGet(exitBeganAt, System::nanoTime);
        boolean isKeptAlive =
                System.nanoTime() - start > AFTER_SIGNAL.plusSeconds(1).toNanos();
        flush.run();
        Duration afterSignal = isKeptAlive ? IF_KEPT_ALIVE : AFTER_SIGNAL.minusNanos(System.nanoTime() - start);
        Duration left = Jvm.wasSignalled() ? afterSignal : FOR_NOTICES;
        Objects.requireNonNull(notifier).close(Collections.min(List.of(left, FOR_NOTICES)));
    }

    public FrameSink sink() {
        return sink;
    }

    public Store store() {
        return store;
    }

    public Options options() {
        return options;
    }

    FileHasher hasher() {
        return hasher;
    }

    /** Waits until the logs have all that was logged so far, with the checksums of its input files. */
    public void flush() {
        hasher.await();
        sink.flush();
    }

    /** The action runs while the journal is still open. */
    public void beforeClose(Runnable action) {
        closingActions.add(action);
    }

    public boolean isClosed() {
        return closed;
    }

    /** Throws unless the settings allow watermarks. */
    public void requirePlaceForWatermarks() {
        if (!options.placeIsChosen()) {
            throw new EtlTrailException("A watermark needs etltrail.home or etltrail.jdbc.url to be set: with the"
                    + " default home, a start from another working folder would load everything again.");
        }
    }

    WatermarkStore watermarks() {
        requirePlaceForWatermarks();
        return store.watermarks();
    }

    synchronized void runStarted() {
        openRuns += sink.isOwnThread() ? 0 : 1;
    }

    void repairStarted(StepScope step) {
        openRepairs.add(step);
    }

    void repairEnded(StepScope step) {
        openRepairs.remove(step);
    }

    void runEnded() {
        boolean last;
        synchronized (this) {
            last = !sink.isOwnThread() && --openRuns == 0 && closeAsked;
        }
        if (last) {
            shutDown();
        }
    }

    /** A job that is still running may still commit, so the journal stays open for it. */
    public void close() {
        if (askToClose()) {
            shutDown();
        } else {
            sink.flush();
        }
    }

    private void exit() {
        if (askToClose()) {
            shutDown();
            return;
        }
        long start = System.nanoTime();
        exitBeganAt = start;
        abandonRuns();
        if (notifier != null) {
            notifyOfOpenRuns(notifier, start);
        }
    }

    /**
     * Sends notices for the runs that are still open when the JVM exits. It first waits for the other shutdown hooks,
     * since a graceful shutdown may still let those runs end. If that takes too long, it sends nothing, and other
     * processes report such a run once its heartbeats have stopped.
     */
    private void notifyOfOpenRuns(Notifier notifier, long start) {
        boolean isLastHook = otherHooks.awaitEnd(start + FOR_OTHER_HOOKS.toNanos());
        if (askToClose()) {
            shutDown();
        } else if (isLastHook) {
            closeNotifierAfter(() -> {
                sink.flush();
                notifier.processEnds(sink.journalId());
            });
        }
    }

    /**
     * Marks the open runs as ABANDONED, except for repairs. Ending a repair would release its claims on failed records
     * while it can still commit, so its run is ended when the journal is sealed, as after a kill.
     */
    private void abandonRuns() {
        Set<UUID> repairing = openRepairs.stream().map(step -> step.run().id()).collect(Collectors.toSet());
        sink.abandon(options.clock().millis(), repairing);
    }

    /** Requests closing, and returns whether it can happen now because no run is open. */
    private synchronized boolean askToClose() {
        closeAsked = true;
        return openRuns == 0;
    }

    /** A second caller waits for the first: the JVM halts as soon as its last hook returns. */
    private void shutDown() {
        synchronized (closing) {
            if (closed) {
                return;
            }
            closed = true;
            options.policy().likelyTypos().forEach(Notices::warn);
            hasher.await();
            hasher.close();
            closingActions.forEach(Runnable::run);
            if (notifier != null) {
                closeNotifierAfter(() -> {
                    sink.flush();
                    sink.awaitDeadJournals(); // They show that a run was killed.
                });
            }
            options.observers().tellAll(Observer::closed);
            sink.close();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // The hook is running, and finds nothing to do.
        }
    }
}
