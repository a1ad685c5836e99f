package io.etltrail.internal.scope;

import io.etltrail.Breach;
import io.etltrail.BreachException;
import io.etltrail.Scope;
import io.etltrail.Status;
import io.etltrail.Step;
import io.etltrail.Watermark;
import io.etltrail.Window;
import io.etltrail.Work;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.CauseChain;
import io.etltrail.internal.policy.RecordRule;
import io.etltrail.internal.policy.ScopeRules;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What runs and steps have in common: they hold steps, and end once. */
public abstract class ContainerScope extends EventSource {

    final Breaches breaches = new Breaches(this);
    final RowExpectations rowExpectations = new RowExpectations(this, breaches);

    private final ScopeRules rules;
    private final AtomicBoolean isJudged = new AtomicBoolean();
    private volatile long startNanos = System.nanoTime();

    /** Held for the whole of ending, so that a parent waits for a step that another thread is ending. */
    private final Object ending = new Object();

    private final Set<StepScope> openSteps = new LinkedHashSet<>();
    private @Nullable Trouble innerTrouble;
    private @Nullable Trouble denial;
    private @Nullable String exitCode;
    private @Nullable String exitDescription;
    private volatile State state;

    ContainerScope(TrailRuntime runtime, Instant startedAt, ScopeRules rules, EventFactory events) {
        super(runtime, events);
        this.rules = rules;
        state = State.running(startedAt);
    }

    /** Journals the entries, followed by this container as it is now. */
    abstract void publish(List<Entry> before);

    /** Called first when an end is requested, before the {@code ending} lock is taken. */
    void endIsAsked(Status asked) {}

    /** Checks its expectations, once its work is done. */
    abstract void judge();

    /** Finishes the remaining work before the end is logged. Returns why it is not a clean success, or null. */
    abstract @Nullable String beforeEnd(boolean succeeded);

    abstract void ended(@Nullable Trouble trouble);

    /** Why a run or step did not succeed. The exception is kept so that it is logged only where it arose. */
    record Trouble(String message, @Nullable Throwable cause) {}

    static <S extends Scope, E extends Exception> void perform(S scope, Work<S, E> work) throws E {
        try {
            work.in(scope);
        } catch (Throwable e) {
            if (e instanceof InterruptedException || e instanceof CancellationException) {
                scope.stop();
            } else {
                scope.fail(e);
            }
            throw e;
        }
        scope.succeed();
    }

    public RecordRule records() {
        return rules.records();
    }

    public ScopeRules rules() {
        return rules;
    }

    State state() {
        return state;
    }

    @Override
    public Instant startedAt() {
        return state.startedAt();
    }

    @Override
    public Status status() {
        return state.status();
    }

    @Override
    public <E extends Exception> void step(String name, Work<Step, E> work) throws E {
        perform(startStep(name), work);
    }

    @Override
    public <E extends Exception> void partition(String worker, String partition, Work<Step, E> work) throws E {
        perform(startOnThisThread(worker + ":" + partition, worker), work);
    }

    @Override
    public StepScope startStep(String name) {
        return startOnThisThread(name, null);
    }

    private StepScope startOnThisThread(String name, @Nullable String partitionOf) {
        run().requireAudited();
        StepScope step = open(List.of(), name, now(), source.stepId(), partitionOf);
        step.sql().bind(); // The binding lapses with the step.
        return step;
    }

    @Override
    public StepScope startStep(
            String name,
            Instant startedAt,
            List<String> flows,
            @Nullable String partitionOf,
            @Nullable UUID remoteParent) {
        StepScope step =
                open(flows, name, startedAt, remoteParent == null ? source.stepId() : remoteParent, partitionOf);
        step.countTimeSinceStart();
        return step;
    }

    /** Counts the elapsed time from {@link #startedAt}, for a run or step that began before this object was created. */
    void countTimeSinceStart() {
        startNanos = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(msUntil(now()));
    }

    private long msUntil(Instant time) {
        return Math.max(0, Duration.between(startedAt(), time).toMillis());
    }

