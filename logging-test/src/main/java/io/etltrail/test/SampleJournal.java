package io.etltrail.test;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.Observer;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Makes the batches of one journal, which holds one run with one step, and gives them to providers as the engine does.
 */
final class SampleJournal {

    final UUID id = UUID.randomUUID();

    private final Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
    private final Source run = new Source(UUID.randomUUID(), "job", now, null, "job");
    private final Source step = new Source(run.runId(), "job", now, UUID.randomUUID(), "step");
    private long position;
    private long rows;

    long position() {
        return position;
    }

    void deliver(LogProvider provider, List<Entry> entries) throws Exception {
        if (position == 0) {
            provider.resumeAt(id);
        }
        if (provider instanceof Observer observer) {
            Observer.Span span = observer.begin(step, null);
            entries.stream()
                    .filter(EventEntry.class::isInstance)
                    .map(EventEntry.class::cast)
                    .forEach(span::event);
        }
        long to = position + (1L << 32) + 7; // Positions do not fit an int.
        provider.write(new Batch(id, position, to, entries));
        position = to;
    }

    /** The run and its step, with that status. */
    List<Entry> states(Status status) {
        State state = status.hasEnded() ? new State(status, now, now, 0L, null) : State.running(now);
        return List.of(
                new RunEntry(run, state, null, null, "computer", "operator", Map.of("day", "1"), Map.of(), true),
                new StepEntry(step, state, null, Counts.UNKNOWN.plus(Count.READ, rows)));
    }

    /** An event and a rejected record that bear the number, and the text wherever it can stand. */
    List<Entry> marked(int number, String text) {
        RecordRow row = new RecordRow(
                ++rows,
                "record-" + number + ".",
                Outcome.REJECTED,
                new RecordRow.Rejection(Phase.PROCESS, "E1", text),
                Map.of("note", Text.fit(text, Text.VALUE_LIMIT)),
                now.toEpochMilli(),
                now.toEpochMilli());
        String message = Text.fit("event-" + number + ". " + text, Text.MESSAGE_LIMIT);
        return List.of(
                new EventEntry(
                        step,
                        Set.of(),
                        EventEntry.WARNING,
                        now,
                        now,
                        -1,
                        "computer",
                        "operator",
                        Text.fit(text, Text.NAME_LIMIT),
                        run.jobId(),
                        run.runId(),
                        message,
                        new byte[] {0, -1}),
                new RecordsEntry(step, List.of(row)));
    }

    /** An event with no property selected, from a source whose name must therefore not show. */
    Entry bareEvent(String sourceName) {
        Source source = new Source(run.runId(), "job", now, step.stepId(), sourceName);
        return new EventEntry(
                source, Set.of(), EventEntry.INFORMATION, now, now, 0, null, null, null, null, null, null, null);
    }

    Entry bareRecord() {
        return new RecordsEntry(
                step,
                List.of(new RecordRow(
                        ++rows, null, Outcome.LOST, null, Map.of(), now.toEpochMilli(), now.toEpochMilli())));
    }
}
