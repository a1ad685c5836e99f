package io.etltrail.internal.journal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Status;
import io.etltrail.internal.BoundedAttributes;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes of {@link FrameEncoder} back into a frame. It reads every format, so a field that a later format
 * added is guarded by {@code format.isAtLeast}.
 */
final class FrameDecoder {

    private static final List<Status> STATUSES = List.of(Status.values());
    private static final List<Outcome> OUTCOMES = List.of(Outcome.values());
    private static final List<Phase> PHASES = List.of(Phase.values());
    private static final List<CommitResult.Kind> COMMIT_RESULTS = List.of(CommitResult.Kind.values());

    private final JournalInput in;
    private final JournalFormat format;
    private final InputCodec inputs = new InputCodec();

    /** The file in which the rows stay, for a frame that is too large to keep them in memory. */
    private final @Nullable Path file;

    // The values of the previous row. Each row is stored as a difference from them.
    private long position;
    private long startedAtMs;
    private String inputSource = "";
    private long line;
    private @Nullable String kind;

    private FrameDecoder(JournalInput in, JournalFormat format, @Nullable Path file) {
        this.in = in;
        this.format = format;
        this.file = file;
    }

    /** Decodes a frame. Pending rows are stored last, so that a reader that does not need them can skip them. */
    static Frame decode(JournalInput payload, JournalFormat format, boolean withPendingRows) {
        return new FrameDecoder(payload, format, null).frame(withPendingRows);
    }

    /** Decodes a frame of format 1 straight from its file. Its rows are {@link SlicedRows}. */
    static Frame decodeLarge(JournalInput payload, Path file, boolean withPendingRows) {
        return new FrameDecoder(payload, JournalFormat.V1, file).frame(withPendingRows);
    }

    static List<RecordRow> decode(JournalInput rows, SlicedRows.Slice slice) {
        FrameDecoder decoder = new FrameDecoder(rows, JournalFormat.V1, null);
        decoder.position = slice.positionBefore();
        decoder.startedAtMs = slice.startedAtMsBefore();
        return decoder.rows(slice.rows());
    }

    private Frame frame(boolean withPendingRows) {
        boolean carried = in.flag();
        Frame.Extent was = in.flag() ? new Frame.Extent((int) in.number(), (int) in.number()) : null;
        List<Entry> entries = new ArrayList<>();
        for (int left = in.size(); left > 0; left--) {
            entries.add(entry());
        }
        CommitResult commitResult =
                in.flag() ? new CommitResult(in.number(), in.constant(COMMIT_RESULTS), in.number()) : null;
        return new Frame(entries, commitResult, in.flag() ? pending(withPendingRows) : null, carried, was);
    }

    private PendingWrites pending(boolean withRows) {
        PendingWrites pending = format.isAtLeast(JournalFormat.V2)
                ? new PendingWrites(source(), counts(), in.flag(), in.number() - 1, in.flag(), in.number(), List.of())
                : new PendingWrites(source(), counts(), in.flag(), List.of());
        if (format.isAtLeast(JournalFormat.V2) && in.flag()) {
            pending = pending.withChunkId(new ChunkId(in.text(), DetailsCodec.readTables(in)));
        }
        return withRows ? pending.withRows(rows()) : pending;
    }

    private Entry entry() {
        return switch ((int) in.number()) {
            case FrameEncoder.STEP -> step();
            case FrameEncoder.RECORDS -> new RecordsEntry(source(), rows());
            case FrameEncoder.EVENT -> event();
            case FrameEncoder.RUN -> run();
            case FrameEncoder.GAP -> new GapEntry(in.flag() ? source() : null, in.number(), in.text());
            default -> throw new IllegalArgumentException("unknown kind of entry");
        };
    }

    private StepEntry step() {
        return format.isAtLeast(JournalFormat.V2)
                ? new StepEntry(
                        source(),
                        state(),
                        in.id(),
                        counts(),
                        DetailsCodec.read(in),
                        in.optionalName(),
                        in.optionalName(),
                        in.flag())
                : new StepEntry(source(), state(), in.id(), counts());
    }

    private RunEntry run() {
        return new RunEntry(source(), state(), in.id(), in.id(), in.text(), in.text(), in.map(), in.map(), in.flag());
    }

