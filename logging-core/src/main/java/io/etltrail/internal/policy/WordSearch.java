package io.etltrail.internal.policy;

import java.util.Arrays;
import java.util.List;

/**
 * Finds in one pass which groups of words occur in a text, ignoring case. Every attribute of every record is searched,
 * so a pattern is tried only where one of its words has turned up.
 */
final class WordSearch {

    private static final int BUCKETS = 1_024;

    private record Hint(String word, long group) {}

    /** By the first two characters of the word. */
    private final Hint[][] buckets = new Hint[BUCKETS][];

    /** @param groups at most 64 of them; case is ignored only for ASCII */
    WordSearch(List<List<String>> groups) {
        Arrays.fill(buckets, new Hint[0]);
        for (int group = 0; group < groups.size(); group++) {
            for (String word : groups.get(group)) {
                int first = word.length() > 1 ? bucketAt(word, 0) : word.charAt(0) % 32 * 32;
                int end = first + (word.length() > 1 ? 1 : 32); // Any character may follow a single one.
                for (int bucket = first; bucket < end; bucket++) {
                    Hint[] hints = Arrays.copyOf(buckets[bucket], buckets[bucket].length + 1);
                    hints[hints.length - 1] = new Hint(word, 1L << group);
                    buckets[bucket] = hints;
                }
            }
        }
    }

    /** Bit N is set if a word of group N is in the text, and starts before its last character. */
    long groupsIn(String text) {
        long found = 0;
        for (int at = 0; at < text.length() - 1; at++) {
            for (Hint hint : buckets[bucketAt(text, at)]) {
                if (text.regionMatches(true, at, hint.word(), 0, hint.word().length())) {
                    found |= hint.group();
                }
            }
        }
        return found;
    }

    /** Upper and lower case share a bucket, since an ASCII letter's two codes differ by 32. */
    private static int bucketAt(String text, int at) {
        return text.charAt(at) % 32 * 32 + text.charAt(at + 1) % 32;
    }
}
