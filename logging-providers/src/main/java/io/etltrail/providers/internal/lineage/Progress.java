package io.etltrail.providers.internal.lineage;

import io.etltrail.Status;
import io.etltrail.internal.journal.EntryCodec;
import io.etltrail.internal.journal.NewestStep;
import io.etltrail.spi.Entry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.StepEntry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The events that have been sent for one journal, and the tables and files that its open steps have used so far. It is
 * saved with the position in the journal, so that a step's end event lists all its datasets, whichever process sends
 * it.
 */
final class Progress {
    /**
     * The latest ends are remembered so that none is sent twice. A step's entry can be repeated after its end, and a
     * failed batch is delivered again.
     */
    private static final int ENDS_REMEMBERED = 2_000;

    /** A bookmark stores the index into this list. Every end except ABANDONED is final, and is stored as SUCCEEDED. */
    private static final List<Status> STAGES = List.of(Status.RUNNING, Status.ABANDONED, Status.SUCCEEDED);

    private final Map<UUID, Status> told = new LinkedHashMap<>();

    private final Map<UUID, NewestStep> steps = new HashMap<>();
    private long position;

    static Progress of(byte[] bookmark) {
        Progress progress = new Progress();
        ByteBuffer in = ByteBuffer.wrap(bookmark);
        progress.position = in.getLong();
        for (int left = in.getInt(); left > 0; left--) {
            progress.told.put(new UUID(in.getLong(), in.getLong()), STAGES.get(in.get()));
        }
        byte[] entries = new byte[in.remaining()];
        in.get(entries);
        EntryCodec.decodeAll(entries).forEach(step -> progress.add((StepEntry) step));
        return progress;
    }

    byte[] bytes() {
        List<Entry> open = new ArrayList<>();
        steps.values().forEach(step -> open.add(bounded(step.entry())));
        byte[] entries = EntryCodec.encodeAll(open);
        ByteBuffer out = ByteBuffer.allocate(12 + 17 * told.size() + entries.length);
        out.putLong(position).putInt(told.size());
        told.forEach((id, stage) -> out.putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .put((byte) STAGES.indexOf(stage)));
        return out.put(entries).array();
    }

    long position() {
        return position;
    }

    void moveTo(long end) {
        position = end;
        List<UUID> finished = told.keySet().stream().filter(this::isFinished).toList();
        finished.subList(0, Math.max(0, finished.size() - ENDS_REMEMBERED)).forEach(told::remove);
    }

    void add(StepEntry step) {
        steps.computeIfAbsent(step.source().id(), id -> new NewestStep(step)).add(step);
    }

    /** Returns a step that was passed to {@link #add}, with the tables and inputs of all its entries. */
    StepEntry whole(StepEntry step) {
        return bounded(
                steps.getOrDefault(step.source().id(), new NewestStep(step)).entry());
    }

    /**
     * Limits the step's inputs. It keeps one more than an event lists, so that the event can say that some are left
     * out.
     */
    private static StepEntry bounded(StepEntry step) {
        StepDetails all = step.details();
        return step.with(
                step.state(),
                step.counts(),
                new StepDetails(
                        all.times(),
                        all.tables(),
                        all.inputs().stream().limit(Datasets.MOST_FILES + 1L).toList(),
                        false));
    }

    @Nullable
    Status told(Source source) {
        return told.get(source.id());
    }

    boolean isNews(Source source, State state) {
        Status last = told(source);
        return last == null || (state.status().hasEnded() && state.status() != last);
    }

    void noteTold(Source source, Status status) {
        UUID id = source.id();
        told.remove(id); // It moves to the end of the order.
        told.put(id, STAGES.contains(status) ? status : Status.SUCCEEDED);
        if (isFinished(id)) {
            steps.remove(id);
        }
    }

    boolean isFinished(Source source) {
        return isFinished(source.id());
    }

    private boolean isFinished(UUID id) {
        return told.get(id) == Status.SUCCEEDED;
    }
}
