package io.etltrail.query.internal.store;

import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the keys that a person may have meant, by a bounded number of seeks in the index of keys. */
public final class NearKeys {

    /** What comes along unseen when a key is copied from a spreadsheet or a mail. */
    private static final Pattern PADDING = Pattern.compile("^[\\s\\h\\p{Cf}]+|(?<![\\s\\h\\p{Cf}])[\\s\\h\\p{Cf}]+$");

    private final Session session;

    NearKeys(Session session) {
        this.session = session;
    }

    /** Whether the two differ at most in letter case and in the blanks around them. */
    private static boolean areAlike(String first, String second) {
        return trimmed(first).equalsIgnoreCase(trimmed(second));
    }

    /** The other keys that start with a spelling of the trimmed text. Those that are alike come first. */
    public List<String> of(String typed, int limit) {
        String text = trimmed(typed);
        if (text.isEmpty()) {
            return List.of();
        }
        String lower = text.toLowerCase(Locale.ROOT);
        int second = lower.offsetByCodePoints(0, 1);
        String capitalized = lower.substring(0, second).toUpperCase(Locale.ROOT) + lower.substring(second);
        return Stream.of(text, text.toUpperCase(Locale.ROOT), lower, capitalized)
                .distinct()
                .flatMap(spelling -> startingWith(Text.key(spelling), limit + 1).stream())
                .filter(key -> !key.equals(typed))
                .distinct()
                .sorted(Comparator.comparing((String key) -> !areAlike(key, text))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(limit)
                .toList();
    }

    /** One seek for each key, since a key may have any number of outcomes. */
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
        return session
                .listByIndex(
                        "SELECT record_key FROM ${s}etl_records WHERE record_key " + comparison
                                + " ? AND record_key < ? ORDER BY record_key ${first:1}",
                        row -> row.text("record_key"),
                        from,
                        end)
                .stream()
                .findFirst();
    }

    private static String trimmed(String text) {
        return PADDING.matcher(text).replaceAll("");
    }
}
