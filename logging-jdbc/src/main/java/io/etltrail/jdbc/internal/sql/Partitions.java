package io.etltrail.jdbc.internal.sql;

import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessException;

/**
 * Manages PostgreSQL's partitions of the success table, each of which contains some generations. They exist only so
 * that a purge can free disk space by truncating. A user who may not run DDL adds generations to the last partition,
 * and purges row by row.
 */
public final class Partitions {
    /** The size of one partition's range of generation numbers. postgresql.properties has the same number. */
    private static final int SPAN = 1_000_000;

    private static final int FEWEST_GENERATIONS = 4;

    /** Beyond this many partitions each new one is larger, since every query has to plan for and lock them all. */
    private static final int SMALL_PARTITIONS = 32;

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

    /**
     * The table to copy a generation's rows into. Writing to the partition directly is a little quicker, but needs the
     * owner's rights.
     */
    public String tableFor(int generation) {
        return areManaged() ? "${partition:" + generation / SPAN + "}" : "${s}etl_success_log";
    }

    /** Adds a partition and its first generation if the last partition is full. Returns whether it did. */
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

    /** The partitions that may have rows, or none if this session may not truncate them. */
    public List<Integer> inUse() {
        return !areManaged()
                ? List.of()
                : session.list(
                        "SELECT DISTINCT generation / " + SPAN
                                + " AS part FROM ${s}etl_generation WHERE turn > 0 ORDER BY 1",
                        row -> row.integer("part"));
    }

    /** The steps that have successes in a partition. */
    public List<Integer> stepsIn(int partition) {
        return session.list("SELECT DISTINCT detail_id" + usesOf(partition), row -> row.integer("detail_id"));
    }

    /**
     * Truncates a partition, and returns how many rows it had. The result is empty if the partition is busy or has
     * successes of other steps.
     */
    public OptionalLong truncate(int partition, List<Integer> steps) {
        String table = "${partition:" + partition + "}";
        long rows = session.number("SELECT SUM(successes)" + usesOf(partition)).orElse(0L);
        boolean isDone = unlessBusy(() -> {
            // Once the lock is granted, every batch that wrote to the partition has ended, and its steps are visible.
            session.execute("LOCK TABLE " + table);
            if (!Set.copyOf(steps).containsAll(stepsIn(partition))) {
                return false;
            }
            session.execute("TRUNCATE " + table);

            Sql.inGroups(steps)
                    .forEach(some -> session.update(
                            "DELETE" + usesOf(partition) + " AND detail_id IN (" + Sql.numbers(some) + ")"));
            new Generations(session).freeUnused(partition * SPAN, (partition + 1) * SPAN - 1);
            return true;
        });
        return isDone ? OptionalLong.of(rows) : OptionalLong.empty();
    }

    private static String usesOf(int partition) {
        return " FROM ${s}etl_step_generation WHERE generation >= " + partition * SPAN + " AND generation < "
                + (partition + 1) * SPAN;
    }

    /**
     * Runs a change, and gives up if a long query blocks it or the DDL is refused. The log also works without these
     * changes.
     */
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