    private StepScope open(
            List<String> flows,
            String name,
            Instant startedAt,
            @Nullable UUID parentStepId,
            @Nullable String partitionOf) {
        StepScope step = StepScope.in(
                this,
                flows,
                Text.fit(name, Text.NAME_LIMIT),
                startedAt,
                parentStepId,
                partitionOf == null ? null : Text.fit(partitionOf, Text.NAME_LIMIT));
        synchronized (this) {
            openSteps.add(step);
        }
        step.begin();
        return step;
    }

    void begin() {
        publish(List.of());
        run().append(events.of(EventEntry.PRE_EXECUTE, startedAt(), startedAt(), EventFactory.NO_MESSAGE, 0, null));
    }

    @Override
    public <T extends Comparable<? super T>> Window<T> window(Watermark<T> watermark, Callable<@Nullable T> newest) {
        return run().windows().open(watermark, newest);
    }

    @Override
    public boolean expect(String check, @Nullable Object expected, @Nullable Object actual) {
        return breaches.check(check, expected, actual);
    }

    @Override
    public List<Breach> breaches() {
        return breaches.all();
    }

    @Override
    public void inherit(Breach breach) {
        breaches.inherit(breach);
    }

    @Override
    public boolean hasExpectations() {
        return rules.expect().wantsNewInput() || rowExpectations.hasAny() || breaches.mayFail();
    }

    @Override
    public void requireExpectations() {
        if (!status().hasEnded()) {
            judgeOnce();
            breaches.throwIfFailing();
        }
    }

    /**
     * Checks the expectations once. It skips them if a step is still open, because that step is about to fail, which
     * matters more than any breach.
     */
    private void judgeOnce() {
        if (hasExpectations() && !status().hasEnded() && !hasOpenSteps() && !isJudged.getAndSet(true)) {
            endIsAsked(Status.SUCCEEDED);
            judge();
            breaches.repeatUncheckedOwn();
        }
    }

    private synchronized boolean hasOpenSteps() {
        return !openSteps.isEmpty();
    }

    @Override
    public void succeed() {
        try {
            requireExpectations();
        } catch (BreachException e) {
            fail(e);
            throw e;
        }
        complete();
    }

    @Override
    public void complete() {
        end(Status.SUCCEEDED, null, null);
    }

    @Override
    public void fail(Throwable error) {
        end(Status.FAILED, error, null);
    }

    @Override
    public void stop() {
        end(Status.STOPPED, null, null);
    }

    @Override
    public void close() {
        fail("It was closed with no outcome.");
    }

    @Override
    public void fail(String reason) {
        end(Status.FAILED, null, reason);
    }

    @Override
    public void exit(String code, String description) {
        synchronized (ending) {
            exitCode = redactor().text(code, Text.NAME_LIMIT);
            exitDescription = description.isBlank() ? null : redactor().message(description, Text.VALUE_LIMIT);
        }
    }

    @Override
    public void denySuccess(Throwable error) {
        error(error);
        deny(new Trouble(redactor().error(error, Text.MESSAGE_LIMIT), error));
    }

    @Override
    public void denySuccess(String reason) {
        denySuccess(reason, null);
    }

    /** Like {@link #denySuccess(String)}. If the cause later fails this run or step, it is not logged again. */
    void denySuccess(String reason, @Nullable Throwable cause) {
        event(EventEntry.ERROR, reason, Status.FAILED.dataCode(), null);
        deny(new Trouble(redactor().message(reason, Text.MESSAGE_LIMIT), cause));
    }

    private void deny(Trouble trouble) {
        synchronized (ending) {
            denial = denial == null ? trouble : denial;
        }
    }

    @Override
    public synchronized boolean hasInnerTrouble() {
        return innerTrouble != null;
    }

    synchronized void innerEnded(ContainerScope inner, @Nullable Trouble trouble) {
        openSteps.remove(inner);
        // Prefer the latest exception, which may be propagating to this scope. Otherwise keep the first reason.
        if (trouble != null && (innerTrouble == null || trouble.cause() != null)) {
            innerTrouble = trouble;
        }
    }

