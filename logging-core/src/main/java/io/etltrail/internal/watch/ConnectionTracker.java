package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.Change;
import io.etltrail.internal.watch.sql.SqlStatement;
import io.etltrail.internal.watch.sql.SqlStatement.Action;
import io.etltrail.internal.watch.sql.SqlStatement.Trait;
import io.etltrail.internal.watch.sql.SqlStatement.Write;
import io.etltrail.internal.watch.sql.Syntax;
import io.etltrail.internal.watch.sql.TableRef;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what each statement, commit, rollback and close does to a connection's transaction. */
final class ConnectionTracker {

    /**
     * The cache key of a catalog query. With no changes, the query is whether the table can roll back. With changes, it
     * is whether an update count of 0 proves that nothing changed.
     */
    private record CatalogQuery(String url, QualifiedTable table, Set<Change> changes) {}

    private final Connection connection;
    private final WatchedTransaction transaction;
    private final DriverRules rules;
    private final TableNames names;

    private boolean wasInAutoCommit;
    private boolean wasOpenedBySavepoint;

    /**
     * Whether HikariCP knows of uncommitted work. After a rollback to a savepoint, version 5 considers the connection
     * clean, and may commit what is left when it is closed.
     */
    private boolean isDirtyForPool;

    /**
     * Whether the transaction was already aborted when its commit or rollback was called. Null if that is not known.
     */
    private @Nullable Boolean wasAborted = false;

    ConnectionTracker(Connection connection, WatchedTransaction transaction) throws SQLException {
        this.connection = connection;
        this.transaction = transaction;
        rules = DriverRules.of(connection);
        names = new TableNames(rules);
    }

    static SQLException asSqlException(Throwable thrown) {
        return thrown instanceof SQLException error ? error : new SQLException(thrown);
    }

    DriverRules rules() {
        return rules;
    }

    TableNames names() {
        return names;
    }

    WatchedTransaction transaction() {
        return transaction;
    }

    boolean canRollBack(SqlStatement statement, TableRef ref, QualifiedTable table, StepSql step) {
        // The catalog is not queried before ROW_COUNT(), whose result would change, or before DDL, whose table may not
        // exist yet.
        return !rules.hasTablesWithoutRollback()
                || statement.has(Trait.READS_DIAGNOSTICS)
                || statement.has(Trait.DDL)
                || step.askOnce(new CatalogQuery(rules.url(), table, Set.of()), () -> rules.canRollBack(ref));
    }

    boolean zeroMeansNoChange(Write write, QualifiedTable table, StepSql step) {
        return step.askOnce(
                        new CatalogQuery(rules.url(), table, write.changes()),
                        () -> rules.zeroMeansNoChange(write.table(), write.changes()))
                && !(write.changes().contains(Change.UPDATE) && rules.countsOnlyDifferingRows());
    }

    long ownRows(long countOfPlainUpdate) throws SQLException {
        return rules.ownRows(countOfPlainUpdate);
    }

    /** Asks the driver each time, since a JTA manager switches autocommit without going through the proxy. */
    boolean isDriverInAutoCommit() {
        try {
            return connection.getAutoCommit();
        } catch (SQLException | RuntimeException closed) {
            return wasInAutoCommit;
        }
    }

    /** Returns whether the next statement is a transaction of its own. */
    boolean beforeCall() {
        wasInAutoCommit = isDriverInAutoCommit();
        isDirtyForPool = !wasInAutoCommit;
        if (commitsEachStatement() && !transaction.writers().isEmpty()) {
            transaction.end(StatementFate.UNKNOWN, null);
        }
        return commitsEachStatement();
    }

    /** Returns whether the statement may commit the transaction. */
    boolean beforeStatement(SqlStatement statement) {
        boolean commits = statement.action() == Action.COMMIT
                || rules.mayCommitImplicitly(statement)
                || (statement.action() == Action.RELEASE && wasOpenedBySavepoint);
        if (commits) {
            beforeCommit();
        } else if (statement.action().controlsTransaction()) {
            noteAbort();
        }
        return commits;
    }

    boolean mayEndTransaction(SqlStatement statement) {
        return statement.action().controlsTransaction()
                || (!commitsEachStatement() && rules.mayCommitImplicitly(statement));
    }

    private boolean commitsEachStatement() {
        return wasInAutoCommit && !transaction.isExplicit();
    }

