package io.etltrail.internal.records;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.internal.journal.ChunkId;
import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.records.TrackedRecord.EarlierAttempts;
import io.etltrail.internal.records.TrackedRecord.Stage;
import io.etltrail.internal.watch.StatementFate;
import io.etltrail.spi.RecordRow;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction of a chunk. It gets each record's outcome from {@link OutcomeRules}, and journals it.
 */
final class ChunkWrites {
    private static final RecordRow.Rejection COMMIT_FAILED =
            new RecordRow.Rejection(Phase.WRITE, "COMMIT_FAILED", "The commit of its chunk failed.");
    private static final RecordRow.Rejection UNDONE = new RecordRow.Rejection(
            Phase.WRITE, "UNDONE", "Its writes were rolled back, and the step went on as if they had committed.");

    private final StepRecords step;
    private final ItemRows rows;
    private final ChunkLog log;
    private final SharedTransaction shared;
    private WriteAttempt attempt = new WriteAttempt();
    private @Nullable ChunkId chunkId;

    /** The numbers of inserts, updates and deletes that user code has reported. */
    private Counts reportedKinds = Counts.UNKNOWN;

    /** The outcomes that were journaled as pending before the step's commit, or null if no commit was tried. */
    private @Nullable List<TransactionOutcome> expected;

    private Counts expectedCounts = Counts.UNKNOWN;

    /** Whether one of EtlTrail's writers has reported an item that is not in the chunk. */
    boolean hasForeignItems;

    ChunkWrites(StepRecords step, ItemRows rows, ChunkLog log) {
        this.step = step;
        this.rows = rows;
        this.log = log;
        shared = new SharedTransaction(step);
    }

    SharedTransaction shared() {
        return shared;
    }

    WriteAttempt attempt() {
        return attempt;
    }

    void beginAttempt(List<TrackedRecord> offered) {
        attempt = new WriteAttempt();
        attempt.offer(offered);
    }

    void reported(Count kind, long count) {
        reportedKinds = reportedKinds.plus(kind, count);
    }

    boolean hasReportedKinds() {
        return !reportedKinds.equals(Counts.UNKNOWN);
    }

    /** Journals the writer's records as pending, because from now on they may reach the target at any moment. */
    void journalOffered() {
        List<TrackedRecord> offered = attempt.records();
        if (!offered.isEmpty() && !log.hasPending()) {
            log.journalPending(
                    offered, Collections.nCopies(offered.size(), TransactionOutcome.WRITTEN), Counts.UNKNOWN, null);
        }
    }

    /**
     * Cancels {@link #journalOffered} once the writer is known to wait for the commit. A kill before that commit then
     * leaves no record in doubt.
     */
    void withdrawOffered() {
        if (log.hasPending()
                && attempt.records().stream()
                        .noneMatch(record -> record.earlierAttempts == EarlierAttempts.MAY_BE_IN_TARGET)) {
            log.settlePending(CommitResult.Kind.VOID);
        }
    }

    void journalForCommit() {
        expected = judge(StatementFate.COMMITTED);
        expectedCounts = countsOnCommit(expected);
        chunkId = shared.chunkId(attempt);
        log.journalPending(attempt.records(), expected, expectedCounts, chunkId);
    }

    /** Logs what the transaction has decided, and returns how many records it has written. */
    long settle(StatementFate fate) {
        List<TrackedRecord> records = attempt.records();
        List<TransactionOutcome> judged = judge(fate);
        long written = 0;
        for (int place = 0; place < judged.size(); place++) {
            if (records.get(place).isLogged) {
                continue;
            }
            if (judged.get(place).outcome().isWritten()) {
                written++;
            } else {
                notWritten(records.get(place), judged.get(place), fate);
            }
        }
        boolean committed = fate == StatementFate.COMMITTED;
        if (committed || written > 0) {
            Counts counts = committed ? countsOnCommit(judged) : Counts.UNKNOWN;
            if (!judged.equals(expected) || !counts.equals(expectedCounts)) {
                log.journalPending(records, judged, counts, committed ? chunkId : null);
            }
            step.settleOnceCommitted(
                    log.takePending(), fate == StatementFate.ROLLED_BACK ? List.of() : attempt.uncommittedWrites());
        } else {
            log.settlePending(CommitResult.Kind.VOID);
        }
        for (int place = 0; place < judged.size(); place++) {
            TrackedRecord record = records.get(place);
            record.isLogged |= judged.get(place).outcome().isWritten();
            record.stage = committed && attempt.hasReturned() ? Stage.GONE : record.stage;
        }
        if (fate == StatementFate.ROLLED_BACK && written > 0) {
            step.warnOfEarlyCommit();
        }
        return written;
    }

