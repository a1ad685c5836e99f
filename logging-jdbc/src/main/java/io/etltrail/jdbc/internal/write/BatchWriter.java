package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Text;
import io.etltrail.internal.journal.ChunkInDoubt;
import io.etltrail.jdbc.internal.resolve.Claims;
import io.etltrail.jdbc.internal.resolve.FailedKeys;
import io.etltrail.jdbc.internal.resolve.StepKinds;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes one batch, inside its transaction. A run or step that changed often in it is written once. */
final class BatchWriter {

    private final Session session;
    private final UUID journal;
    private final boolean hasSchema2Grants;
    private final RunTable runs;
    private final StepTable steps;
    private final UsageTables usage;

    private final Map<UUID, Integer> masterIds = new HashMap<>();
    private final Map<Integer, List<RunEntry>> runEntries = new LinkedHashMap<>();
    private final Map<UUID, StepEntry> newestSteps = new LinkedHashMap<>();
    private final Set<UUID> changedRuns = new LinkedHashSet<>();
    private final List<RecordsEntry> records = new ArrayList<>();
    private final List<EventEntry> events = new ArrayList<>();
    private final List<EventEntry> chunksInDoubt = new ArrayList<>();

    private @Nullable Integer generation;

    /**
     * Creates a writer for one batch.
     *
     * @param hasSchema2Grants false if the user has only the grants of schema 1. All records then go into
     *     etl_record_log. They keep the reference to their source, whose name is stored later with their step's entry,
     *     once the database accepts that.
     */
    BatchWriter(Session session, UUID journal, boolean hasSchema2Grants) {
        this.hasSchema2Grants = hasSchema2Grants;
        this.session = session;
        this.journal = journal;
        runs = new RunTable(session);
        steps = new StepTable(session, journal);
        usage = new UsageTables(session);
    }

    /** Writes the entries. If {@code second} is null, it uses plain inserts and no bulk load. */
    void write(List<Entry> entries, @Nullable SecondConnection second) {
        entries.forEach(this::take);
        storeRuns();
        Map<UUID, Integer> detailIds = new HashMap<>();
        session.batchingWrites(() ->
                newestSteps.forEach((id, step) -> detailIds.put(id, steps.store(masterId(step.source()), step))));
        Map<Integer, Slots> slots = new TreeMap<>();
        for (RecordsEntry entry : records) {
            Source step = entry.source();
            int detailId = detailIds.computeIfAbsent(step.id(), id -> steps.findOrAdd(masterId(step), step));
            slots.computeIfAbsent(detailId, id -> new Slots(session, id, steps.hasAdded(id)))
                    .add(entry.rows());
        }
        usage.store(detailIds);
        if (second == null) {
            slots.values().forEach(this::insertCarefully);
        } else {
            load(slots.values(), second);
        }
        slots.forEach((detailId, step) -> new KeptInputTable(session, detailId).insert(step.failures()));
        slots.values().forEach(this::followUpFailures);
        insertEvents();
        for (EventEntry chunk : chunksInDoubt) {
            new ChunksInDoubt(session).add(steps.findOrAdd(masterId(chunk.source()), chunk.source()), chunk);
        }
        session.batchingWrites(this::refreshTotals);
    }

    private void refreshTotals() {
        // In the order of their ids, so that two processes that share runs do not deadlock.
        for (UUID run : new TreeSet<>(changedRuns)) {
            int masterId = masterIds.getOrDefault(run, 0);
            new RunTotals(session).refresh(masterId, runs.hasAdded(masterId));
        }
    }

    private void storeRuns() {
        session.batchingWrites(() -> runEntries.forEach((masterId, entries) -> runs.store(masterId, journal, entries)));
        runEntries.clear();
    }

