package io.etltrail.test;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Status;
import io.etltrail.internal.Names;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Assertions on a run with all its steps, or on one step alone. They throw {@link AssertionError}, so any test
 * framework will do.
 */
public final class ScopeAssert {

    private static final int MOST_SHOWN = 20;

    private final MemoryLog log;
    private final Source source;
    private final State state;

    ScopeAssert(MemoryLog log, Source source, State state) {
        this.log = log;
        this.source = source;
        this.state = state;
    }

    /** Returns assertions on the run's latest step of that name. It fails if there is none. */
    public ScopeAssert step(String name) {
        List<StepEntry> ofRun = log.steps().stream()
                .filter(step -> step.source().runId().equals(source.runId()))
                .toList();
        StepEntry step = last("step", name, ofRun, StepEntry::source);
        return new ScopeAssert(log, step.source(), step.state());
    }

    public ScopeAssert hasStatus(Status status) {
        return check(
                state.status() == status,
                "the status " + status,
                state.status() + (state.error() == null ? "" : ": " + state.error()));
    }

    public ScopeAssert hasErrorContaining(String text) {
        String error = Objects.requireNonNullElse(state.error(), "no error");
        return check(state.error() != null && error.contains(text), "an error with '" + text + "'", error);
    }

    /** Checks one count. A count that was never reported does not equal 0. */
    public ScopeAssert hasCount(Count count, long expected) {
        Long sum = log.steps().stream()
                .filter(step -> covers(step.source()))
                .map(StepEntry::counts)
                .reduce(Counts.UNKNOWN, Counts::plus)
                .get(count);
        return check(
                sum != null && sum == expected, expected + " " + count, sum == null ? "no such count" : sum.toString());
    }

    public ScopeAssert hasRecord(String key, Outcome outcome) {
        List<Outcome> outcomes = rowsOf(key).map(RecordRow::outcome).toList();
        return check(outcomes.contains(outcome), "the record '" + key + "' as " + outcome, shown(outcomes));
    }

    /** As {@link #hasRecord(String, Outcome)}, where the record must be of this kind. */
    public ScopeAssert hasRecord(String kind, String key, Outcome outcome) {
        List<String> found =
                rowsOf(key).map(row -> row.kind() + " " + row.outcome()).toList();
        return check(
                found.contains(kind + " " + outcome), "the " + kind + " '" + key + "' as " + outcome, shown(found));
    }

    private Stream<RecordRow> rowsOf(String key) {
        return log.records(this::covers).stream().filter(row -> key.equals(row.key()));
    }

    public ScopeAssert hasEvent(String event, String inMessage) {
        List<String> messages = messagesOf(event);
        return check(
                messages.stream().anyMatch(message -> message.contains(inMessage)),
                event + " with '" + inMessage + "'",
                shown(messages));
    }

    public ScopeAssert hasNoEvent(String event) {
        List<String> messages = messagesOf(event);
        return check(messages.isEmpty(), "no " + event, shown(messages));
    }

    static <T> T last(String kind, String name, List<T> all, Function<T, Source> source) {
        return all.stream()
                .filter(entry -> source.apply(entry).name().equals(name))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("There is no " + kind + " named '" + name + "'. "
                        + Names.hint(
                                name,
                                all.stream()
                                        .map(source)
                                        .map(Source::name)
                                        .distinct()
                                        .toList())));
    }

    private List<String> messagesOf(String name) {
        return log.events().stream()
                .filter(event -> covers(event.source()) && event.event().equalsIgnoreCase(name))
                .map(event -> Objects.requireNonNullElse(event.message(), ""))
                .toList();
    }

    private boolean covers(Source other) {
        return source.id().equals(source.stepId() == null ? other.runId() : other.id());
    }

    private static String shown(List<?> found) {
        return found.isEmpty()
                ? "none"
                : found.subList(0, Math.min(found.size(), MOST_SHOWN)).toString();
    }

    private ScopeAssert check(boolean holds, String expected, String found) {
        if (!holds) {
            throw new AssertionError("Expected '" + source.name() + "' to have " + expected + ", but found " + found);
        }
        return this;
    }
}
