package io.etltrail.internal.records;

import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the results of statements in the order in which they ran. An instance covers either the statements of one
 * record, or those that could not be tied to any record. A statement that succeeds cancels an earlier failure on the
 * same table, as in a retry, or in an update after a duplicate key.
 */
final class Evidence {
    /** PostgreSQL's answer to every statement after an error, until the transaction ends. */
    private static final String TRANSACTION_IS_ABORTED = "25P02";

    /** For each table, the fate of writes that were rolled back or are in doubt, unless a later write replaced them. */
    private final Map<String, StatementFate> missing = new HashMap<>(4);

    private @Nullable TransactionOutcome committed;
    private boolean changedNothing;
    private @Nullable SqlExecution failed;
    private boolean committedBeforeFailure;
    private @Nullable SQLException undoneBy;

    void clear() {
        missing.clear();
        committed = null;
        changedNothing = false;
        failed = null;
        undoneBy = null;
    }

    /** Adds one set of parameters. The fate must not be PENDING: the caller decides how an open transaction counts. */
    void add(SqlExecution execution, int set, StatementFate fate) {
        SqlExecution.Result result = execution.result(set);
        switch (result) {
            case FAILED -> addFailure(execution);
            case SKIPPED -> miss(execution, StatementFate.ROLLED_BACK, execution.error());
            case UNKNOWN ->
                miss(execution, fate == StatementFate.ROLLED_BACK ? fate : StatementFate.UNKNOWN, execution.error());
            case UNCHANGED -> addNoChange(execution, fate);
            case CHANGED, RAN -> addChange(execution, result, fate);
        }
    }

    /** The kind of write that committed, which is WRITTEN for several kinds. Null if no write committed. */
    @Nullable
    TransactionOutcome committed() {
        return committed;
    }

    boolean isInDoubt() {
        return !missing.isEmpty() && missing.containsValue(StatementFate.UNKNOWN);
    }

    /** Whether a write is not in the target, or may not be. */
    boolean isIncomplete() {
        return !missing.isEmpty();
    }

    boolean mayHaveCommitted() {
        return committed != null || isInDoubt();
    }

    /** Whether any write committed, was rolled back or is in doubt. */
    boolean hasWritten() {
        return committed != null || isIncomplete();
    }

    boolean changedNothing() {
        return changedNothing;
    }

    /** The error of the failed statement, or null if there is none or it is a duplicate key. */
    @Nullable
    SQLException error() {
        return failed == null || failed.isDuplicateKey() ? null : failed.error();
    }

    @Nullable
    SQLException duplicateKey() {
        return failed != null && failed.isDuplicateKey() ? failed.error() : null;
    }

    /**
     * Whether a write had committed before the error. Writes after the error are assumed to be the writer's own logging
     * of that error.
     */
    boolean committedBeforeError() {
        return committedBeforeFailure;
    }

    /** The error that rolled back a successful write, or that kept a write from running. */
    @Nullable
    SQLException undoneBy() {
        return undoneBy;
    }

    /** As {@link #undoneBy}, but null if a later statement has replaced the lost write. */
    @Nullable
    SQLException lostTo() {
        return isIncomplete() ? undoneBy : null;
    }

    private void addFailure(SqlExecution execution) {
        SQLException error = execution.error();
        if (error != null && TRANSACTION_IS_ABORTED.equals(error.getSQLState())) {
            miss(execution, StatementFate.ROLLED_BACK, Objects.requireNonNullElse(execution.undoneBy(), error));
        } else {
            failed = execution;
            committedBeforeFailure = committed != null;
        }
    }

    private void addNoChange(SqlExecution execution, StatementFate fate) {
        changedNothing = true;
        if (fate == StatementFate.COMMITTED && !missing.isEmpty()) {
            missing.remove(tableOf(execution), StatementFate.ROLLED_BACK);
        }
    }

    private void addChange(SqlExecution execution, SqlExecution.Result result, StatementFate fate) {
        if (failed != null && tableOf(failed).equals(tableOf(execution))) {
            failed = null;
        }
        if (fate != StatementFate.COMMITTED) {
            miss(execution, fate, execution.undoneBy());
            return;
        }
        if (!missing.isEmpty()) {
            missing.remove(tableOf(execution));
        }
        TransactionOutcome kind =
                result == SqlExecution.Result.CHANGED ? kindOf(execution) : TransactionOutcome.WRITTEN;
        committed = committed == null || committed.equals(kind) ? kind : TransactionOutcome.WRITTEN;
    }

    private void miss(SqlExecution execution, StatementFate fate, @Nullable SQLException why) {
        missing.merge(tableOf(execution), fate, (earlier, later) -> earlier == StatementFate.UNKNOWN ? earlier : later);
        undoneBy = undoneBy != null ? undoneBy : why;
    }

    private static String tableOf(SqlExecution execution) {
        return Objects.requireNonNullElse(execution.table(), "");
    }

    static TransactionOutcome kindOf(SqlExecution execution) {
        return switch (execution.kind()) {
            case INSERT -> TransactionOutcome.INSERTED;
            case UPDATE -> TransactionOutcome.UPDATED;
            case DELETE -> TransactionOutcome.DELETED;
            default -> TransactionOutcome.WRITTEN;
        };
    }
}
