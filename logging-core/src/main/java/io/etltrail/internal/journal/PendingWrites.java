package io.etltrail.internal.journal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.internal.RowMarks;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes of a transaction, or one part of them, which await its commit result.
 *
 * @param counts what this part and the earlier ones add to the step if they commit
 * @param rowsOnCommit false in failures-only mode, where rows that commit are {@linkplain RowMarks#onlyCounted only
 *     counted}
 * @param firstPart the position of the transaction's first part, or {@link #FIRST}
 * @param commitIsNext whether the commit follows this part. A kill after such a part leaves the transaction in doubt,
 *     and an earlier kill means that it was rolled back.
 * @param droppedRows how many rows the quota has taken out of this part
 */
public record PendingWrites(
        Source source,
        Counts counts,
        boolean rowsOnCommit,
        long firstPart,
        boolean commitIsNext,
        long droppedRows,
        List<RecordRow> rows,
        @Nullable ChunkId chunkId) {

    /** The value of {@code firstPart} in the first part itself, whose position is not known when it is encoded. */
    public static final long FIRST = -1;

    /** Writes without a chunk id, which cannot be settled after a crash. */
    public PendingWrites(
            Source source,
            Counts counts,
            boolean rowsOnCommit,
            long firstPart,
            boolean commitIsNext,
            long droppedRows,
            List<RecordRow> rows) {
        this(source, counts, rowsOnCommit, firstPart, commitIsNext, droppedRows, rows, null);
    }

    /** All the writes of a transaction whose commit comes next. */
    public PendingWrites(Source source, Counts counts, boolean rowsOnCommit, List<RecordRow> rows) {
        this(source, counts, rowsOnCommit, FIRST, true, 0, rows);
    }

    /** What the writes add to their step. */
    public Counts countsAfter(CommitResult.Kind commitResult) {
        return switch (commitResult) {
            case COMMITTED -> counts;
            case VOID -> Counts.UNKNOWN;
            case IN_DOUBT, ROLLED_BACK -> countsAs(failure(commitResult));
        };
    }

    private Counts countsAs(Outcome outcome) {
        Counts failed = Counts.UNKNOWN
                .plus(outcome, counts.orZero(Count.WRITTEN))
                .plus(Count.WRITTEN, 0)
                .plusTotals(
                        counts.totals().stream().map(total -> total.as(outcome)).toList());
        return counts.isKnown(Count.READ) ? failed.plus(Count.READ, counts.orZero(Count.READ)) : failed;
    }

    boolean logsRowsAfter(CommitResult.Kind commitResult) {
        return commitResult == CommitResult.Kind.COMMITTED ? rowsOnCommit : commitResult != CommitResult.Kind.VOID;
    }

    public List<RecordRow> rowsAfter(CommitResult.Kind commitResult, long atMs) {
        if (commitResult == CommitResult.Kind.VOID) {
            return List.of();
        }
        if (!logsRowsAfter(commitResult)) {
            return rows.stream()
                    .filter(row -> row.key() != null)
                    .map(row -> RowMarks.onlyCounted(row, Math.max(row.startedAtMs(), atMs)))
                    .toList();
        }
        if (commitResult == CommitResult.Kind.IN_DOUBT && chunkId != null) {
            return rows.stream().map(row -> ChunkInDoubt.inDoubt(row, atMs)).toList();
        }
        List<RecordRow> ended = new ArrayList<>(rows.size());
        for (RecordRow row : rows) {
            ended.add(row.endedAs(
                    commitResult == CommitResult.Kind.COMMITTED ? row.outcome() : failure(commitResult), atMs));
        }
        return ended;
    }

    private static Outcome failure(CommitResult.Kind commitResult) {
        return commitResult == CommitResult.Kind.ROLLED_BACK ? Outcome.ROLLED_BACK : Outcome.IN_DOUBT;
    }

    PendingWrites withRows(List<RecordRow> others) {
        return new PendingWrites(source, counts, rowsOnCommit, firstPart, commitIsNext, droppedRows, others, chunkId);
    }

    public PendingWrites withChunkId(@Nullable ChunkId id) {
        return new PendingWrites(source, counts, rowsOnCommit, firstPart, commitIsNext, droppedRows, rows, id);
    }

    PendingWrites withRowsDropped() {
        return new PendingWrites(
                source, counts, rowsOnCommit, firstPart, commitIsNext, droppedRows + rows.size(), List.of(), chunkId);
    }
}
