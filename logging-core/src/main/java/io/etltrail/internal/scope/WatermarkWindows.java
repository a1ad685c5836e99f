package io.etltrail.internal.scope;

import io.etltrail.EtlTrailException;
import io.etltrail.Watermark;
import io.etltrail.Window;
import io.etltrail.internal.Notices;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.internal.store.WatermarkStore.Attempt;
import io.etltrail.internal.store.WatermarkStore.Mark;
import io.etltrail.internal.store.WatermarkStore.Result;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The delta windows of one run. They belong to the run and not to a step, because a later step may still fail to take
 * in what an earlier one extracted. A step reports its reasons to hold a watermark when it ends, and they apply only to
 * the windows that are open by then.
 */
final class WatermarkWindows {

    private static final String PASSING_REJECTS_HINT = ", and the watermark was not made with passingRejects()";

    private final RunScope run;
    private final WatermarkLookup lookup;
    private final @Nullable WatermarkWindows ofCaller;
    private final Map<String, Attempt> open = new LinkedHashMap<>();
    private final Map<String, Watermark<?>> definitions = new HashMap<>();

    // The first reason of each kind to hold a watermark. An inherited window uses all since the run's start, and a new
    // window those since it was opened.
    private final Map<Doubt, String> sinceStart = new ConcurrentHashMap<>();
    private final Map<String, Map<Doubt, String>> sinceOpened = new ConcurrentHashMap<>();

    private @Nullable UUID toResume;
    private Runnable onOpen = () -> {};

    /** Why a row of a window may not be in the target. */
    enum Doubt {
        MISSED,
        /** A restart reads these rows again. */
        ROLLED_BACK,
        REJECTED
    }

    WatermarkWindows(RunScope run, @Nullable UUID restartOf, @Nullable WatermarkWindows ofCaller) {
        this.run = run;
        this.ofCaller = ofCaller;
        lookup = new WatermarkLookup(run.runtime);
        toResume = restartOf;
    }

    /** Names the last run that stored windows, which need not be the run just before this one. */
    synchronized void inheritFrom(@Nullable UUID runId) {
        toResume = runId;
    }

    /** Takes over the windows of the run that this one resumes, also those of steps that will not run again. */
    synchronized void resume() {
        if (toResume == null) {
            return;
        }
        WatermarkStore store = run.runtime.watermarks();
        for (Attempt earlier : store.attemptsOf(toResume)) {
            boolean unfinished = earlier.result() == Result.OPEN || earlier.result() == Result.FAILED;
            if (unfinished && !open.containsKey(earlier.watermark())) {
                start(store, earlier.as(run.id(), Result.OPEN, inheritedReasonToHold(earlier)));
            }
        }
        toResume = null;
        if (!open.isEmpty()) {
            onOpen.run();
        }
    }

    private @Nullable String inheritedReasonToHold(Attempt earlier) {
        if (earlier.heldBecause() != null) {
            return earlier.heldBecause();
        }
        if (earlier.result() == Result.OPEN && !earlier.passesRejects()) {
            return "run " + earlier.runId() + " died and may have rejected rows" + PASSING_REJECTS_HINT;
        }
        // A window that was stored under schema 1 may end at any time that the source had.
        return SourceClock.isInTheFuture(
                        earlier.nextMark(), run.runtime.options().clock().instant())
                ? "the window of run " + earlier.runId() + " ends in the future"
                : null;
    }

    synchronized <T extends Comparable<? super T>> Window<T> open(
            Watermark<T> watermark, Callable<@Nullable T> newest) {
        resume();
        Mark mark = lookup.current(watermark);
        definitions.put(watermark.name(), watermark);
        tellObservers(watermark, mark.value(), mark.changedAt());
        Attempt attempt = open.get(watermark.name());
        if (attempt == null) {
            attempt = plan(watermark, mark, newest);
            sinceOpened.put(watermark.name(), new ConcurrentHashMap<>());
            start(run.runtime.watermarks(), attempt);
            onOpen.run();
        }
        return new Window<>(watermark.parse(attempt.from()), watermark.parse(attempt.to()));
    }

    private <T extends Comparable<? super T>> Attempt plan(
            Watermark<T> watermark, Mark current, Callable<@Nullable T> newest) {
        T end = newest(watermark, newest);
        Mark mark = current;
        WindowPlan<T> plan = windowAfter(watermark, mark, end);
        boolean hasCaughtUp = end != null
                && plan.aheadBecause() == null
                && run.runtime.watermarks().wasFoundAhead(watermark.name(), mark.version());
        if (hasCaughtUp) {
            mark = resetAfterBeingAhead(watermark, mark);
            plan = windowAfter(watermark, mark, end);
        }
        if (plan.warning() != null) {
            warn(plan.warning());
        }
        return new Attempt(
                watermark.name(),
                run.id(),
                mark.version(),
                plan.from().toString(),
                plan.to().toString(),
                plan.nextMark().toString(),
                watermark.passesRejects(),
                plan.aheadBecause() != null,
                Result.OPEN,
                plan.aheadBecause());
    }

    private <T extends Comparable<? super T>> WindowPlan<T> windowAfter(
            Watermark<T> watermark, Mark mark, @Nullable T newest) {
        Instant now = run.runtime.options().clock().instant();
        return WindowPlan.of(watermark, watermark.parse(mark.value()), newest, now, ZoneId.systemDefault());
    }

