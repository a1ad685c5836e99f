package io.etltrail.internal;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.ToIntFunction;

/** Helps with a name that was typed wrongly. */
public final class Names {

    private static final int MOST_LISTED = 12;

    private Names() {}

    /** A sentence or two that give the nearest of the known names if one is near, and all of them if they are few. */
    public static String hint(String given, Collection<String> known) {
        if (known.isEmpty()) {
            return "There are none.";
        }
        TreeSet<String> sorted = new TreeSet<>(known);
        boolean few = sorted.size() <= MOST_LISTED;
        String all = "Known: " + String.join(", ", sorted) + ".";
        return nearest(given, sorted)
                .map(name -> "Did you mean '" + name + "'?" + (few && sorted.size() > 1 ? " " + all : ""))
                .orElse(few ? all : "None of the " + sorted.size() + " known names is like it.");
    }

    /**
     * The nearest of the known names that contain the given one, or that differ from it in at most two letters or a
     * third of its letters.
     */
    public static Optional<String> nearest(String given, Collection<String> known) {
        String lower = Text.start(given, 100).toLowerCase(Locale.ROOT);
        int limit = Math.min(lower.length() - 1, Math.max(2, lower.length() / 3));
        ToIntFunction<String> distance = name -> distance(lower, name.toLowerCase(Locale.ROOT));
        return known.stream()
                .filter(name -> distance.applyAsInt(name) <= limit
                        || (lower.length() > 2 && name.toLowerCase(Locale.ROOT).contains(lower)))
                .min(Comparator.comparingInt(distance));
    }

    /**
     * Whether the typed name is one or two edits away from the other. A difference in letter case alone does not count.
     */
    public static boolean isNearMiss(String given, String name) {
        return Math.abs(given.length() - name.length()) <= 2
                && !given.equalsIgnoreCase(name)
                && distance(given.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)) <= 2;
    }

    /** Whether two names differ only in letter case and in word separators: source-id, SOURCE_ID, SourceID. */
    public static boolean areAlike(String a, String b) {
        return a.replaceAll("[-_. ]", "").equalsIgnoreCase(b.replaceAll("[-_. ]", ""));
    }

    /** The Levenshtein distance. */
    private static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
