package io.etltrail.jdbc.internal.manage;

import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Partitions;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Deletes the successes of some steps, and frees their generations. */
final class SuccessPurge {
    private final Session session;
    private final Deletions deletions;
    private final Consumer<List<Integer>> beginning;
    private final LongConsumer deleted;
    private final Generations generations;
    private final Partitions partitions;
    private boolean isBusy;

    /**
     * Prepares it.
     *
     * @param beginning hears of steps before any of their rows goes
     * @param deleted hears of each number of rows that has gone
     */
    SuccessPurge(Session session, Deletions deletions, Consumer<List<Integer>> beginning, LongConsumer deleted) {
        this.session = session;
        this.deletions = deletions;
        this.beginning = beginning;
        this.deleted = deleted;
        generations = new Generations(session);
        partitions = new Partitions(session);
    }

    void delete(List<Integer> detailIds) {
        truncate(Set.copyOf(detailIds));
        for (List<Integer> some : Sql.inGroups(detailIds)) {
            boolean hasSlotIndex = session.dialect() != Dialect.POSTGRESQL;
            if (!hasSlotIndex) {
                byGeneration(some);
            }
            for (int detailId : some) {
                beginning.accept(List.of(detailId));
                for (String table : hasSlotIndex ? Generations.recordTables(session) : List.of("etl_record_log")) {
                    deletions.inRanges(table, "detail_id = " + detailId + " AND slot > 0", "slot", deleted);
                }
            }
            if (deletions.isStopped()) {
                return;
            }
            generations.forget(some);
        }
        // A partition that was filled again before it is empty could never be truncated.
        if (!partitions.areManaged()) {
            generations.freeUnused(0, Integer.MAX_VALUE);
        }
    }

    /** A query that holds one partition mostly holds all, and each attempt makes the others wait. A later purge makes up for it. */
    private void truncate(Set<Integer> due) {
        for (int partition : partitions.inUse()) {
            List<Integer> steps = partitions.stepsIn(partition);
            if (!isBusy && due.containsAll(steps)) {
                beginning.accept(steps);
                deletions.small(
                        () -> partitions.truncate(partition, steps).ifPresentOrElse(deleted, () -> isBusy = true));
            }
        }
    }

    private void byGeneration(List<Integer> detailIds) {
        Map<Integer, List<Integer>> byGeneration = new TreeMap<>();
        session.each(
                "SELECT generation, detail_id FROM ${s}etl_step_generation WHERE detail_id IN ("
                        + Sql.numbers(detailIds) + ")",
                row -> byGeneration
                        .computeIfAbsent(row.integer("generation"), generation -> new ArrayList<>())
                        .add(row.integer("detail_id")));
        byGeneration.forEach((generation, steps) -> {
            beginning.accept(steps);
            String ofSteps = " WHERE detail_id IN (" + Sql.numbers(steps) + ") AND ${inGeneration:" + generation + "}";
            // Together, since a truncation takes its count from etl_step_generation.
            deletions.small(() -> session.transaction(() -> {
                session.update("DELETE FROM ${s}etl_step_generation" + ofSteps);
                deleted.accept(session.update("DELETE FROM ${s}etl_success_log" + ofSteps));
            }));
        });
    }
}