    /**
     * While the watermark was ahead, the source may have given new rows any value below it. Only a load from the first
     * value is sure to find them all.
     */
    private Mark resetAfterBeingAhead(Watermark<?> watermark, Mark mark) {
        // A number was ahead only because it exceeded the source's newest value, which deletes explain. A time may also
        // have been in the future.
        boolean missedNothing = watermark.toleratesDeletes() && watermark.first() instanceof Long;
        String to = missedNothing ? mark.value() : watermark.first().toString();
        run.runtime
                .watermarks()
                .reset(watermark.name(), mark.value(), to, "run " + run.id() + ", as it had been ahead of its source");
        if (!missedNothing) {
            warn("The watermark '" + watermark.name() + "' was ahead of its source at " + mark.value()
                    + ", so rows may have been missed. It starts again from its first value, " + to + ".");
        }
        Mark reset = lookup.current(watermark);
        tellObservers(watermark, reset.value(), reset.changedAt());
        return reset;
    }

    /** Keeps the watermarks of the open windows where they are, because some of their rows may have been missed. */
    void hold(String because) {
        note(Doubt.MISSED, because);
    }

    /** Records that a step has rejected rows and gone on. */
    void rejected(String step, long rows) {
        note(Doubt.REJECTED, "the step '" + step + "' rejected " + rows + " of its rows" + PASSING_REJECTS_HINT);
    }

    /** Records a reason to hold the watermarks, also in the calling run, whose windows a child run may be loading. */
    void note(Doubt doubt, String because) {
        sinceStart.putIfAbsent(doubt, because);
        sinceOpened.values().forEach(doubts -> doubts.putIfAbsent(doubt, because));
        if (ofCaller != null) {
            ofCaller.note(doubt, because);
        }
    }

    /** Tells the listener each time that this run has stored windows. */
    synchronized void onOpen(Runnable listener) {
        onOpen = listener;
    }

    /** Advances or holds each watermark. Returns why the run is not a clean success although its work was, or null. */
    synchronized @Nullable String close(boolean succeeded) {
        List<String> troubles = new ArrayList<>();
        for (Attempt attempt : open.values()) {
            String name = "The watermark '" + attempt.watermark() + "'";
            try {
                close(attempt, name, succeeded).ifPresent(troubles::add);
            } catch (RuntimeException e) {
                troubles.add(name + " could not be stored: " + run.redactor().rootCause(e));
            }
        }
        troubles.forEach(this::warn);
        return troubles.isEmpty() ? null : String.join("\n", troubles);
    }

    private Optional<String> close(Attempt attempt, String name, boolean succeeded) {
        WatermarkStore store = run.runtime.watermarks();
        String held = reasonToHold(attempt, succeeded);
        if (succeeded && held == null && store.wasFoundAhead(attempt.watermark(), attempt.version())) {
            held = "another run has found it ahead of its source";
        }
        if (!succeeded) {
            boolean isOwn = held != null && attempt.heldBecause() == null;
            store.close(attempt.as(run.id(), Result.FAILED, isOwn ? "in run " + run.id() + " " + held : held));
        } else if (held != null) {
            store.close(attempt.as(run.id(), Result.HELD, held));
            if (attempt.markIsAhead()) {
                return Optional.of(name + " is ahead of its source, so rows may be missed: " + held
                        + ". Set it to a value up to which all rows are loaded: etltrail watermark \""
                        + attempt.watermark()
                        + "\" --reset VALUE. Otherwise it starts again from its first value once the"
                        + " source has caught up.");
            }
            warn(name + " stays where it is, because " + held + ". The next run reads this window again.");
        } else {
            return advance(store, attempt, name);
        }
        return Optional.empty();
    }

    private Optional<String> advance(WatermarkStore store, Attempt attempt, String name) {
        Result result = store.advance(attempt);
        if (result == Result.CONFLICT) {
            return Optional.of(name + " was moved by another run or an operator, so this run did not advance it.");
        }
        if (result == Result.UNCHANGED) {
            run.info(name + " is unchanged at " + attempt.nextMark() + ".");
            return Optional.empty();
        }
        lookup.remember(attempt.watermark(), attempt.nextMark());
        run.info(name + " advanced to " + attempt.nextMark() + ".");
        Watermark<?> watermark = definitions.get(attempt.watermark());
        if (watermark != null) {
            tellObservers(
                    watermark, attempt.nextMark(), run.runtime.options().clock().instant());
        }
        return Optional.empty();
    }

    private void tellObservers(Watermark<?> watermark, String value, Instant changedAt) {
        run.spans().tell(span -> span.watermark(watermark.name(), watermark.parse(value), changedAt));
    }

    private @Nullable String reasonToHold(Attempt attempt, boolean succeeded) {
        if (attempt.heldBecause() != null) {
            return attempt.heldBecause();
        }
        Map<Doubt, String> doubts = sinceOpened.getOrDefault(attempt.watermark(), sinceStart);
        String reason = doubts.get(Doubt.MISSED);
        if (reason == null && succeeded) {
            reason = doubts.get(Doubt.ROLLED_BACK);
        }
        return reason != null || attempt.passesRejects() ? reason : doubts.get(Doubt.REJECTED);
    }

    private void start(WatermarkStore store, Attempt attempt) {
        store.open(attempt);
        open.put(attempt.watermark(), attempt);
        run.info("The window of '" + attempt.watermark() + "' is after " + attempt.from() + " up to " + attempt.to()
                + ".");
    }

    private void warn(String message) {
        run.warning(message);
        Notices.warn(message);
    }

    private static <T extends Comparable<? super T>> @Nullable T newest(
            Watermark<T> watermark, Callable<@Nullable T> newest) {
        try {
            return newest.call();
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new EtlTrailException("Cannot find the end of the window of '" + watermark.name() + "'.", e);
        }
    }
}
