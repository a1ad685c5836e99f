package io.etltrail.internal.watch;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Receives the statements of the threads that work for one step. Its exceptions never reach the job. */
public interface SqlListener {
    /** Whether to count this table and report its statements. Return false for the framework's own tables. */
    default boolean counts(String table) {
        return true;
    }

    /**
     * A statement is about to write to a table that does not {@linkplain #counts count}.
     *
     * @param connection as {@link SqlExecution#connection} gives it, or null if the table cannot roll back
     */
    default void beforeUncountedWrite(@Nullable Object connection) {}

    /** Whether to keep the values that are bound from now on. */
    default boolean wantsValues() {
        return false;
    }

    /** A statement that writes has been prepared. It may never run. */
    default void preparedWrite() {}

    /** A write is about to become permanent: it runs in autocommit mode, or its connection is about to commit. */
    default void beforeLastingWrite() {}

    /** A statement has returned or thrown. */
    default void executed(SqlExecution execution) {}

    /** A savepoint was set. The other two savepoint callbacks receive an equal object for the same savepoint. */
    default void savepointSet(Object savepoint) {}

    /** The savepoint was released, along with all later ones. */
    default void savepointReleased(Object savepoint) {}

    default void rolledBackTo(Object savepoint) {}

    /**
     * A connection is being closed in the middle of a transaction. Return true if a global (JTA) transaction will end
     * it, and pass the result to the consumer once it is known.
     */
    default boolean endsElsewhere(Consumer<StatementFate> end) {
        return false;
    }

    /** The job has unwrapped the driver's own connection or statement, so it may make writes that are not watched. */
    default void unwrapped() {}
}
