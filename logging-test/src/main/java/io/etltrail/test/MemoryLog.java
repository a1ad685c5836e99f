package io.etltrail.test;

import io.etltrail.internal.journal.NewestStep;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Predicate;

/** A log that keeps its entries in memory. Flush the trail before you read it. */
public final class MemoryLog implements LogProvider {

    private final String destination = "memory " + UUID.randomUUID();
    private final List<Entry> entries = new ArrayList<>();
    private final Map<UUID, Long> positions = new HashMap<>();

    @Override
    public String destination() {
        return destination;
    }

    @Override
    public boolean takesLateDetails() {
        return true;
    }

    @Override
    public synchronized OptionalLong resumeAt(UUID journal) {
        return OptionalLong.of(positions.getOrDefault(journal, 0L));
    }

    @Override
    public synchronized void write(Batch batch) {
        entries.addAll(batch.entries());
        positions.put(batch.journal(), batch.to());
    }

    /** Each run as it is now, in the order of their starts. */
    public List<RunEntry> runs() {
        Map<UUID, RunEntry> runs = new LinkedHashMap<>();
        all(RunEntry.class).forEach(run -> runs.put(run.source().id(), run));
        return List.copyOf(runs.values());
    }

    /** Each step as it is now, with all its tables and inputs, in the order of their starts. */
    public List<StepEntry> steps() {
        Map<UUID, NewestStep> steps = new LinkedHashMap<>();
        for (StepEntry step : all(StepEntry.class)) {
            steps.computeIfAbsent(step.source().id(), id -> new NewestStep(step))
                    .add(step);
        }
        return steps.values().stream().map(NewestStep::entry).toList();
    }

    public List<EventEntry> events() {
        return all(EventEntry.class);
    }

    /** All record rows. A row that had no kind of its own is given its step's usual kind. */
    public List<RecordRow> records() {
        return records(step -> true);
    }

    List<RecordRow> records(Predicate<Source> ofSteps) {
        Map<UUID, String> usualKinds = new HashMap<>();
        all(StepEntry.class).forEach(step -> usualKinds.put(step.source().id(), step.usualKind()));
        return all(RecordsEntry.class).stream()
                .filter(entry -> ofSteps.test(entry.source()))
                .flatMap(entry -> entry.rows().stream()
                        .map(row -> row.kind() == null
                                ? row.withKind(usualKinds.get(entry.source().id()))
                                : row))
                .toList();
    }

    /** Returns assertions on the job's latest run. It fails if the job has not run. */
    public ScopeAssert assertRun(String job) {
        RunEntry run = ScopeAssert.last("run", job, runs(), RunEntry::source);
        return new ScopeAssert(this, run.source(), run.state());
    }

    synchronized <T extends Entry> List<T> all(Class<T> type) {
        return entries.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
