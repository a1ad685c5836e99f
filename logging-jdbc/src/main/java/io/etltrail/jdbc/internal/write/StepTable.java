package io.etltrail.jdbc.internal.write;

import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.resolve.Resolutions;
import io.etltrail.jdbc.internal.sql.ColumnValues;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Writes a step to ProcessLogDetail and to its companion table, etl_step_log. */
final class StepTable {

    private final Session session;
    private final UUID journal;
    private final Set<Integer> added = new HashSet<>();

    private record Stored(int detailId, Status status) {}

    StepTable(Session session, UUID journal) {
        this.session = session;
        this.journal = journal;
    }

    /**
     * Merges two entries of one step. An abandoned step keeps its state but still takes newer counts. After a real end,
     * only another real end replaces it.
     */
    static StepEntry merge(StepEntry earlier, StepEntry later) {
        if (CompanionRow.replaces(later.state().status(), earlier.state().status())) {
            return later;
        }
        return earlier.state().status() == Status.ABANDONED
                ? later.with(earlier.state(), later.counts(), later.details())
                : earlier;
    }

    boolean hasAdded(int detailId) {
        return added.contains(detailId);
    }

    /** Adds the step if it is missing, which happens only if the journal has lost the step's own entry. */
    int findOrAdd(int masterId, Source step) {
        return find(step.id())
                .map(Stored::detailId)
                .orElseGet(() ->
                        add(masterId, new StepEntry(step, State.running(step.runStartedAt()), null, Counts.UNKNOWN)));
    }

    int store(int masterId, StepEntry step) {
        Stored stored = find(step.source().id()).orElse(null);
        if (stored == null) {
            return add(masterId, step);
        }
        boolean replaces = CompanionRow.replaces(step.state().status(), stored.status());
        if (!replaces && stored.status() != Status.ABANDONED) {
            return stored.detailId();
        }
        ClassicRow classic = ClassicRow.detail(session).counts(step.counts());
        ColumnValues companion =
                times(step).set("parent_step_id", step.parentStepId()).counts(step.counts(), true);
        // A format 1 journal has no such value, and must not clear the one that the upgrade filled in.
        if (step.partitionOf() != null) {
            companion.set("partition_of", step.partitionOf());
        }
        if (step.recordKind() != null) {
            companion.set("record_kind", step.recordKind()).set("kind_declared", step.kindIsDeclared() ? 1 : 0);
        }
        if (replaces) {
            classic.state(step.state());
            CompanionRow.state(companion, step.state());
        }
        classic.update(stored.detailId());
        companion.update(session, "etl_step_log", "detail_id", stored.detailId());
        TotalAndBreachTables.storeTotals(
                session, stored.detailId(), step.counts().totals());
        return stored.detailId();
    }

    /** Restores the name of a step that was stored as unnamed because the database refused its name. */
    void restoreName(Source step) {
        String rename = "UPDATE ${s}etl_step_log SET step_name = ? WHERE step_id = ? AND step_name = ?";
        if (session.update(rename, step.name(), step.id(), SubstituteEntries.UNNAMED) > 0) {
            ClassicRow.detail(session)
                    .name(step.name())
                    .update(find(step.id()).orElseThrow().detailId());
        }
    }

    private static ColumnValues times(StepEntry step) {
        PhaseTimes times = step.details().times();
        return new ColumnValues()
                .set("read_ms", times.readMs())
                .set("process_ms", times.processMs())
                .set("write_ms", times.writeMs())
                .set("commit_ms", times.commitMs());
    }

    private Optional<Stored> find(UUID stepId) {
        return session.first(
                "SELECT detail_id, status FROM ${s}etl_step_log WHERE step_id = ?",
                row -> new Stored(row.integer("detail_id"), Status.valueOf(row.text("status"))),
                stepId);
    }

    private int add(int masterId, StepEntry step) {
        int detailId = ClassicRow.detail(session)
                .under(masterId)
                .name(step.source().name())
                .state(step.state())
                .counts(step.counts())
                .insert();
        added.add(detailId);
        forget(session, detailId);
        CompanionRow.state(times(step), step.state())
                .counts(step.counts(), true)
                .set("detail_id", detailId)
                .set("master_id", masterId)
                .set("step_id", step.source().id())
                .set("journal_id", journal)
                .set("parent_step_id", step.parentStepId())
                .set("step_name", step.source().name())
                .set("partition_of", step.partitionOf())
                .set("record_kind", step.recordKind())
                .set("kind_declared", step.kindIsDeclared() ? 1 : 0)
                .insert(session, "etl_step_log");
        TotalAndBreachTables.storeTotals(session, detailId, step.counts().totals());
        return detailId;
    }

    /** Deletes our rows for a detail id that is being reused, because users have truncated ProcessLogDetail. */
    static void forget(Session session, int detailId) {
        if (session.update("DELETE FROM ${s}etl_step_log WHERE detail_id = ?", detailId) > 0) {
            Generations.recordTables(session)
                    .forEach(table -> session.update("DELETE FROM ${s}" + table + " WHERE detail_id = ?", detailId));
            new Generations(session).forget(List.of(detailId));
            UsageTables.forget(session, detailId);
            Resolutions.TABLES.forEach(
                    table -> session.update("DELETE FROM ${s}" + table + " WHERE detail_id = ?", detailId));
            TotalAndBreachTables.forgetTotals(session, detailId);
            new ChunksInDoubt(session).forget(detailId);
        }
    }
}
