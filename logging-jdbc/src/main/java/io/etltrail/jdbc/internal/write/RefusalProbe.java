package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds out by experiment whether the database has refused one entry or is out of order. If it accepts another entry of
 * the same kind, then it is up, has space, and lets us write those tables. Each experiment is rolled back.
 */
final class RefusalProbe {

    private final DatabaseLog log;

    /**
     * The last stored entry of each kind, for use as an example. A user's table may accept only real values, such as
     * keys that exist in another table.
     */
    private final Map<SubstituteEntries.Kind, Entry> lastStored = new HashMap<>();

    RefusalProbe(DatabaseLog log) {
        this.log = log;
    }

    void stored(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry instanceof RecordsEntry records && !records.rows().isEmpty()) {
                remember(new RecordsEntry(
                        records.source(), List.of(records.rows().get(0))));
            } else if (entry instanceof EventEntry) {
                remember(entry);
            }
        }
    }

    private void remember(Entry entry) {
        Entry example = SubstituteEntries.withoutUsage(entry);
        lastStored.put(SubstituteEntries.kindOf(example), example);
    }

    /**
     * Whether the database accepts other entries of this one's kind. Its neighbours in the batch may be used as
     * examples.
     */
    boolean acceptsItsKind(UUID journal, Entry entry, List<Entry> neighbours) {
        WriteFailure blank = tryAndRollBack(journal, asInsertAndUpdate(SubstituteEntries.blank(entry)));
        if (blank == null) {
            return true;
        }
        if (blank.hasWaited()) {
            return false; // Its run or step is locked, which is temporary.
        }
        SubstituteEntries.Kind kind = SubstituteEntries.kindOf(entry);
        if (kind.hasSources() || kind.hasTables()) {
            // A user with only the grants of schema 1 cannot write sources or tables. That must not count as an outage
            // and block the other entries.
            return acceptsItsKind(journal, SubstituteEntries.withoutUsage(entry), neighbours);
        }
        Entry unrelated = SubstituteEntries.unrelated(entry);
        if (!(entry instanceof RecordsEntry || entry instanceof EventEntry)) {
            return tryAndRollBack(journal, asInsertAndUpdate(unrelated)) == null;
        }
        List<Entry> examples = new ArrayList<>(List.of(unrelated));
        Optional.ofNullable(lastStored.get(kind)).ifPresent(examples::add);
        List<Entry> alike = neighbours.stream()
                .map(SubstituteEntries::withoutUsage)
                .filter(neighbour -> SubstituteEntries.kindOf(neighbour).equals(kind))
                .toList();
        examples.add(alike.get(ThreadLocalRandom.current().nextInt(alike.size())));
        return examples.stream().anyMatch(example -> tryAndRollBack(journal, List.of(example)) == null);
    }

    /**
     * Returns the id of the source's run or step if the database refuses even to add that under a neutral name, with
     * the same error.
     */
    Optional<UUID> refusedOwner(UUID journal, Source source, WriteFailure failure) {
        Source unnamed = SubstituteEntries.unnamed(source);
        // The two entries below add the run and the step, and almost nothing else.
        WriteFailure ofRun = tryAndRollBack(journal, List.of(new GapEntry(unnamed, 0, "")));
        if (ofRun != null) {
            return Optional.of(source.runId()).filter(id -> ofRun.isLike(failure));
        }
        WriteFailure ofStep =
                source.stepId() == null ? null : tryAndRollBack(journal, List.of(new RecordsEntry(unnamed, List.of())));
        return Optional.of(source.id()).filter(id -> ofStep != null && ofStep.isLike(failure));
    }

    /** The rows of a run or step are first inserted and then updated, which takes another right. */
    private static List<Entry> asInsertAndUpdate(Entry entry) {
        return entry instanceof RunEntry || entry instanceof StepEntry ? List.of(entry, entry) : List.of(entry);
    }

    private @Nullable WriteFailure tryAndRollBack(UUID journal, List<Entry> entries) {
        return log.attempt(session -> session.tryAndRollBack(
                () -> entries.forEach(entry -> log.storeCarefully(session, journal, List.of(entry)))));
    }
}
