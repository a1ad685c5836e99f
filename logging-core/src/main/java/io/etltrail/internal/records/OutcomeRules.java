package io.etltrail.internal.records;

import io.etltrail.Outcome;
import io.etltrail.integration.WriterTraits.Rollback;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides each record's outcome in one transaction from the {@link Evidence} of the statements. The statements that are
 * tied to a record decide its outcome. An untied statement may belong to any record, so it can put a record in doubt
 * but never reject it.
 */
final class OutcomeRules {
    private static final TransactionOutcome NOT_IN_TARGET = TransactionOutcome.of(Outcome.ROLLED_BACK, null);

    private final WriterKnowledge writer;
    private final boolean hasReturned;
    private final StatementFate chunk;
    private final Evidence untied = new Evidence();
    private @Nullable SQLException lastError;

    /**
     * Prepares to judge one attempt.
     *
     * @param hasReturned false if the writer threw
     * @param chunk how the step's transaction ended, or is about to
     */
    OutcomeRules(WriterKnowledge writer, boolean hasReturned, StatementFate chunk) {
        this.writer = writer;
        this.hasReturned = hasReturned;
        this.chunk = chunk;
    }

    /** Returns an outcome for each of the attempt's records, in their order. */
    List<TransactionOutcome> judge(WriteAttempt attempt) {
        lastError = attempt.lastError();
        WriteAttempt.Ties ties = attempt.ties(writer.traits());
        ties.untied((execution, set) -> untied.add(execution, set, fateOf(execution)));
        // Some writers empty their chunk as they write it.
        boolean wasEmptied =
                untied.mayHaveCommitted() && attempt.records().stream().allMatch(TrackedRecord::awaitsWriter);
        Evidence own = new Evidence();
        WriteAttempt.SetVisitor gather = (execution, set) -> own.add(execution, set, fateOf(execution));
        List<TransactionOutcome> judgements = new ArrayList<>(attempt.records().size());
        for (TrackedRecord record : attempt.records()) {
            own.clear();
            ties.ofRecord(judgements.size(), gather);
            boolean isRemoved = record.awaitsWriter() && wasRemovedUnwritten(record, own, wasEmptied);
            judgements.add(isRemoved ? TransactionOutcome.REMOVED : judge(own, record.isReportedAsWritten()));
        }
        return judgements;
    }

    /**
     * Whether an item that the writer removed from the chunk was not written. If it was removed with an exception, its
     * statements are assumed to be the writer's own logging of that error.
     */
    private boolean wasRemovedUnwritten(TrackedRecord removed, Evidence own, boolean wasEmptied) {
        if (hasReturned) {
            return removed.hasFailed() || !(wasEmptied || own.mayHaveCommitted());
        }
        return writer.noStatementMeansNoWrite() && !own.hasWritten() && !untied.hasWritten();
    }

    /** Returns one outcome for all the writes that user code has reported, to which no statement is tied. */
    TransactionOutcome judgeReported(Collection<SqlExecution> executions) {
        for (SqlExecution execution : executions) {
            IntStream.range(0, execution.size()).forEach(set -> untied.add(execution, set, fateOf(execution)));
        }
        return judge(new Evidence(), true);
    }

    /**
     * A transaction that is still open after a successful write is assumed to commit. {@link LateCommits} checks that
     * later.
     */
    private StatementFate fateOf(SqlExecution execution) {
        StatementFate fate = execution.fate();
        if (fate != StatementFate.PENDING) {
            return fate;
        }
        return hasReturned && chunk != StatementFate.ROLLED_BACK ? StatementFate.COMMITTED : StatementFate.UNKNOWN;
    }

