package io.etltrail.internal.delivery;

import io.etltrail.internal.journal.CommitResult;
import io.etltrail.internal.journal.EntryCodec;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.journal.NewestStep;
import io.etltrail.internal.journal.PendingWrites;
import io.etltrail.spi.Entry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the journal could not take. Records and events are counted as lost. The newest state of each run and step is
 * kept in memory, for the store and for the journal once it works again, so that a full disk hides no run's end.
 */
final class UnjournaledEntries {

    private static final int MOST_KEPT = 20_000;

    private final Map<UUID, Supplier<Entry>> states = new LinkedHashMap<>();
    private final Map<UUID, NewestStep> steps = new HashMap<>();
    private final List<CommitResult> commitResults = new ArrayList<>();
    private long version;
    private long versionInStore;
    private long lost;
    private volatile @Nullable String fault;

    /** States for the store, and the version to confirm once it has them. */
    record States(List<Entry> entries, long version) {}

    @Nullable
    String fault() {
        return fault;
    }

    synchronized long lost() {
        return lost;
    }

    synchronized void add(Frame frame, String why) {
        fault = why;
        lost += EntryCodec.count(frame.entries());
        PendingWrites part = frame.pending();
        if (part != null && !part.commitIsNext() && part.rowsOnCommit()) {
            lost += part.rows().size(); // The last part is not lost yet: it comes again with its result.
        }
        if (frame.commitResult() != null) {
            commitResults.add(frame.commitResult());
        }
        for (Entry entry : frame.entries()) {
            if (entry instanceof RunEntry run && hasRoomFor(run.source().id())) {
                keep(run.source().id(), () -> run.with(run.state(), false));
            } else if (entry instanceof StepEntry step
                    && hasRoomFor(step.source().id())) {
                NewestStep merged = steps.computeIfAbsent(step.source().id(), id -> new NewestStep(step));
                merged.add(step);
                keep(step.source().id(), merged::entry);
            }
        }
    }

    /** Must succeed before anything else is appended, so that the journal has each step's states in order. */
    synchronized void moveInto(Journal journal) throws IOException {
        while (!commitResults.isEmpty()) {
            journal.append(new Frame(List.of(), commitResults.get(0), null));
            commitResults.remove(0);
        }
        if (!states.isEmpty()) {
            journal.append(Frame.of(entries()));
        }
        states.clear();
        steps.clear();
        versionInStore = version;
        fault = null;
    }

    synchronized @Nullable States forStore() {
        return version == versionInStore ? null : new States(entries(), version);
    }

    synchronized void stored(States sent) {
        versionInStore = Math.max(versionInStore, sent.version());
    }

    private boolean hasRoomFor(UUID id) {
        return states.size() < MOST_KEPT || states.containsKey(id);
    }

    private void keep(UUID id, Supplier<Entry> state) {
        states.put(id, state);
        version++;
    }

    private List<Entry> entries() {
        return states.values().stream().map(Supplier::get).toList();
    }
}
