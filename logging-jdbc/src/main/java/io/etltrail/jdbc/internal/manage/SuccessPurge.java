package io.etltrail.jdbc.internal.manage;

import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Partitions;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.List;
import java.util.function.LongConsumer;

/** Deletes the successes of steps whose runs a purge has marked, and frees their generations. */
final class SuccessPurge {
    private final Session session;
    private final Deletions deletions;
    private final LongConsumer deleted;
    private final Generations generations;

    SuccessPurge(Session session, Deletions deletions, LongConsumer deleted) {
        this.session = session;
        this.deletions = deletions;
        this.deleted = deleted;
        generations = new Generations(session);
    }

    void delete(List<Integer> detailIds) {
        Partitions partitions = new Partitions(session);
        for (int partition : partitions.purgeable()) {
            deletions.small(() -> deleted.accept(partitions.truncate(partition)));
        }
        for (List<Integer> some : Sql.inGroups(detailIds)) {
            if (session.dialect() == Dialect.POSTGRESQL) {
                byGeneration(some);
                some.forEach(detailId -> bySlot("etl_record_log", detailId));
            } else {
                some.forEach(detailId -> Generations.recordTables(session).forEach(table -> bySlot(table, detailId)));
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

    /** PostgreSQL's success table has no index on the slots. */
    private void byGeneration(List<Integer> detailIds) {
        String steps = " WHERE detail_id IN (" + Sql.numbers(detailIds) + ")";
        for (long generation : session.list(
                "SELECT DISTINCT generation FROM ${s}etl_step_generation" + steps + " ORDER BY generation",
                row -> row.number("generation"))) {
            deletions.small(() -> deleted.accept(session.update(
                    "DELETE FROM ${s}etl_success_log x" + steps + " AND ${inGeneration:" + generation + "}")));
        }
    }

    private void bySlot(String table, int detailId) {
        deletions.inRanges(table, "detail_id = " + detailId + " AND slot > 0", "slot", deleted);
    }
}
