package io.etltrail.query;

import org.jspecify.annotations.Nullable;

/**
 * Which of a run's events to list. Start from {@link #of}.
 *
 * @param kind an {@link EventInfo#kind}; null for every kind
 * @param stepId null for the events of the run and of all its steps
 * @param text text that the message or the source's name must contain, ignoring case; null for any
 */
public record EventFilter(
        RunInfo run,
        @Nullable String kind,
        @Nullable String stepId,
        @Nullable String text,
        boolean isNewestFirst) {

    /** All events of the run, the oldest first. */
    public static EventFilter of(RunInfo run) {
        return new EventFilter(run, null, null, null, false);
    }

    public EventFilter withKind(@Nullable String name) {
        return new EventFilter(run, name, stepId, text, isNewestFirst);
    }

    public EventFilter withStep(@Nullable String id) {
        return new EventFilter(run, kind, id, text, isNewestFirst);
    }

    public EventFilter containing(@Nullable String part) {
        return new EventFilter(run, kind, stepId, part, isNewestFirst);
    }

    public EventFilter newestFirst() {
        return new EventFilter(run, kind, stepId, text, true);
    }
}