    private TransactionOutcome judge(Evidence own, boolean isReported) {
        if (chunk == StatementFate.ROLLED_BACK && writer.traits().rollback() == Rollback.DECLARED) {
            return notInTarget(whyUndone(own));
        }
        if (own.isInDoubt()) {
            return inDoubt(own.undoneBy());
        }
        SQLException error = own.error();
        if (error != null && hasReturned && !isReported) {
            return TransactionOutcome.of(own.committedBeforeError() ? Outcome.IN_DOUBT : Outcome.REJECTED, error);
        }
        TransactionOutcome committed = own.committed();
        if (committed != null) {
            boolean isPartial = own.isIncomplete()
                    || (error != null && !isReported)
                    || (chunk != StatementFate.COMMITTED
                            && (untied.isIncomplete() || writer.traits().writesBesideSql()));
            return isPartial ? inDoubt(error != null ? error : own.undoneBy()) : unlessReplaced(committed);
        }
        return hasReturned && chunk == StatementFate.COMMITTED ? afterCommit(own, isReported) : afterFailure(own);
    }

    /** Turns DELETED into WRITTEN if an untied or unwatched statement may have inserted the row again. */
    private TransactionOutcome unlessReplaced(TransactionOutcome committed) {
        boolean mayBeReplaced =
                writer.hasUnwrapped() || (untied.committed() != null && !committed.equals(untied.committed()));
        return committed.equals(TransactionOutcome.DELETED) && mayBeReplaced ? TransactionOutcome.WRITTEN : committed;
    }

    /** Judges a record whose own statements did not change the target, in a chunk that committed. */
    private TransactionOutcome afterCommit(Evidence own, boolean isReported) {
        boolean sawAll = !isReported && !untied.mayHaveCommitted() && writer.showsAllItsWrites();
        if (sawAll && own.duplicateKey() != null) {
            return TransactionOutcome.of(Outcome.FILTERED, own.duplicateKey());
        }
        if (own.isIncomplete()) {
            return writer.traits().writesBesideSql() ? inDoubt(own.undoneBy()) : notInTarget(own.undoneBy());
        }
        if (sawAll && own.changedNothing()) {
            return TransactionOutcome.NO_ROW_CHANGED;
        }
        if (untied.committed() != null) {
            return untied.lostTo() == null ? TransactionOutcome.WRITTEN : inDoubt(untied.lostTo());
        }
        SQLException error = isReported ? null : untied.error();
        if (untied.isInDoubt() || error != null) {
            return inDoubt(error != null ? error : untied.undoneBy());
        }
        boolean wasUndone = untied.isIncomplete() && !writer.traits().writesBesideSql();
        return wasUndone ? notInTarget(untied.undoneBy()) : TransactionOutcome.WRITTEN;
    }

    /** Judges a record whose own statements did not change the target, after the writer or the transaction failed. */
    private TransactionOutcome afterFailure(Evidence own) {
        if (untied.mayHaveCommitted()) {
            boolean allCommitted = !untied.isIncomplete()
                    && !own.isIncomplete()
                    && !writer.traits().writesBesideSql();
            return hasReturned && allCommitted ? TransactionOutcome.WRITTEN : inDoubt(untied.undoneBy());
        }
        boolean sawRollback = own.isIncomplete() || untied.isIncomplete();
        boolean isUndone = switch (writer.traits().rollback()) {
            case NEVER -> false;
            case DECLARED, CERTAIN -> chunk == StatementFate.ROLLED_BACK || sawRollback;
            case UNKNOWN -> sawRollback || writer.noStatementMeansNoWrite();
        };
        return isUndone ? notInTarget(whyUndone(own)) : inDoubt(whyUndone(own));
    }

    /**
     * The error that rolled the record back. If the writer returned, it falls back on the last statement's error,
     * because JPA runs its statements only during the commit.
     */
    private @Nullable SQLException whyUndone(Evidence own) {
        SQLException why = own.undoneBy() != null ? own.undoneBy() : untied.undoneBy();
        return why == null && hasReturned ? lastError : why;
    }

    private static TransactionOutcome notInTarget(@Nullable SQLException why) {
        return why == null ? NOT_IN_TARGET : TransactionOutcome.of(Outcome.ROLLED_BACK, why);
    }

    private static TransactionOutcome inDoubt(@Nullable SQLException why) {
        return why == null ? TransactionOutcome.IN_DOUBT : TransactionOutcome.of(Outcome.IN_DOUBT, why);
    }
}