    /** Logs the final outcome of a record that was not written, or notes the reason if the framework may retry it. */
    private void notWritten(TrackedRecord record, TransactionOutcome judgement, StatementFate fate) {
        Outcome outcome = judgement.outcome();
        RecordRow.Rejection why = rows.reasonOf(judgement);
        if (fate == StatementFate.COMMITTED && attempt.hasReturned()) {
            // The framework believes that the record was written, and will not retry it.
            if (record.hasFailed()) {
                log.log(record, Outcome.REJECTED, rows.reasonOf(record));
            } else if (record.earlierAttempts == EarlierAttempts.MAY_BE_IN_TARGET && outcome != Outcome.REJECTED) {
                // An earlier attempt may have written it.
                log.log(record, Outcome.IN_DOUBT, record.extras().undoneBecause);
                step.warnOfDoubt();
            } else if (outcome == Outcome.ROLLED_BACK) {
                log.log(record, Outcome.LOST, why != null ? why : UNDONE);
            } else {
                log.log(record, outcome, why);
            }
            return;
        }
        if (outcome == Outcome.REJECTED && judgement.error() != null) {
            record.failed(Phase.WRITE, judgement.error());
        } else if (judgement.equals(TransactionOutcome.REMOVED)) {
            record.extrasToChange().wasRemoved = true;
        } else if (outcome != Outcome.FILTERED && (why != null || expected != null)) {
            record.extrasToChange().undoneBecause = why != null ? why : COMMIT_FAILED;
        }
        if (outcome == Outcome.IN_DOUBT) {
            record.earlierAttempts = EarlierAttempts.MAY_BE_IN_TARGET;
            step.noteDoubt(attempt.hasWrites());
        }
        if (record.earlierAttempts == EarlierAttempts.MAY_BE_IN_TARGET
                || step.writer().mayCommitEarly()) {
            log.journalAlone(record);
        }
    }

    /** Judges each record. An insert, update or delete that user code reported overrides what the SQL showed. */
    private List<TransactionOutcome> judge(StatementFate fate) {
        List<TransactionOutcome> judged = new OutcomeRules(step.writer(), attempt.hasReturned(), fate).judge(attempt);
        boolean kindsAreReported = hasReportedKinds();
        boolean allAreReported = kindsAreReported
                && ChunkLog.WRITE_KINDS.stream()
                                .mapToLong(reportedKinds::orZero)
                                .sum()
                        >= judged.size();
        for (int place = 0; place < judged.size(); place++) {
            TrackedRecord record = attempt.records().get(place);
            RecordRow reported = record.extras().reported;
            TransactionOutcome judgement = judged.get(place);
            if (judgement.outcome().isWritten()
                    || (allAreReported && judgement.equals(TransactionOutcome.NO_ROW_CHANGED))) {
                if (reported != null && reported.outcome().isWritten()) {
                    judged.set(place, TransactionOutcome.written(reported.outcome()));
                } else if (record.operation != null) {
                    judged.set(place, TransactionOutcome.written(record.operation.outcome()));
                } else if (kindsAreReported) {
                    judged.set(place, TransactionOutcome.WRITTEN);
                }
            }
        }
        return judged;
    }

    /**
     * The counts to add if the transaction commits. A worker's transaction, for which {@link #expected} is null, is not
     * counted as a commit of the step.
     */
    private Counts countsOnCommit(List<TransactionOutcome> judged) {
        long ofUnknownKind = 0;
        for (int place = 0; place < judged.size(); place++) {
            ofUnknownKind += judged.get(place).outcome() == Outcome.WRITTEN
                            && !attempt.records().get(place).isLogged
                    ? 1
                    : 0;
        }
        Counts kinds = hasReportedKinds() ? reportedKinds : attempt.kindsOfUntiedWrites(ofUnknownKind);
        return expected == null ? kinds : kinds.plus(Count.COMMITS, 1);
    }
}
