package io.etltrail.internal.scope;

import io.etltrail.Breach;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.ExpectRule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the files of one step that a successful run of its job has loaded before. */
final class NewInputCheck {

    private final StepScope step;
    private final Breaches breaches;
    private final Set<List<String>> seen = ConcurrentHashMap.newKeySet();

    /** The checksums that have yet to be looked up, by source. */
    private Map<String, String> waiting = new LinkedHashMap<>();

    NewInputCheck(StepScope step, Breaches breaches) {
        this.step = step;
        this.breaches = breaches;
    }

    /** Adds an input to check. The fingerprint is null if the input is not a local file. */
    void add(String source, @Nullable FileFingerprint file) {
        String checksum = file == null ? null : file.checksum();
        if (checksum == null) {
            couldNotCheck(source + " has no checksum: it is no local file, cannot be read or is still changing");
        } else if (seen.add(List.of(source, checksum))) {
            synchronized (this) {
                waiting.put(source, checksum);
            }
        }
    }

    /** Looks up what was added, and returns the sources that are not new. */
    List<String> check() {
        Map<String, String> checksums = takeWaiting();
        if (checksums.isEmpty()) {
            return List.of();
        }
        RunHistory.Answer<Map<String, UUID>> loads = step.run().history().loadedBefore(List.copyOf(checksums.values()));
        List<String> old = new ArrayList<>();
        checksums.forEach((source, checksum) -> {
            UUID run = loads.found().get(checksum);
            if (run != null) {
                old.add(source);
                String actual = Text.fit(source + ", which run " + run + " has loaded", Text.VALUE_LIMIT);
                breaches.add(new Breach(step.name(), Breach.NEW_INPUT, "a new file", actual), rule());
            }
        });
        if (loads.doubt() != null && old.size() < checksums.size()) {
            couldNotCheck(loads.doubt());
        }
        return old;
    }

    /** Whether any file has been checked or is waiting to be. */
    boolean hasFiles() {
        return !seen.isEmpty();
    }

    void couldNotCheck(String because) {
        breaches.couldNotCheck(step.name(), Breach.NEW_INPUT, rule(), because);
    }

    private synchronized Map<String, String> takeWaiting() {
        Map<String, String> taken = waiting;
        waiting = new LinkedHashMap<>();
        return taken;
    }

    private ExpectRule rule() {
        return step.rules().expect();
    }
}
