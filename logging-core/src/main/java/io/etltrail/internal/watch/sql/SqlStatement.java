package io.etltrail.internal.watch.sql;

import java.util.List;
import java.util.Set;

/**
 * What one statement does.
 *
 * @param defined the tables that it creates or drops
 * @param savepoint the savepoint that it names, or an empty string
 */
public record SqlStatement(
        Action action,
        List<Write> writes,
        List<TableRef> reads,
        List<TableRef> defined,
        String savepoint,
        Set<Trait> traits) {

    public enum Action {
        /** It touches no rows. */
        NONE,
        READ,
        WRITE,
        /** A call, a block or SQL that was not understood. */
        OPAQUE,
        BEGIN,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        RELEASE,
        ROLLBACK_TO,
        /** It hands the transaction to a two-phase commit. */
        PREPARE;

        public boolean controlsTransaction() {
            return compareTo(BEGIN) >= 0;
        }
    }

    public enum Trait {
        /** It is DDL or the like, before which some databases commit. */
        DDL,
        CREATES_TABLE,
        DROPS_TABLE,
        /** The table that it creates or drops is declared as temporary. */
        TEMPORARY,
        DROPPED_AT_COMMIT,
        /** A COMMIT or ROLLBACK that opens the next transaction. */
        CHAINS,
        /** It may change the connection's current database or schema. */
        CHANGES_SCHEMA,
        /** An INSERT with a VALUES clause that either inserts every row or fails. */
        ALWAYS_INSERTS,
        /** Its VALUES clause has exactly one row. */
        ONE_ROW,
        /** Its update count is 2 for a row that it replaces. */
        COUNTS_TWICE,
        /** If it fails, the rows that it wrote before the error stay written. */
        NOT_ATOMIC,
        /** It uses a function such as ROW_COUNT(), whose value depends on the statement before it. */
        READS_DIAGNOSTICS
    }

    /**
     * What a statement may do to one table.
     *
     * @param isCounted whether the statement's update count is the number of this table's changed rows
     */
    public record Write(TableRef table, Set<Change> changes, boolean isCounted) {}

    static SqlStatement of(Action action, Trait... traits) {
        return new SqlStatement(action, List.of(), List.of(), List.of(), "", Set.of(traits));
    }

    static SqlStatement onSavepoint(Action action, String savepoint) {
        return new SqlStatement(action, List.of(), List.of(), List.of(), savepoint, Set.of());
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean mayWrite() {
        return action == Action.WRITE || action == Action.OPAQUE;
    }
}
