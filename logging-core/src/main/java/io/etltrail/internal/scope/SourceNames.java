package io.etltrail.internal.scope;

import io.etltrail.internal.Text;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps apart the inputs of one run whose paths are equal once they are masked. They are numbered, since a digest of the
 * path would let somebody guess a short secret in it.
 */
final class SourceNames {

    private final Map<String, Map<String, String>> byMasked = new HashMap<>();

    /** Returns the masked text for the first path that has it, and adds " (2)", " (3)" and so on for the others. */
    String of(String path, String masked) {
        if (masked.equals(path)) {
            return masked;
        }
        synchronized (this) {
            Map<String, String> byPath = byMasked.computeIfAbsent(masked, unused -> new HashMap<>());
            String number = byPath.isEmpty() ? "" : " (" + (byPath.size() + 1) + ")";
            return byPath.computeIfAbsent(
                    path, unused -> Text.fit(masked, Text.VALUE_LIMIT - number.length()) + number);
        }
    }
}
