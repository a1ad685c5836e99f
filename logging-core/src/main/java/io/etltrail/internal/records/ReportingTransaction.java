package io.etltrail.internal.records;

import io.etltrail.Outcome;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.scope.Amounts;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TransactionWrites;
import io.etltrail.internal.watch.SqlExecution;
import io.etltrail.internal.watch.StatementFate;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One transaction of a step without items, such as a tasklet. The writes that user code reports in it commit or roll
 * back with its watched statements, or with the transaction itself if no statement was seen. Only one thread uses it.
 */
final class ReportingTransaction {
    private static final int MAX_SAMPLES = 100;

    private final StepScope step;
    private final WriterKnowledge writer;
    private final LateCommits lateCommits;
    private final ReportedWrites reported;

    /** One write for each table and fate. It represents the others, since a transaction can have millions. */
    private final List<SqlExecution> samples = new ArrayList<>();

    private boolean hasFailedWrite;
    private boolean hasReports;

    /** Null until the commit is tried. */
    private @Nullable List<TransactionWrites> pending;

    private List<SqlExecution> committing = List.of();

    ReportingTransaction(StepScope step, WriterKnowledge writer, LateCommits lateCommits) {
        this.step = step;
        this.writer = writer;
        this.lateCommits = lateCommits;
        reported = new ReportedWrites(step);
    }

    void add(RecordRow row, @Nullable Amounts amounts) {
        hasReports = true;
        reported.add(row, amounts);
    }

    void count(Outcome outcome, long records) {
        hasReports = true;
        reported.count(outcome, records);
    }

    boolean hasReports() {
        return hasReports;
    }

    /** False once the commit has begun. Later reports are logged directly. */
    boolean takesReports() {
        return pending == null;
    }

    void savepointSet(Object savepoint) {
        reported.savepointSet(savepoint);
    }

    void savepointReleased(Object savepoint) {
        reported.savepointReleased(savepoint);
    }

    void rolledBackTo(Object savepoint) {
        reported.rolledBackTo(savepoint);
        samples.removeIf(write -> write.fate() == StatementFate.ROLLED_BACK);
    }

    void executed(SqlExecution write) {
        writer.sawWrite();
        if (write.fate() == StatementFate.COMMITTED) {
            writer.sawEarlyCommit();
        }
        hasFailedWrite = write.error() != null;
        boolean isNew = samples.stream()
                .noneMatch(known -> known.fate() == write.fate()
                        && (samples.size() >= MAX_SAMPLES || Objects.equals(known.table(), write.table())));
        if (isNew && (write.error() == null || write.size() > 1)) {
            dropRepeats();
            samples.add(write);
        }
    }

    /**
     * Keeps only the newest sample for each table and fate. Otherwise, code that does its own commits would add a
     * sample with each commit.
     */
    private void dropRepeats() {
        Set<List<?>> seen = new HashSet<>();
        for (int i = samples.size() - 1; i >= 0; i--) {
            if (!seen.add(Arrays.asList(samples.get(i).fate(), samples.get(i).table()))) {
                samples.remove(i);
            }
        }
    }

    void beforeCommit() {
        pending = reported.take();
        pending.forEach(TransactionWrites::journalPending);
        committing = uncommitted();
    }

    void ended(StatementFate fate) {
        List<TransactionWrites> writes = new ArrayList<>(Objects.requireNonNullElse(pending, List.of()));
        writes.addAll(reported.take());
        TransactionOutcome judged = new OutcomeRules(writer, fate == StatementFate.COMMITTED || !hasFailedWrite, fate)
                .judgeReported(samples);
        for (TransactionWrites each : writes) {
            if (judged.outcome().isWritten()) {
                lateCommits.add(each, uncommitted());
            } else if (judged.outcome() == Outcome.ROLLED_BACK) {
                each.settle(CommitResult.Kind.ROLLED_BACK);
            } else {
                each.settle(CommitResult.Kind.IN_DOUBT);
                step.warnOnce("rollback", writer.whyInDoubt(!samples.isEmpty()));
            }
        }
        if (fate == StatementFate.COMMITTED) {
            committing.stream()
                    .filter(write -> write.fate() == StatementFate.ROLLED_BACK && write.undoneBy() != null)
                    .findFirst()
                    .ifPresent(write -> step.denySuccess(
                            "The database rolled back a transaction whose commit seemed to work, after "
                                    + step.redactor().rootCause(Objects.requireNonNull(write.undoneBy()))));
        }
    }

    private List<SqlExecution> uncommitted() {
        return samples.stream()
                .filter(write -> write.fate() == StatementFate.PENDING)
                .toList();
    }
}
