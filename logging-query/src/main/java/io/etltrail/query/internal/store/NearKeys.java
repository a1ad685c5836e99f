package io.etltrail.query.internal.store;

import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.internal.format.TypedKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the keys that a person may have meant, by a bounded number of seeks in the index of keys. */
public final class NearKeys {

    private final Session session;

    NearKeys(Session session) {
        this.session = session;
    }

    /**
     * Returns the other keys that start with a spelling of the trimmed text. Those that differ from it only in case or
     * surrounding spaces come first.
     */
    public List<String> of(String typed, int limit) {
        return TypedKey.spellings(typed).stream()
                .flatMap(spelling -> startingWith(Text.key(spelling), limit + 1).stream())
                .filter(key -> !key.equals(typed))
                .distinct()
                .sorted(Comparator.comparing((String key) -> !TypedKey.areAlike(key, typed))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(limit)
                .toList();
    }

    /** Seeks from one key to the next instead of scanning, because a key may have any number of outcomes. */
    private List<String> startingWith(String prefix, int limit) {
        String end = prefix + session.encoding().lastCharacter();
        List<String> keys = new ArrayList<>();
        Optional<String> next = first(">=", prefix, end);
        while (next.isPresent() && next.get().startsWith(prefix)) {
            keys.add(next.get());
            next = keys.size() < limit ? first(">", next.get(), end) : Optional.empty();
        }
        return keys;
    }

    private Optional<String> first(String comparison, String from, String end) {
        return session.listByIndex(
                        "SELECT MIN(record_key) AS least_key FROM (${leastKeys:" + comparison + "}) k",
                        row -> Optional.ofNullable(row.optionalText("least_key")),
                        from,
                        end,
                        from,
                        end)
                .get(0);
    }
}
