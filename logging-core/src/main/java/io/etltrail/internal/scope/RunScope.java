package io.etltrail.internal.scope;

import io.etltrail.Counts;
import io.etltrail.EtlTrailException;
import io.etltrail.integration.TrackedRun;
import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.delivery.DeletionNotes;
import io.etltrail.internal.delivery.FrameSink;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RunEntry;
import java.io.IOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An open run. Every frame of the run and its steps goes through here, so that a loss is counted against it. */
public final class RunScope extends ContainerScope implements TrackedRun {

    static final long NOT_JOURNALED = -1;

    final CapturedLines.Tally capturedInRun = new CapturedLines.Tally();

    private final RunEntry start;
    private final @Nullable StepScope caller;
    private final boolean owned;
    private final WatermarkWindows windows;
    private final RunFingerprints fingerprints;
    private final SourceNames sourceNames = new SourceNames();
    private final RunHistory history;
    private final boolean countsRows;
    private final Map<String, ReaderStart> readerStarts = new ConcurrentHashMap<>();
    private final AtomicReference<Counts> totals = new AtomicReference<>(Counts.UNKNOWN);
    private final AtomicBoolean hasLeft = new AtomicBoolean();
    private final AtomicLong lostFrames = new AtomicLong();
    private final DeletionNotes.@Nullable Loss lossBeforeStart;

    private volatile @Nullable String firstLoss;
    private volatile @Nullable Integer sharedMasterId;
    private volatile boolean hasOtherWriters;
    private volatile Function<StepScope, OutcomeRouter> routers = step -> OutcomeRouter.DIRECT;

    RunScope(
            TrailRuntime runtime,
            RunEntry start,
            ScopeRules rules,
            EventFactory events,
            @Nullable StepScope caller,
            boolean owned) {
        super(runtime, start.state().startedAt(), rules, events);
        this.start = start;
        this.caller = caller;
        this.owned = owned;
        fingerprints = new RunFingerprints(runtime.hasher());
        history = new RunHistory(this, start.restartOf());
        countsRows = runtime.options().policy().countsRows();
        lookForDeletionsIfStrict();
        lossBeforeStart = runtime.sink().lastLoss();
        windows = new WatermarkWindows(this, start.restartOf(), caller == null ? null : caller.run().windows);
    }

    @Override
    public RunScope run() {
        return this;
    }

    WatermarkWindows windows() {
        return windows;
    }

    @Override
    public void holdWatermarks(String because) {
        windows.hold(because);
    }

    @Override
    public void noteRejects(String step, long rows) {
        windows.rejected(step, rows);
    }

    @Override
    public void onWindowsStored(Runnable action) {
        windows.onOpen(action);
    }

    @Override
    public void inheritWindowsFrom(@Nullable UUID runId) {
        windows.inheritFrom(runId);
    }

    @Override
    public void resumeWindows() {
        windows.resume();
    }

    RunFingerprints fingerprints() {
        return fingerprints;
    }

    SourceNames sourceNames() {
        return sourceNames;
    }

    RunHistory history() {
        return history;
    }

    /** Whether any expectation needs the counts of the steps that have ended. */
    boolean countsRows() {
        return countsRows;
    }

    /** Where each step's reader starts in a restart, by step name, as far as the integration has said. */
    Map<String, ReaderStart> readerStarts() {
        return readerStarts;
    }

    @Override
    void judge() {
        rowExpectations.judge(null);
    }

    public Counts totals() {
        return Objects.requireNonNull(totals.get()).asTotal();
    }

    /** Lets a framework that owns the transactions decide when what users report to a step is final. */
    public void routeNewSteps(Function<StepScope, OutcomeRouter> newRouters) {
        routers = newRouters;
    }

    @Override
    public void noteOtherWriters() {
        hasOtherWriters = true;
    }

    @Override
    public void leave() {
        if (!owned && !hasLeft.getAndSet(true)) {
            runtime.runEnded();
        }
    }

    @Override
    public int masterId(Connection procedureConnection) {
        UUID journal = runtime.sink().journalId();
        if (journal == null) {
            throw new EtlTrailException("The run has no master id, because nothing is being logged.");
        }
        int id = runtime.store().masterId(journal, entry(), procedureConnection);
        sharedMasterId = id;
        noteOtherWriters();
        return id;
    }

