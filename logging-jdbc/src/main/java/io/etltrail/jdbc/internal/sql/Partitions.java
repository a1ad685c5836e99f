package io.etltrail.jdbc.internal.sql;

import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessException;

/**
 * PostgreSQL's partitions of the success table, each of which holds some generations. They are only there so that a purge
 * can give disk back. A user who may not run DDL adds generations to the last partition, and deletes row by row.
 */
public final class Partitions {
    /** The numbers of the generations that belong to one partition. The dialect's SQL has the same number. */
    private static final int SPAN = 1_000_000;

    private static final int FEWEST_GENERATIONS = 4;

    /** Beyond this many partitions each new one is larger, since every query has to plan for and lock them all. */
    private static final int SMALL_PARTITIONS = 32;

    private static final String USES =
            " FROM ${s}etl_step_generation u JOIN ${s}etl_step_log t ON t.detail_id = u.detail_id"
                    + " JOIN ${s}etl_run_log r ON r.master_id = t.master_id";

    private final Session session;

    public Partitions(Session session) {
        this.session = session;
    }

    /** Whether this session adds and truncates them. */
    public boolean areManaged() {
        return session.dialect() == Dialect.POSTGRESQL
                && session.mayChangeSchema()
                && session.number("${ownsPartitions}").orElse(0L) > 0;
    }

    /** Adds a partition together with its first generation, if the last is full, and tells whether it has. */
    boolean addIfDue(List<Integer> generations, IntConsumer addGeneration) {
        int last = Collections.max(generations);
        if (last % SPAN < Math.max(FEWEST_GENERATIONS, generations.size() / SMALL_PARTITIONS) || !areManaged()) {
            return false;
        }
        int next = last / SPAN + 1;
        return unlessBusy(() -> {
            session.execute("${addPartition:" + next + "}");
            addGeneration.accept(next * SPAN + 1);
            return true;
        });
    }

    /** Those whose rows are all of runs that a purge has marked. */
    public List<Integer> purgeable() {
        return !areManaged()
                ? List.of()
                : session.list(
                        "SELECT u.generation / " + SPAN + " AS part" + USES
                                + " GROUP BY 1 HAVING MIN(r.records_purge) > 0 ORDER BY 1",
                        row -> row.integer("part"));
    }

    /** Empties a purgeable partition and returns its number of rows, or 0 if it is in use after all. */
    public long truncate(int partition) {
        String table = "${partition:" + partition + "}";
        int first = partition * SPAN;
        int last = first + SPAN - 1;
        long rows = session.number("SELECT COUNT(*) FROM " + table).orElseThrow();
        boolean isDone = unlessBusy(() -> {
            // With the lock, each batch that has written to the partition has ended, and its steps can be seen.
            session.execute("LOCK TABLE " + table);
            String newcomers = "SELECT COUNT(*)" + USES + " WHERE u.generation BETWEEN ? AND ? AND r.records_purge = 0";
            if (session.number(newcomers, first, last).orElseThrow() > 0) {
                return false;
            }
            session.execute("TRUNCATE " + table);
            session.update(
                    "DELETE FROM ${s}etl_step_generation WHERE generation BETWEEN ? AND ? AND detail_id IN"
                            + " (SELECT u.detail_id" + USES + " WHERE r.records_purge > 0)",
                    first,
                    last);
            new Generations(session).freeUnused(first, last);
            return true;
        });
        return isDone ? rows : 0;
    }

    /** Gives up on a lock that a long query holds, or on DDL that is refused. The log works without either change. */
    private boolean unlessBusy(Supplier<Boolean> change) {
        try {
            return session.transactionFor(() -> {
                session.execute("${waitBriefly}");
                return change.get();
            });
        } catch (DataAccessException e) {
            if (!session.rollBack()) {
                throw e;
            }
            return false;
        }
    }
}
