package io.etltrail.internal;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.TreeSet;

/** Helps with a name that was typed wrongly. */
public final class Names {

    private static final int MOST_LISTED = 12;

    private Names() {}

    /** A sentence that gives the nearest of the known names, and all of them if they are few. */
    public static String hint(String typed, Collection<String> known) {
        if (known.isEmpty()) {
            return "There are none.";
        }
        String lower = Text.start(typed, 100).toLowerCase(Locale.ROOT);
        TreeSet<String> sorted = new TreeSet<>(known);
        String nearest = sorted.stream()
                .min(Comparator.comparingInt(name -> distance(lower, name.toLowerCase(Locale.ROOT))))
                .orElseThrow();
        boolean listed = known.size() > 1 && known.size() <= MOST_LISTED;
        return "Did you mean '" + nearest + "'?" + (listed ? " Known: " + String.join(", ", sorted) + "." : "");
    }

    /** Whether a slip or two of the fingers, and not only the letter case, sets the typed name apart from the other. */
    public static boolean isNearMiss(String typed, String name) {
        return Math.abs(typed.length() - name.length()) <= 2
                && !typed.equalsIgnoreCase(name)
                && distance(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)) <= 2;
    }

    /** Whether two names differ only in letter case and in what parts their words: source-id, SOURCE_ID, SourceID. */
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