    @Override
    public void requireAudited() {
        String loss = strictLoss();
        if (loss != null) {
            throw new EtlTrailException(loss);
        }
    }

    private @Nullable String strictLoss() {
        if (!runtime.options().strict()) {
            return null;
        }
        String loss = firstLoss != null ? firstLoss : deletionSinceStart();
        return loss == null ? null : "The log is strict, and " + Text.sentence(loss);
    }

    private @Nullable String deletionSinceStart() {
        DeletionNotes.Loss loss = runtime.sink().lastLoss();
        return loss == null || loss.equals(lossBeforeStart) ? null : loss.what();
    }

    /**
     * Called at the start and at the end, so that a strict run fails for exactly the deletions that happened in
     * between.
     */
    private void lookForDeletionsIfStrict() {
        if (runtime.options().strict()) {
            runtime.sink().lookForDeletions();
        }
    }

    OutcomeRouter routerOf(StepScope step) {
        return routers.apply(step);
    }

    void count(Counts more) {
        totals.accumulateAndGet(more, Counts::plus);
    }

    void append(List<Entry> entries) {
        if (!entries.isEmpty()) {
            append(Frame.of(entries));
        }
    }

    /** Returns the frame's position, or {@link #NOT_JOURNALED}. It never throws. */
    long append(Frame frame) {
        try {
            return runtime.sink().append(frame);
        } catch (IOException | RuntimeException e) {
            lose("the journal cannot be written", e);
            return NOT_JOURNALED;
        }
    }

    @Override
    public void lose(String because, Throwable cause) {

        if (lostFrames.getAndIncrement() == 0) {
            String loss = because + ": " + redactor().rootCause(cause);
            firstLoss = loss;
            Notices.warn("The log of run " + id() + " is incomplete, because " + Text.sentence(loss)
                    + (runtime.options().strict() ? "" : " The job goes on."));
            publish(List.of()); // If this append fails, the sink sends the run's state to the store directly.
        }
    }

    private RunEntry entry() {
        // What other writers logged under this run is not in our journal, so it cannot be delivered again after a
        // deletion.
        boolean othersLostTheirs = hasOtherWriters && deletionSinceStart() != null;
        return start.with(state(), lostFrames.get() == 0 && !othersLostTheirs);
    }

    @Override
    void publish(List<Entry> before) {
        List<Entry> entries = new ArrayList<>(before);
        if (owned) {
            entries.add(entry());
        }
        append(entries);
    }

    @Override
    @Nullable
    String beforeEnd(boolean succeeded) {
        lookForDeletionsIfStrict();
        String own = strictLoss();
        own = own == null && succeeded ? failureOfAProcedure() : own;
        String trouble = windows.close(succeeded && own == null);
        return own != null ? own : trouble;
    }

    /** A procedure may log its failure under our master id, and return as if all were well. */
    private @Nullable String failureOfAProcedure() {
        Integer masterId = sharedMasterId;
        try {
            return masterId == null
                    ? null
                    : runtime.store()
                            .failedDetail(masterId)
                            .map(error -> redactor().message(error, Text.MESSAGE_LIMIT))
                            .orElse(null);
        } catch (RuntimeException e) {
            windows.hold("the details of its procedures could not be read");
            return null;
        }
    }

    @Override
    void ended(@Nullable Trouble trouble) {
        spans().tell(span -> span.end(state(), totals()));
        if (runtime.sink() != FrameSink.NOWHERE && !runtime.sink().isOwnThread()) {
            announceEnd();
            if (owned) {
                runtime.notifyOfEnd(entry(), totals());
            }
        }
        if (caller != null) {
            caller.childRunEnded(this, trouble);
        }
        if (!hasLeft.getAndSet(true)) {
            runtime.runEnded();
        }
    }

    private void announceEnd() {
        long lost = lostFrames.get();
        Notices.info(String.format(
                Locale.ROOT,
                "Run %s of '%s' ended %s in %,d ms: %s%s",
                id(),
                name(),
                status(),
                state().elapsedMs(),
                totals() + (hasOtherWriters ? " in this process" : ""),
                lost == 0 ? "" : ". Its log is incomplete: " + lost + " entries or chunks could not be logged"));
    }
}
