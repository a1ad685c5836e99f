package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.springframework.dao.DataAccessException;

/**
 * Manages the generations of the key index. A generation is one section of that index. Successes go into one generation
 * at a time, so a load touches only a small part of the index, however large the log is. The price is that looking up a
 * key takes one probe for each generation.
 *
 * <p>The views find only rows whose generation is in {@code etl_generation}. So a generation is never deleted: a purge
 * frees it, and it is filled again.
 */
public final class Generations {
    /**
     * The generation of failures, of the records of schema 1, and of any success that does not fit the success table.
     */
    public static final int FIXED = 0;

    /** The capacity of a generation, which equals the size of the largest batch. */
    private static final int SUCCESSES = 500_000;

    /**
     * A batch of this size starts a new generation. It is stored much faster in an empty one, whose index it fills in
     * order.
     */
    private static final int LARGE_BATCH = 200_000;

    /**
     * A generation of this size takes no more. A large batch leaves its index pages full, and a few more keys would
     * split them all.
     */
    private static final int NEARLY_FULL = 400_000;

    /** The most steps in a generation. This bounds the cost of adding up the successes of many tiny steps. */
    private static final int STEPS = 5_000;

    private static final int IN_ONE_QUERY = 8;

    private record Fill(long steps, long successes) {}

    private final Session session;

    public Generations(Session session) {
        this.session = session;
    }

    /**
     * Whether successes have their own table. They do not on MariaDB and MySQL, where all generations are in
     * etl_record_log.
     */
    public static boolean haveOwnTable(Sql sql) {
        return !sql.expand("${indexSuccessTable}").isBlank();
    }

    /** The tables that can have successes. They have the same names for all columns but the outcome and the times. */
    public static List<String> recordTables(Session session) {
        return haveOwnTable(session.sql()) ? List.of("etl_record_log", "etl_success_log") : List.of("etl_record_log");
    }

    /** The number of generations, which is how many probes it takes to look up a key. */
    public long count() {
        return session.number("SELECT COUNT(*) FROM ${s}etl_generation").orElseThrow();
    }

    /** The generation that is being filled. */
    public int current() {
        return session.first(
                        "SELECT generation FROM ${s}etl_generation WHERE generation > 0"
                                + " ORDER BY turn DESC, generation ${first:1}",
                        row -> row.integer("generation"))
                .orElseThrow(() -> new EtlTrailException("The rows of etl_generation have been deleted."));
    }

    /**
     * Switches to another generation unless the current one has room for these successes. Call it outside a
     * transaction.
     *
     * @return whether the table's statistics may be far off after the batch, because it starts a generation or takes
     *     its size past a power of 8
     */
    public boolean makeRoom(long successes) {
        int current = current();
        Fill fill = session.first(
                        "SELECT COUNT(*) AS steps, COALESCE(SUM(successes), 0) AS taken FROM ${s}etl_step_generation ${ignoreLocks}"
                                + " WHERE generation = ?",
                        row -> new Fill(row.number("steps"), row.number("taken")),
                        current)
                .orElseThrow();
        boolean isFull = fill.steps() >= STEPS
                || fill.successes() >= NEARLY_FULL
                || (fill.successes() > 0 && (successes >= LARGE_BATCH || fill.successes() + successes > SUCCESSES));
        if (isFull) {
            turnFrom(current);
        }
        return isFull || octalDigits(fill.successes()) < octalDigits(fill.successes() + successes);
    }

    private static int octalDigits(long number) {
        return Long.toOctalString(number).length();
    }

    private void turnFrom(int full) {
        long turn = session.number("SELECT MAX(turn) FROM ${s}etl_generation").orElseThrow() + 1;
        Optional<Long> free = session.number(
                "SELECT MIN(generation) FROM ${s}etl_generation WHERE turn = 0 AND generation NOT IN (0, ?)", full);
        if (free.isPresent()) {
            session.update("UPDATE ${s}etl_generation SET turn = ? WHERE generation = ?", turn, free.get());
            return;
        }
        List<Integer> all = session.list("SELECT generation FROM ${s}etl_generation", row -> row.integer("generation"));
        IntConsumer add = generation ->
                session.update("INSERT INTO ${s}etl_generation (generation, turn) VALUES (?, ?)", generation, turn);
        try {
            if (!new Partitions(session).addIfDue(all, add) && current() == full) {
                add.accept(Collections.max(all) + 1);
            }
        } catch (DataAccessException e) {
            if (current() == full) { // If it changed, another process was quicker.
                throw e;
            }
        }
    }

    /**
     * Adds to a step's count of successes in a generation, within the caller's transaction. A negative number
     * subtracts.
     */
    public void add(int detailId, boolean isNewStep, int generation, int successes) {
        String update =
                "UPDATE ${s}etl_step_generation SET successes = successes + ? WHERE detail_id = ? AND generation = ?";
        if (isNewStep || session.update(update, successes, detailId, generation) == 0) {
            session.update(
                    "INSERT INTO ${s}etl_step_generation (successes, detail_id, generation) VALUES (?, ?, ?)",
                    successes,
                    detailId,
                    generation);
        }
    }

    /** The generations that contain successes of the steps in a range of detail ids. */
    public List<Long> ofSteps(int lowestId, int highestId) {
        return session.list(
                "SELECT DISTINCT generation FROM ${s}etl_step_generation WHERE detail_id BETWEEN ? AND ?"
                        + " ORDER BY generation",
                row -> row.number("generation"),
                lowestId,
                highestId);
    }

    /** The generations in groups, each small enough for one query that reads all their rows or probes for many keys. */
    public static List<List<Long>> inGroups(List<Long> generations) {
        return Sql.inGroups(generations, IN_ONE_QUERY);
    }

    /** Deletes the counts of steps whose successes have all been deleted. */
    public void forget(List<Integer> detailIds) {
        session.update("DELETE FROM ${s}etl_step_generation WHERE detail_id IN (" + Sql.numbers(detailIds) + ")");
    }

    /**
     * Frees the generations in a range that no step uses, so that they are filled again. This is harmless even if a
     * batch is about to fill one of them.
     */
    public void freeUnused(int lowest, int highest) {
        session.update(
                "UPDATE ${s}etl_generation SET turn = 0 WHERE generation BETWEEN ? AND ? AND turn > 0 AND generation <> ?"
                        + " AND generation NOT IN (SELECT u.generation FROM ${s}etl_step_generation u ${ignoreLocks})",
                lowest,
                highest,
                current());
    }
}
