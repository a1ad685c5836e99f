package io.etltrail.internal.journal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordInput;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a frame into bytes of the newest {@link JournalFormat}. {@link FrameDecoder} mirrors it line by line. */
final class FrameEncoder {

    static final int RUN = 1;
    static final int STEP = 2;
    static final int RECORDS = 3;
    static final int EVENT = 4;
    static final int GAP = 5;

    // Bit flags that say which optional parts follow a row's outcome. Format 1 had only the first.
    static final int HAS_REJECTION = 1;
    static final int HAS_ORIGIN = 2;
    static final int OTHER_SOURCE = 4;
    static final int OTHER_THAN_NEXT_LINE = 8;
    static final int OTHER_KIND = 16;
    static final int HAS_INPUT = 32;

    static final List<Count> COUNTS = List.of(Count.values());

    private final JournalOutput out;
    private final InputCodec inputs = new InputCodec();

    private FrameEncoder(JournalOutput out) {
        this.out = out;
    }

    /** Encodes a frame with every name written out, so that it can be read without its segment. */
    static JournalOutput encode(Frame frame) {
        return encode(frame, null);
    }

    /** Leaves room for the header in front. */
    static JournalOutput encode(Frame frame, @Nullable SegmentNames names) {
        PendingWrites pending = frame.pending();
        JournalOutput out = new JournalOutput(
                FrameHeader.SIZE,
                400 + (pending == null ? 0 : 32 * pending.rows().size()),
                names);
        new FrameEncoder(out).frame(frame);
        return out;
    }

    private void frame(Frame frame) {
        out.flag(frame.carried());
        Frame.Extent was = frame.was();
        out.flag(was != null);
        if (was != null) {
            out.number(was.start());
            out.number(was.end());
        }
        out.number(frame.entries().size());
        frame.entries().forEach(this::entry);
        CommitResult commitResult = frame.commitResult();
        out.flag(commitResult != null);
        if (commitResult != null) {
            out.number(commitResult.pendingAt());
            out.constant(commitResult.kind());
            out.number(commitResult.atMs());
        }
        PendingWrites pending = frame.pending();
        out.flag(pending != null);
        if (pending != null) {
            source(pending.source());
            counts(pending.counts());
            out.flag(pending.rowsOnCommit());
            out.number(pending.firstPart() + 1);
            out.flag(pending.commitIsNext());
            out.number(pending.droppedRows());
            ChunkId chunk = pending.chunkId();
            out.flag(chunk != null);
            if (chunk != null) {
                out.text(chunk.name());
                DetailsCodec.writeTables(chunk.tables(), out);
            }
            rows(pending.rows());
        }
    }

    private void entry(Entry entry) {
        if (entry instanceof StepEntry step) {
            out.number(STEP);
            source(step.source());
            state(step.state());
            out.id(step.parentStepId());
            counts(step.counts());
            DetailsCodec.write(step.details(), out);
            out.optionalName(step.partitionOf());
            out.optionalName(step.recordKind());
            out.flag(step.kindIsDeclared());
        } else if (entry instanceof RecordsEntry records) {
            out.number(RECORDS);
            source(records.source());
            rows(records.rows());
        } else if (entry instanceof EventEntry event) {
            event(event);
        } else if (entry instanceof RunEntry run) {
            run(run);
        } else {
            gap((GapEntry) entry);
        }
    }

    private void gap(GapEntry gap) {
        out.number(GAP);
        Source source = gap.source();
        out.flag(source != null);
        if (source != null) {
            source(source);
        }
        out.number(gap.entries());
        out.text(gap.reason());
    }

    private void run(RunEntry run) {
        out.number(RUN);
        source(run.source());
        state(run.state());
        out.id(run.parentRunId());
        out.id(run.restartOf());
        out.text(run.computer());
        out.text(run.operator());
        out.map(run.parameters());
        out.map(run.attributes());
        out.flag(run.logComplete());
    }

    private void event(EventEntry event) {
        out.number(EVENT);
        source(event.source());
        out.number(event.logs().size());
        event.logs().forEach(out::text);
        out.text(event.event());
        out.time(event.startedAt());
        out.time(event.endedAt());
        out.number(event.dataCode());
        out.text(event.computer());
        out.text(event.operator());
        out.text(event.sourceName());
        out.id(event.sourceId());
        out.id(event.executionId());
        out.text(event.message());
        out.data(event.dataBytes());
    }

    private void source(Source source) {
        out.id(source.runId());
        out.text(source.jobName());
        out.time(source.runStartedAt());
        out.id(source.stepId());
        out.text(source.name());
    }

    private void state(State state) {
        out.constant(state.status());
        out.time(state.startedAt());
        Instant endedAt = state.endedAt();
        out.flag(endedAt != null);
        if (endedAt != null) {
            out.time(endedAt);
        }
        out.optionalNumber(state.elapsedMs());
        out.text(state.error());
        out.text(state.exitCode());
        out.text(state.exitDescription());
        ChecksCodec.writeBreaches(state.breaches(), out);
    }

    private void counts(Counts counts) {
        for (Count count : COUNTS) {
            out.number(counts.isKnown(count) ? counts.orZero(count) + 1 : 0);
        }
        ChecksCodec.writeTotals(counts.totals(), out);
    }

    private void rows(List<RecordRow> rows) {
        out.number(rows.size());
        long position = 0;
        long startedAtMs = 0;
        RecordRow.Origin lastOrigin = null;
        String kind = null;
        for (RecordRow row : rows) {
            out.difference(row.position() - position);
            position = row.position();
            out.text(row.key());
            out.constant(row.outcome());
            RecordRow.Rejection rejection = row.rejection();
            RecordRow.Origin origin = row.origin();
            boolean otherKind = !Objects.equals(kind, row.kind());
            RecordInput input = row.input();
            int parts = (input == null ? 0 : HAS_INPUT)
                    | (rejection == null ? 0 : HAS_REJECTION)
                    | (otherKind ? OTHER_KIND : 0);
            if (origin == null) {
                out.number(parts);
            } else {
                origin(parts, origin, lastOrigin);
                lastOrigin = origin;
            }
            if (otherKind) {
                kind = row.kind();
                out.optionalName(kind);
            }
            if (rejection != null) {
                out.constant(rejection.phase());
                out.text(rejection.code());
                out.text(rejection.message());
            }
            out.map(row.attributes());
            out.difference(row.startedAtMs() - startedAtMs);
            startedAtMs = row.startedAtMs();
            out.number(row.endedAtMs() - row.startedAtMs());
            if (input != null) {
                inputs.write(input, out);
            }
        }
    }

    /** Writes the row's flags and its origin. The next line of the same file takes no bytes beyond the flags. */
    private void origin(int otherParts, RecordRow.Origin origin, RecordRow.@Nullable Origin last) {
        boolean otherSource = last == null || !last.source().equals(origin.source());
        long skipped = origin.line() - (last == null ? 0 : last.line()) - 1;
        out.number(
                otherParts | HAS_ORIGIN | (otherSource ? OTHER_SOURCE : 0) | (skipped != 0 ? OTHER_THAN_NEXT_LINE : 0));
        if (otherSource) {
            out.name(origin.source());
        }
        if (skipped != 0) {
            out.difference(skipped);
        }
    }
}
