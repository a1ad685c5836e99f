package io.etltrail.jdbc.internal.sql;

import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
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

    /** Where to copy a generation's rows. Past the parent table it is a little quicker, but takes the owner's rights. */
    public String tableFor(int generation) {
        return areManaged() ? "${partition:" + generation / SPAN + "}" : "${s}etl_success_log";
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

    /** Those that may have rows, and that this session may truncate. */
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

    /** Empties a partition that has only these steps, and returns its number of rows; or nothing if it is busy. */
    public OptionalLong truncate(int partition, List<Integer> steps) {
        String table = "${partition:" + partition + "}";
        long rows = session.number("SELECT SUM(successes)" + usesOf(partition)).orElse(0L);
        boolean isDone = unlessBusy(() -> {
            // With the lock, each batch that has written to the partition has ended, and its steps can be seen.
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