    /** Applies a finished statement to the transaction, and returns the segment that it commits or rolls back with. */
    SavepointSegment applyStatement(SqlStatement statement, long[] counts, @Nullable SQLException error) {
        if (statement.action().controlsTransaction()) {
            control(statement, error);
        } else if (error == null && rules.surelyCommits(statement)) {
            transaction.end(StatementFate.COMMITTED, null);
            return SavepointSegment.endedAs(StatementFate.COMMITTED, null);
        }
        if (commitsEachStatement()
                && error == null
                && statement.mayWrite()
                && Boolean.TRUE.equals(rules.isInTransaction())) {
            // SQL that was not seen or not understood has opened a transaction.
            transaction.begin();
        }
        if (!commitsEachStatement()) {
            return transaction.current();
        } else if (error == null) {
            return SavepointSegment.endedAs(StatementFate.COMMITTED, null);
        } else if (isLost(error) || statement.action() == Action.OPAQUE) {
            return SavepointSegment.endedAs(StatementFate.UNKNOWN, null);
        }
        boolean isUndone = UpdateCounts.changedNothing(counts);
        return SavepointSegment.endedAs(isUndone ? StatementFate.ROLLED_BACK : StatementFate.COMMITTED, error);
    }

    private void control(SqlStatement statement, @Nullable SQLException error) {
        Action action = statement.action();
        if (error != null) {
            if (action == Action.COMMIT) {
                commitFailed(error);
            } else if (action == Action.ROLLBACK) {
                rollbackFailed(error, true);
            }
            return;
        }
        switch (action) {
            case BEGIN -> {
                if (rules.surelyCommits(statement)) {
                    transaction.end(StatementFate.COMMITTED, null);
                } else if (rules.syntax() == Syntax.SQLITE) {
                    // SQLite refuses a BEGIN inside a transaction. This one succeeded, so an error must have ended the
                    // transaction that seemed to be open.
                    end(StatementFate.UNKNOWN, null);
                }
                transaction.begin();
            }
            case COMMIT -> committed();
            case ROLLBACK -> rolledBack(null);
            case ROLLBACK_TO -> rolledBack(statement.savepoint());
            case SAVEPOINT -> {
                if (commitsEachStatement() && rules.syntax() == Syntax.SQLITE) {
                    // SQLite opens a transaction for the savepoint, and commits it when the savepoint is released.
                    transaction.begin();
                    wasOpenedBySavepoint = true;
                }
                transaction.savepoint(null, statement.savepoint());
            }
            case RELEASE -> {
                if (transaction.release(statement.savepoint()) && wasOpenedBySavepoint) {
                    committed();
                }
            }
            default -> transaction.end(StatementFate.UNKNOWN, null);
        }
        if (statement.has(Trait.CHAINS)) {
            transaction.begin();
        }
    }

    /** Detects whether the call ended the transaction implicitly, as DDL, a deadlock or a procedure can. */
    void afterCall(SqlStatement last, @Nullable SQLException error) {
        transaction.statementEnded(error);
        if (commitsEachStatement() || last.action().controlsTransaction()) {
            return;
        }
        if (error != null && (rules.isDeadAfter(error) || rules.rollsBackTransaction(error))) {
            boolean mayHaveCommitted = last.action() == Action.OPAQUE || rules.mayCommitImplicitly(last);
            transaction.end(
                    mayHaveCommitted && rules.syntax() != Syntax.POSTGRESQL
                            ? StatementFate.UNKNOWN
                            : StatementFate.ROLLED_BACK,
                    error);
        } else if (rules.mayCommitImplicitly(last)) {
            Boolean isOpen = error == null ? rules.isInTransaction() : rules.isInTransactionAfterError();
            if (isOpen == null) {
                transaction.loseTrack();
            } else if (!isOpen) {
                transaction.end(StatementFate.COMMITTED, null);
            }
        } else if (last.action() == Action.OPAQUE) {
            endIfGone(StatementFate.UNKNOWN, error);
        } else if (error != null && rules.mayRollBackTransaction(error)) {
            endIfGone(StatementFate.ROLLED_BACK, error);
        } else if (error == null && last.action() == Action.NONE) {
            endIfGone(StatementFate.COMMITTED, null);
        }
    }

    /** Ends the transaction if one of a batch's errors has rolled it back, and returns whether that was so. */
    boolean endIfRolledBackBy(SQLException batchError) {
        for (SQLException each = batchError; each != null && !commitsEachStatement(); each = each.getNextException()) {
            if (rules.rollsBackTransaction(each)) {
                end(StatementFate.ROLLED_BACK, each);
                return true;
            }
        }
        return false;
    }

