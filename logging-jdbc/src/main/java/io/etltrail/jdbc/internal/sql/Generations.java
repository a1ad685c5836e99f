package io.etltrail.jdbc.internal.sql;

import io.etltrail.EtlTrailException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.springframework.dao.DataAccessException;

/**
 * The generations of the key's index. Successes go into one at a time, so a load touches only that small part of the index,
 * however large the log is. The price is one probe for each generation when a key is looked up.
 *
 * <p>The views find only the rows of the generations in {@code etl_generation}. So none is ever deleted: a purge frees it,
 * and it is filled again.
 */
public final class Generations {
    /** Failures, the records of schema 1, and any success that cannot go elsewhere. */
    public static final int FIXED = 0;

    /** As many as the largest batch has. */
    private static final int SUCCESSES = 500_000;

    /** A large batch is stored much quicker in an empty generation, whose index it fills from left to right. */
    private static final int LARGE_BATCH = 200_000;

    /** A large batch leaves its pages full, and a few more keys would split them all. */
    private static final int NEARLY_FULL = 400_000;

    /** This bounds the work of adding up a generation that has many tiny steps. */
    private static final int STEPS = 5_000;

    private static final int IN_ONE_QUERY = 8;

    private record Fill(long steps, long successes) {}

    private final Session session;

    public Generations(Session session) {
        this.session = session;
    }

    /** False on MariaDB and MySQL, where all generations are in etl_record_log. */
    public static boolean haveOwnTable(Sql sql) {
        return !sql.expand("${indexSuccessTable}").isBlank();
    }

    /** The tables that can have successes. They have the same names for all columns but the outcome and the times. */
    public static List<String> recordTables(Session session) {
        return haveOwnTable(session.sql()) ? List.of("etl_record_log", "etl_success_log") : List.of("etl_record_log");
    }

    /** How many probes it takes to look a key up in all of them. */
    public long count() {
        return session.number("SELECT COUNT(*) FROM ${s}etl_generation").orElseThrow();
    }

    /** The one that is being filled. */
    public int current() {
        return session.first(
                        "SELECT generation FROM ${s}etl_generation WHERE generation > 0"
                                + " ORDER BY turn DESC, generation ${first:1}",
                        row -> row.integer("generation"))
                .orElseThrow(() -> new EtlTrailException("The rows of etl_generation have been deleted."));
    }

    /**
     * Turns to another generation unless the current one can take that many. Call it outside a transaction.
     *
     * @return whether the batch starts a generation or brings it past a power of 8, after which statistics may be far out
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
            if (current() == full) { // Otherwise another process was quicker.
                throw e;
            }
        }
    }

    /** Notes that a step has put successes into a generation, or below 0 lost them, within the caller's transaction. */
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

    /** Those that have successes of a range of steps. */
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

    /** For steps whose successes have all been deleted. */
    public void forget(List<Integer> detailIds) {
        session.update("DELETE FROM ${s}etl_step_generation WHERE detail_id IN (" + Sql.numbers(detailIds) + ")");
    }

    /** Lets those in a range be filled again that no step uses. One that a batch is about to fill takes no harm. */
    public void freeUnused(int lowest, int highest) {
        session.update(
                "UPDATE ${s}etl_generation SET turn = 0 WHERE generation BETWEEN ? AND ? AND turn > 0 AND generation <> ?"
                        + " AND generation NOT IN (SELECT u.generation FROM ${s}etl_step_generation u ${ignoreLocks})",
                lowest,
                highest,
                current());
    }
}
