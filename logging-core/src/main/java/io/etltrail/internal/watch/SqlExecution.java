package io.etltrail.internal.watch;

import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One execution of a statement, with one set of parameters or with a batch of them. */
public interface SqlExecution {
    /** What a statement does to rows. */
    enum Kind {
        READ,
        INSERT,
        UPDATE,
        DELETE,
        /** It changes rows, perhaps in more than one way, as an upsert or a merge does. */
        MIXED,
        /** A procedure, a block or SQL that was not understood. It may change anything. */
        OPAQUE
    }

    /** What the database said of one set of parameters. */
    enum Result {
        /** It changed at least one row. That includes a plain INSERT of values for which the driver gave no count. */
        CHANGED,
        /** It was plain DML with an update count of 0, and no trigger or rule can have written in its place. */
        UNCHANGED,
        /** It ran without an error, and may or may not have changed a row. */
        RAN,
        /** This set caused the error. */
        FAILED,
        /** Another set's error kept it from running, or rolled it back. */
        SKIPPED,
        /** Its batch failed, and the driver does not say what became of this set. */
        UNKNOWN
    }

    /** An id that is equal for all executions of one SQL text. Use it only to group them, and never log it. */
    Object statement();

    Kind kind();

    /** The table that it writes, if there is exactly one. */
    @Nullable
    String table();

    /** How many sets of parameters it had. */
    int size();

    Result result(int set);

    /** How many rows the set changed, or -1 if that is not known. */
    long count(int set);

    @Nullable
    SQLException error();

    /** Whether the error is the violation of a primary or unique key. */
    boolean isDuplicateKey();

    /** How many parameters have their values kept. It is 0 unless the listener wants values. */
    int parameters();

    /** A bound value that could be a key, or else null. Sets and parameters count from 0. It must never be logged. */
    @Nullable
    Object value(int set, int parameter);

    /**
     * The current fate. It changes once, when the transaction ends or rolls back to a savepoint. Any thread may call
     * this.
     */
    StatementFate fate();

    /**
     * Returns a supplier of {@link #fate} that does not keep the bound values in memory. Executions that commit or roll
     * back together may return the same supplier.
     */
    Supplier<StatementFate> fateSource();

    /**
     * An object that identifies the connection. The pending executions of one connection are in the same transaction.
     */
    default Object connection() {
        return fateSource();
    }

    /** The error that undid it: a refused commit, or an earlier error that had aborted its transaction. */
    @Nullable
    SQLException undoneBy();
}
