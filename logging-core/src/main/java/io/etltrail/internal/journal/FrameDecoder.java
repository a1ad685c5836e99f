package io.etltrail.internal.journal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.Status;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns the bytes of {@link FrameEncoder} back into a frame. */
final class FrameDecoder {

    private static final List<Status> STATUSES = List.of(Status.values());
    private static final List<Outcome> OUTCOMES = List.of(Outcome.values());
    private static final List<Phase> PHASES = List.of(Phase.values());
    private static final List<Verdict.Kind> VERDICTS = List.of(Verdict.Kind.values());

    private final Input in;

    private FrameDecoder(Input in) {
        this.in = in;
    }

    /** Held rows come last, so that a reader who is only passing by need not decode them. */
    static Frame decode(ByteBuffer payload, boolean withHeldRows) {
        return new FrameDecoder(new Input(payload)).frame(withHeldRows);
    }

    private Frame frame(boolean withHeldRows) {
        boolean carried = in.flag();
        Frame.Extent was = in.flag() ? new Frame.Extent((int) in.number(), (int) in.number()) : null;
        List<Entry> entries = new ArrayList<>();
        for (int left = in.size(); left > 0; left--) {
            entries.add(entry());
        }
        Verdict verdict = in.flag() ? new Verdict(in.number(), in.constant(VERDICTS), in.number()) : null;
        Held held = in.flag() ? new Held(source(), counts(), in.flag(), withHeldRows ? rows() : List.of()) : null;
        return new Frame(entries, verdict, held, carried, was);
    }

    private Entry entry() {
        return switch ((int) in.number()) {
            case FrameEncoder.STEP -> new StepEntry(source(), state(), in.id(), counts());
            case FrameEncoder.RECORDS -> new RecordsEntry(source(), rows());
            case FrameEncoder.EVENT -> event();
            case FrameEncoder.RUN -> run();
            case FrameEncoder.GAP -> new GapEntry(in.flag() ? source() : null, in.number(), in.text());
            default -> throw new IllegalArgumentException("unknown kind of entry");
        };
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
        long elapsed = in.number();
        return new State(status, startedAt, endedAt, elapsed == 0 ? null : elapsed - 1, in.optionalText());
    }

    private Counts counts() {
        Counts counts = Counts.UNKNOWN;
        for (Count count : FrameEncoder.COUNTS) {
            long stored = in.number();
            counts = stored == 0 ? counts : counts.plus(count, stored - 1);
        }
        return counts;
    }

    private List<RecordRow> rows() {
        int size = in.size();
        List<RecordRow> rows = new ArrayList<>(size);
        long position = 0;
        long startedAtMs = 0;
        for (int i = 0; i < size; i++) {
            position += in.difference();
            String key = in.optionalText();
            Outcome outcome = in.constant(OUTCOMES);
            RecordRow.Rejection rejection =
                    in.flag() ? new RecordRow.Rejection(in.constant(PHASES), in.text(), in.text()) : null;
            Map<String, String> attributes = in.map();
            startedAtMs += in.difference();
            rows.add(new RecordRow(
                    position, key, outcome, rejection, attributes, startedAtMs, startedAtMs + in.number()));
        }
        return rows;
    }
}
