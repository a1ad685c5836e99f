package io.etltrail.jdbc.internal.write;

import io.etltrail.spi.Entry;
import io.etltrail.spi.Source;
import io.etltrail.spi.StepEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the runs and steps whose entries the database always refuses. For a minute their entries are set aside
 * without trying, because each try would use up an identity value of the user's table.
 */
final class KnownRefusals {

    private static final long REMEMBERED = TimeUnit.MINUTES.toNanos(1);

    private record Known(String reason, long since) {}

    private final Map<UUID, Known> byOwner = new HashMap<>();

    void add(UUID runOrStep, String reason) {
        byOwner.put(runOrStep, new Known(reason, System.nanoTime()));
    }

    boolean hasAnyOf(List<Entry> entries) {
        byOwner.values().removeIf(known -> System.nanoTime() - known.since() > REMEMBERED);
        return !byOwner.isEmpty() && entries.stream().anyMatch(entry -> reason(entry) != null);
    }

    @Nullable
    String reason(Entry entry) {
        Source source = SubstituteEntries.sourceOf(entry);
        if (source == null) {
            return null;
        }
        Known known = byOwner.get(source.runId());
        // A table that refuses a running step may accept the ended one, which has all its values.
        if (known == null
                && !(entry instanceof StepEntry step && step.state().status().hasEnded())) {
            known = byOwner.get(source.id());
        }
        return known == null ? null : known.reason();
    }
}