    private EventEntry event() {
        return new EventEntry(
                source(),
                names(),
                in.text(),
                in.time(),
                in.time(),
                (int) in.number(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.id(),
                in.id(),
                in.optionalText(),
                in.data());
    }

    private Set<String> names() {
        Set<String> names = new HashSet<>();
        for (int left = in.size(); left > 0; left--) {
            names.add(in.text());
        }
        return names;
    }

    private Source source() {
        return new Source(Objects.requireNonNull(in.id()), in.text(), in.time(), in.id(), in.text());
    }

    private State state() {
        Status status = in.constant(STATUSES);
        Instant startedAt = in.time();
        Instant endedAt = in.flag() ? in.time() : null;
        Long elapsedMs = in.optionalNumber();
        String error = in.optionalText();
        return format.isAtLeast(JournalFormat.V2)
                ? new State(
                        status,
                        startedAt,
                        endedAt,
                        elapsedMs,
                        error,
                        in.optionalText(),
                        in.optionalText(),
                        ChecksCodec.readBreaches(in))
                : new State(status, startedAt, endedAt, elapsedMs, error);
    }

    private Counts counts() {
        Counts counts = Counts.UNKNOWN;
        for (Count count : FrameEncoder.COUNTS) {
            long stored = in.number();
            counts = stored == 0 ? counts : counts.plus(count, stored - 1);
        }
        return format.isAtLeast(JournalFormat.V2) ? counts.plusTotals(ChecksCodec.readTotals(in)) : counts;
    }

    private List<RecordRow> rows() {
        position = 0;
        startedAtMs = 0;
        line = 0;
        kind = null;
        return file == null ? rows(in.size()) : slices(in.size(), file);
    }

    private List<RecordRow> rows(int size) {
        List<RecordRow> rows = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            rows.add(row());
        }
        return rows;
    }

    private SlicedRows slices(int size, Path segment) {
        List<SlicedRows.Slice> slices = new ArrayList<>();
        for (int left = size; left > 0; ) {
            int offset = in.offsetInFile();
            long positionBefore = position;
            long startedAtMsBefore = startedAtMs;
            int rows = 0;
            for (; left > 0 && in.offsetInFile() - offset < SlicedRows.SLICE_BYTES; left--, rows++) {
                row();
            }
            slices.add(
                    new SlicedRows.Slice(offset, in.offsetInFile() - offset, rows, positionBefore, startedAtMsBefore));
        }
        return new SlicedRows(segment, slices);
    }

    private RecordRow row() {
        position += in.difference();
        String key = in.optionalText();
        Outcome outcome = in.constant(OUTCOMES);
        int parts = (int) in.number();
        RecordRow.Origin origin = (parts & FrameEncoder.HAS_ORIGIN) != 0 ? origin(parts) : null;
        if ((parts & FrameEncoder.OTHER_KIND) != 0) {
            kind = in.optionalName();
        }
        RecordRow.Rejection rejection = (parts & FrameEncoder.HAS_REJECTION) != 0
                ? new RecordRow.Rejection(in.constant(PHASES), in.text(), in.text())
                : null;
        Map<String, String> attributes = format.isAtLeast(JournalFormat.V2) ? in.map() : unboundedAttributes();
        startedAtMs += in.difference();
        return new RecordRow(
                position,
                key,
                outcome,
                rejection,
                attributes,
                startedAtMs,
                startedAtMs + in.number(),
                origin,
                kind,
                (parts & FrameEncoder.HAS_INPUT) != 0 ? inputs.read(in) : null);
    }

    private RecordRow.Origin origin(int parts) {
        if ((parts & FrameEncoder.OTHER_SOURCE) != 0) {
            inputSource = in.name();
        }
        line += 1 + ((parts & FrameEncoder.OTHER_THAN_NEXT_LINE) != 0 ? in.difference() : 0);
        return new RecordRow.Origin(inputSource, line);
    }

    /** Format 1 was written without a limit to a record's attributes. */
    private Map<String, String> unboundedAttributes() {
        int size = in.size();
        if (size == 0) {
            return Map.of();
        }
        BoundedAttributes attributes = new BoundedAttributes();
        for (int i = 0; i < size; i++) {
            attributes.put(in.text(), in.text());
        }
        return attributes.toMap();
    }
}
