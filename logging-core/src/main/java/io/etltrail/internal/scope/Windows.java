package io.etltrail.internal.scope;

import io.etltrail.EtlTrailException;
import io.etltrail.Watermark;
import io.etltrail.Window;
import io.etltrail.internal.Notices;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.internal.store.WatermarkStore.Attempt;
import io.etltrail.internal.store.WatermarkStore.Mark;
import io.etltrail.internal.store.WatermarkStore.Result;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The delta windows of one run. They belong to the run and not to a step, because a later step may still fail to take
 * in what an earlier one extracted. A step's reasons to hold are told as it ends, and reach only the windows that are open
 * by then.
 */
public final class Windows {

    private static final String WAY_OUT = ", and the watermark was not made with passingRejects()";

    private final RunScope run;
    private final @Nullable Windows ofCaller;
    private final Map<String, Attempt> open = new LinkedHashMap<>();
    private final Map<String, Watermark<?>> definitions = new HashMap<>();

    // The first reason of each kind. An inherited window has been open since before this run's start.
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

    Windows(RunScope run, @Nullable UUID restartOf, @Nullable Windows ofCaller) {
        this.run = run;
        this.ofCaller = ofCaller;
        toResume = restartOf;
    }

    /** Names the last run that got as far as the windows, which need not be the one just before this. */
    public synchronized void inheritFrom(@Nullable UUID runId) {
        toResume = runId;
    }

    /** Takes over the windows of the run that this one resumes, also those of steps that will not run again. */
    public synchronized void resume() {
        if (toResume == null) {
            return;
        }
        WatermarkStore store = run.engine.watermarks();
        for (Attempt earlier : store.attemptsOf(toResume)) {
            boolean unfinished = earlier.result() == Result.OPEN || earlier.result() == Result.FAILED;
            if (unfinished && !open.containsKey(earlier.watermark())) {
                boolean mayHideRejects = earlier.result() == Result.OPEN && !earlier.passesRejects();
                String held = mayHideRejects && earlier.heldBecause() == null
                        ? "run " + earlier.runId() + " died and may have rejected rows" + WAY_OUT
                        : earlier.heldBecause();
                start(store, earlier.as(run.id(), Result.OPEN, held));
            }
        }
        toResume = null;
        if (!open.isEmpty()) {
            onOpen.run();
        }
    }

    synchronized <T extends Comparable<? super T>> Window<T> open(
            Watermark<T> watermark, Callable<@Nullable T> newest) {
        WatermarkStore store = run.engine.watermarks();
        resume();
        String kind = watermark.first().getClass().getSimpleName();
        Mark mark = current(store, watermark, kind);
        if (!mark.kind().equals(kind)) {
            throw new EtlTrailException("The watermark '" + watermark.name() + "' holds a " + mark.kind() + ", not a "
                    + kind + ". Give the new one another name.");
        }
        definitions.put(watermark.name(), watermark);
        Attempt attempt = open.get(watermark.name());
        if (attempt == null) {
            T last = watermark.parse(mark.value());
            run.spans().tell(span -> span.watermark(watermark.name(), last));
            T end = newest(watermark, newest);
            attempt = new Attempt(
                    watermark.name(),
                    run.id(),
                    mark.version(),
                    watermark.startAfter(last).toString(),
                    (end == null || end.compareTo(last) < 0 ? last : end).toString(),
                    watermark.passesRejects(),
                    Result.OPEN,
                    null);
            sinceOpened.put(watermark.name(), new ConcurrentHashMap<>());
            start(store, attempt);
            onOpen.run();
        }
        return new Window<>(watermark.parse(attempt.from()), watermark.parse(attempt.to()));
    }

    private Mark current(WatermarkStore store, Watermark<?> watermark, String kind) {
        String name = watermark.name();
        String here = run.engine.store().destination();
        Path home = run.engine.options().home();
        String before = new StoreNotes(home).ofWatermark(name);
        if (before != null && !before.equals(here) && !store.has(name)) {
            throw new EtlTrailException("The watermark '" + name + "' was kept in " + before + " and is missing from "
                    + here + ", so everything would be loaded again. Carry its value over, or give "
                    + watermark.first() + " to start anew: etltrail watermark \"" + name
                    + "\" --create VALUE --url URL");
        }
        Mark mark = store.current(name, kind, watermark.first().toString(), watermark.overlap());
        new StoreNotes(home).noteWatermark(name, here);
        return mark;
    }

    /** Keeps the watermarks of the open windows where they are, because some of their rows may have been missed. */
    public void hold(String because) {
        note(Doubt.MISSED, because);
    }

    /** Tells of rows that a step has rejected and gone past. */
    public void rejected(String step, long rows) {
        note(Doubt.REJECTED, "the step '" + step + "' rejected " + rows + " of its rows" + WAY_OUT);
    }

    /** A child run may be working on its caller's windows. */
    void note(Doubt doubt, String because) {
        sinceStart.putIfAbsent(doubt, because);
        sinceOpened.values().forEach(doubts -> doubts.putIfAbsent(doubt, because));
        if (ofCaller != null) {
            ofCaller.note(doubt, because);
        }
    }

    /** Tells the listener each time that this run has stored windows. */
    public synchronized void onOpen(Runnable listener) {
        onOpen = listener;
    }

    /** Returns why a watermark that should have advanced did not, or null. */
    synchronized @Nullable String close(boolean succeeded) {
        String trouble = null;
        for (Attempt attempt : open.values()) {
            String name = "The watermark '" + attempt.watermark() + "'";
            try {
                if (!close(attempt, name, succeeded)) {
                    trouble = name + " was moved by another run or an operator, so this run did not advance it.";
                }
            } catch (RuntimeException e) {
                trouble = name + " could not be stored: " + run.redactor().rootCause(e);
            }
        }
        if (trouble != null) {
            warn(trouble);
        }
        return trouble;
    }

    private boolean close(Attempt attempt, String name, boolean succeeded) {
        WatermarkStore store = run.engine.watermarks();
        String held = reasonToHold(attempt, succeeded);
        if (!succeeded) {
            boolean isOwn = held != null && attempt.heldBecause() == null;
            store.close(attempt.as(run.id(), Result.FAILED, isOwn ? "in run " + run.id() + " " + held : held));
        } else if (held != null) {
            store.close(attempt.as(run.id(), Result.HELD, held));
            warn(name + " stays where it is, because " + held + ". The next run reads this window again.");
        } else if (store.advance(attempt)) {
            run.info(name + " advanced to " + attempt.to() + ".");
            Watermark<?> watermark = definitions.get(attempt.watermark());
            if (watermark != null) {
                run.spans().tell(span -> span.watermark(watermark.name(), watermark.parse(attempt.to())));
            }
        } else {
            store.close(attempt.as(run.id(), Result.CONFLICT, null));
            return false;
        }
        return true;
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