    /** Ends the transaction if it has changed rows, and the driver says that it is no longer open. */
    void endIfGone(StatementFate fate, @Nullable SQLException error) {
        if (transaction.hasChangedRows()
                && Boolean.FALSE.equals(error == null ? rules.isInTransaction() : rules.isInTransactionAfterError())) {
            transaction.end(fate, error);
        }
    }

    /** Marks the open writes as unknown, after a script whose effect on the transaction is unclear. */
    void loseTrack() {
        transaction.end(StatementFate.UNKNOWN, null);
        if (!Boolean.FALSE.equals(rules.isInTransactionAfterError()) && wasInAutoCommit) {
            transaction.begin();
        }
    }

    void noteAbort() {
        wasAborted = rules.isAborted(transaction.error());
    }

    void beforeCommit() {
        noteAbort();
        if (!Boolean.TRUE.equals(wasAborted)) {
            transaction.writers().forEach(writer -> writer.tell(SqlListener::beforeLastingWrite));
        }
    }

    void committed() {
        end(fateOfCommit(wasAborted), abortCause());
    }

    private static StatementFate fateOfCommit(@Nullable Boolean isAborted) {
        return isAborted == null
                ? StatementFate.UNKNOWN
                : isAborted ? StatementFate.ROLLED_BACK : StatementFate.COMMITTED;
    }

    void commitFailed(Throwable thrown) {
        SQLException error = asSqlException(thrown);
        if (Boolean.TRUE.equals(wasAborted)) {
            end(StatementFate.ROLLED_BACK, abortCause());
            return;
        }
        StatementFate fate = isLost(error) ? StatementFate.UNKNOWN : rules.fateOfFailedCommit(error);
        if (fate != StatementFate.PENDING) {
            end(fate, error);
        }
    }

    void rolledBack(@Nullable Object savepoint) {
        if (savepoint == null) {
            end(StatementFate.ROLLED_BACK, abortCause());
        } else {
            transaction.rollBackTo(savepoint, abortCause());
            isDirtyForPool &= savepoint instanceof String;
            wasAborted = false;
        }
    }

    void rollbackFailed(Throwable thrown, boolean isWhole) {
        if (rules.isDeadAfter(asSqlException(thrown))) {
            // No commit was sent, and none can follow.
            end(StatementFate.ROLLED_BACK, asSqlException(thrown));
        } else if (isWhole) {
            end(StatementFate.UNKNOWN, null);
        } else {
            transaction.statementEnded(asSqlException(thrown));
        }
    }

    /** Ends the open transaction when the connection is closed or aborted, unless a JTA transaction will end it. */
    void closing(@Nullable StepWatcher current, boolean isAbort) {
        names.closing();
        List<StepWatcher> writers = transaction.writers();
        if (writers.isEmpty()) {
            end(StatementFate.ROLLED_BACK, null);
            return;
        }
        // An abort comes from another thread, which must not wait for the driver.
        Boolean isAborted = isAbort ? Boolean.FALSE : rules.isAborted(transaction.error());
        SQLException cause = Boolean.TRUE.equals(isAborted) ? transaction.error() : null;
        boolean rollsBack = rules.rollsBackOnClose(connection, isAbort, isDirtyForPool);
        SavepointSegment open = transaction.detach();
        StepWatcher asked = current != null ? current : writers.get(writers.size() - 1);
        boolean endsElsewhere = !isAbort
                && !rollsBack
                && asked.ask(
                        listener -> listener.endsElsewhere(fate ->
                                open.end(fate == StatementFate.COMMITTED ? fateOfCommit(isAborted) : fate, cause)),
                        false);
        if (!endsElsewhere) {
            open.end(rollsBack ? StatementFate.ROLLED_BACK : StatementFate.UNKNOWN, cause);
        }
    }

    boolean isLost(SQLException error) {
        return DriverRules.hasState(error, "08") || rules.isClosed();
    }

    private @Nullable SQLException abortCause() {
        return Boolean.TRUE.equals(wasAborted) ? transaction.error() : null;
    }

    private void end(StatementFate fate, @Nullable SQLException cause) {
        wasOpenedBySavepoint = false;
        wasAborted = false;
        transaction.end(fate, cause);
    }
}