    private void end(Status asked, @Nullable Throwable error, @Nullable String reason) {
        end(asked, error, reason, now(), TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
    }

    @Override
    public void end(Status status, @Nullable Throwable error, String reason, Instant at) {
        end(
                status == Status.SUCCEEDED || status == Status.STOPPED ? status : Status.FAILED,
                error,
                reason,
                at,
                msUntil(at));
    }

    /** Ends it. The elapsed time is passed separately, because the clock may have been changed since the start. */
    public void end(Status asked, @Nullable Throwable error, @Nullable String reason, Instant at, long elapsedMs) {
        endIsAsked(asked);
        if (asked == Status.SUCCEEDED) {
            judgeOnce();
        }
        synchronized (ending) {
            if (status().hasEnded()) {
                return;
            }
            Trouble inner = innerTroubleAfterEndingSteps(asked);
            String own = beforeEnd(asked == Status.SUCCEEDED && inner == null && denial == null);
            Instant endedAt = at.isBefore(state.startedAt()) ? state.startedAt() : at;
            List<Entry> entries = new ArrayList<>();
            Trouble trouble = inner != null ? inner : own == null ? null : new Trouble(own, null);
            if (asked == Status.SUCCEEDED && denial != null) {
                trouble = denial;
            } else if (asked == Status.FAILED) {
                trouble = failure(error, reason, inner, endedAt, entries);
            }
            Status status = asked == Status.SUCCEEDED && trouble != null ? Status.COMPLETED_WITH_ERRORS : asked;
            boolean explained = trouble != null && status != Status.STOPPED;
            state = new State(
                    status,
                    state.startedAt(),
                    endedAt,
                    elapsedMs,
                    explained ? Objects.requireNonNull(trouble).message() : null,
                    exitCode,
                    exitDescription,
                    breaches.all());
            entries.addAll(events.of(
                    EventEntry.POST_EXECUTE, state.startedAt(), endedAt, status::name, status.dataCode(), null));
            publish(entries);
            ended(
                    status == Status.STOPPED && trouble == null
                            ? new Trouble("'" + name() + "' was stopped.", null)
                            : trouble);
        }
    }

    private @Nullable Trouble innerTroubleAfterEndingSteps(Status asked) {
        List<StepScope> open;
        Trouble before;
        synchronized (this) {
            open = List.copyOf(openSteps);
            before = innerTrouble;
        }
        for (StepScope step : open) {
            if (asked == Status.STOPPED) {
                step.stop();
            } else {
                step.fail("The step '" + step.name() + "' had no outcome when '" + name() + "' ended.");
            }
        }
        synchronized (this) {
            return before != null ? before : innerTrouble;
        }
    }

    /** Adds the events of a failure to the entries. An exception is logged only once, by the step in which it arose. */
    private Trouble failure(
            @Nullable Throwable error,
            @Nullable String reason,
            @Nullable Trouble inner,
            Instant at,
            List<Entry> entries) {
        int code = Status.FAILED.dataCode();
        Trouble trouble;
        if (error != null) {
            Throwable root = CauseChain.rootFirst(error).get(0);
            trouble = new Trouble(
                    root instanceof BreachException
                            ? redactor().message(root.getMessage(), Text.MESSAGE_LIMIT)
                            : redactor().error(error, Text.MESSAGE_LIMIT),
                    error);
            if (!isCauseOf(error, inner) && !isCauseOf(error, denial)) {
                entries.addAll(
                        events.of(EventEntry.ERROR, at, at, () -> redactor().errorWithStack(error), code, null));
            }
        } else if (inner != null) {
            trouble = inner;
        } else {
            trouble = new Trouble(redactor().message(reason, Text.MESSAGE_LIMIT), null);
            entries.addAll(events.of(EventEntry.ERROR, at, at, trouble::message, code, null));
        }
        if (source.stepId() != null) {
            entries.addAll(events.of(EventEntry.TASK_FAILED, at, at, EventFactory.NO_MESSAGE, code, null));
        }
        return trouble;
    }

    private static boolean isCauseOf(Throwable error, @Nullable Trouble logged) {
        return logged != null && CauseChain.rootFirst(error).contains(logged.cause());
    }
}
