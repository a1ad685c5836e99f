package io.etltrail.internal.journal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.Source;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes that await the verdict on their commit.
 *
 * @param counts what they add to the step if they commit
 * @param rowsOnCommit false in failures-only mode, where the rows are held only in case they end in doubt
 */
public record Held(Source source, Counts counts, boolean rowsOnCommit, List<RecordRow> rows) {

    /** What the writes add to their step. */
    public Counts countsAfter(Verdict.Kind verdict) {
        return switch (verdict) {
            case COMMITTED -> counts;
            case VOID -> Counts.UNKNOWN;
            case IN_DOUBT -> countsAs(Outcome.IN_DOUBT);
        };
    }

    /** The counts if every write has this outcome instead. */
    public Counts countsAs(Outcome outcome) {
        Counts failed =
                Counts.UNKNOWN.plus(outcome, counts.orZero(Count.WRITTEN)).plus(Count.WRITTEN, 0);
        return counts.isKnown(Count.READ) ? failed.plus(Count.READ, counts.orZero(Count.READ)) : failed;
    }

    public List<RecordRow> rowsAfter(Verdict.Kind verdict, long atMs) {
        if (verdict == Verdict.Kind.VOID || (verdict == Verdict.Kind.COMMITTED && !rowsOnCommit)) {
            return List.of();
        }
        List<RecordRow> ended = new ArrayList<>(rows.size());
        for (RecordRow row : rows) {
            ended.add(row.endedAs(verdict == Verdict.Kind.COMMITTED ? row.outcome() : Outcome.IN_DOUBT, atMs));
        }
        return ended;
    }

    Held withoutRows() {
        return new Held(source, counts, rowsOnCommit, List.of());
    }
}