    private void load(Collection<Slots> slots, SecondConnection second) {
        List<SlottedRow> forMain = new ArrayList<>();
        List<SlottedRow> forSecond = new ArrayList<>();
        for (Slots step : slots) {
            List<SlottedRow> numbered = step.numberOthers(this::generation);
            // A new step may still be rolled back with this transaction, so the second connection must not commit any
            // of its rows.
            int share = step.isNew() ? 0 : (int) (numbered.size() * SecondConnection.SHARE);
            forSecond.addAll(numbered.subList(0, share));
            forMain.addAll(step.failures());
            forMain.addAll(numbered.subList(share, numbered.size()));
        }
        second.load(session, forMain, forSecond);
    }

    private int generation() {
        if (generation == null) {
            generation = hasSchema2Grants ? new Generations(session).current() : Generations.FIXED;
        }
        return generation;
    }

    /**
     * Updates failed keys, resolutions and claims. It runs after the rows and tables are stored, because a success may
     * resolve a failure in the same batch.
     */
    private void followUpFailures(Slots step) {
        StepKinds.add(session, step.detailId(), step.otherKinds());
        if (hasSchema2Grants) {
            FailedKeys.add(
                    session,
                    step.detailId(),
                    step.failures().stream().map(SlottedRow::row).toList());
            FailedKeys.resolveBy(session, step.detailId(), step.onlyCounted());
        }
        Claims.settle(session, step.detailId(), step.attempts());
    }

    private void insertCarefully(Slots step) {
        RecordTables.insert(session, step.failures());
        RecordTables.insert(session, step.numberOthers(this::generation));
    }

    private void take(Entry entry) {
        if (entry instanceof RecordsEntry rows) {
            records.add(rows);
            if (hasSchema2Grants) {
                usage.take(rows);
            }
        } else if (entry instanceof StepEntry step) {
            masterId(step.source());
            changedRuns.add(step.source().runId());
            newestSteps.merge(step.source().id(), step, StepTable::merge);
            usage.take(step);
            TotalAndBreachTables.storeBreaches(
                    session, step.source(), step.state().breaches());
        } else if (entry instanceof EventEntry event) {
            masterId(event.source());
            (ChunkInDoubt.isIn(event) ? chunksInDoubt : events).add(event);
        } else if (entry instanceof RunEntry run) {
            runEntries
                    .computeIfAbsent(masterId(run.source()), id -> new ArrayList<>())
                    .add(run);
            TotalAndBreachTables.storeBreaches(
                    session, run.source(), run.state().breaches());
            changedRuns.add(run.source().runId());
        } else if (entry instanceof GapEntry gap && gap.source() != null) {
            runs.markGap(masterId(gap.source()));
        } else {
            newestSteps.values().stream()
                    .filter(step -> !step.state().status().hasEnded())
                    .forEach(step -> runs.markGap(masterId(step.source())));
            storeRuns(); // The gap concerns the runs that are open at this point of the journal.
            runs.markGapInOpenRuns(journal);
        }
    }

    private int masterId(Source source) {
        return masterIds.computeIfAbsent(source.runId(), id -> runs.findOrAdd(source));
    }

    private void insertEvents() {
        session.batch(
                "INSERT INTO ${s}etl_event_log (master_id, step_id, event, computer, operator, source_name, source_id,"
                        + " execution_id, message, data_code, started_at, ended_at, data_bytes)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                events,
                (insert, event) -> {
                    int column = 1;
                    session.bind(insert, column++, masterId(event.source()));
                    session.bind(insert, column++, event.source().stepId());
                    session.bind(insert, column++, FreeText.of(event.event(), Text.CODE_LIMIT));
                    session.bind(insert, column++, event.computer());
                    session.bind(insert, column++, event.operator());
                    session.bind(insert, column++, event.sourceName());
                    session.bind(insert, column++, event.sourceId());
                    session.bind(insert, column++, event.executionId());
                    session.bind(insert, column++, FreeText.of(event.message()));
                    session.bind(insert, column++, event.dataCode());
                    session.bind(insert, column++, event.startedAt());
                    session.bind(insert, column++, event.endedAt());
                    if (event.dataBytes() == null) {
                        insert.setNull(column, Types.VARBINARY);
                    } else {
                        session.bind(insert, column, event.dataBytes());
                    }
                });
    }
}
