package io.etltrail.query.internal.analysis;

import io.etltrail.query.internal.analysis.MessageToken.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups messages that differ only in values. Numbers and quoted values are recognized by their form. Other values,
 * such as the name in "unknown customer Meyer", are recognized when many messages differ only in that place.
 */
final class MessageGroups<T extends Comparable<T>> {
    /**
     * A place in a message counts as a value once this many different words appear there. Fewer are enough if all are
     * capitalized words inside a sentence.
     */
    private static final int MANY_WORDS = 8;

    private static final int MANY_PROPER_NOUNS = 3;

    /** The longest value in tokens: five words and the spaces between them. */
    private static final int LONGEST_VALUE = 9;

    /** These two limits bound memory and time. Beyond them, all further wordings go into one group. */
    private static final int MOST_WORDINGS = 1_000;

    private static final int MOST_LEARNT = 200;

    /** The groups whose pattern has no gap, by pattern. */
    private final Map<List<MessageToken>, MessageGroup<T>> wordings = new LinkedHashMap<>();

    /**
     * The groups whose pattern has a gap. A message belongs to the first that covers it. Groups are only ever appended,
     * so that choice never changes.
     */
    private final List<MessageGroup<T>> learnt = new ArrayList<>();

    private @Nullable MessageGroup<T> allOthers;
    private String lastMessage = "";
    private List<MessageToken> lastTokens = List.of();
    private @Nullable MessageGroup<T> lastGroup;

    void add(String message, T record) {
        if (lastGroup == null || !message.equals(lastMessage)) {
            lastMessage = message;
            lastTokens = MessageToken.split(message);
            List<MessageToken> pattern = patternOf(lastTokens);
            MessageGroup<T> known = find(pattern);
            lastGroup = known != null ? known : addWording(pattern);
        }
        lastGroup.add(lastTokens, record);
    }

    /** Call it once, after the last message. */
    List<MessageGroup<T>> finish() {
        if (allOthers == null) {
            learn();
        }
        return Stream.of(learnt.stream(), wordings.values().stream(), Stream.ofNullable(allOthers))
                .flatMap(groups -> groups)
                .filter(group -> group.count() > 0)
                .toList();
    }

    @Nullable
    MessageGroup<T> groupOf(String message) {
        return find(patternOf(MessageToken.split(message)));
    }

    private @Nullable MessageGroup<T> find(List<MessageToken> pattern) {
        MessageGroup<T> exact = wordings.get(pattern);
        MessageGroup<T> found = exact != null ? exact : firstToCover(pattern);
        return found != null ? found : allOthers;
    }

    private @Nullable MessageGroup<T> firstToCover(List<MessageToken> pattern) {
        for (MessageGroup<T> group : learnt) {
            if (group.covers(pattern)) {
                return group;
            }
        }
        return null;
    }

    private MessageGroup<T> addWording(List<MessageToken> pattern) {
        if (wordings.size() >= MOST_WORDINGS) {
            learn();
            if (wordings.size() > MOST_WORDINGS / 2 || learnt.size() > MOST_LEARNT) {
                allOthers = new MessageGroup<>(List.of(MessageToken.GAP));
            }
        }
        MessageGroup<T> known = find(pattern);
        return known != null ? known : wordings.computeIfAbsent(pattern, MessageGroup::new);
    }

    /**
     * Finds patterns with a gap, and merges the groups that they cover into them. Short gaps are tried first, because
     * they keep the most wording.
     */
    private void learn() {
        Set<List<MessageToken>> patterns = new LinkedHashSet<>(wordings.keySet());
        for (int length = 1; length <= LONGEST_VALUE && patterns.size() >= MANY_PROPER_NOUNS; length++) {
            for (Map.Entry<List<MessageToken>, List<List<MessageToken>>> candidate : candidates(patterns, length)) {
                List<List<MessageToken>> fitting =
                        candidate.getValue().stream().filter(patterns::contains).toList();
                if (areValues(fitting, candidate.getKey().indexOf(MessageToken.GAP))) {
                    patterns.removeIf(new MessageGroup<T>(candidate.getKey())::covers);
                    patterns.add(candidate.getKey());
                }
            }
        }
        patterns.stream()
                .filter(pattern -> pattern.contains(MessageToken.GAP))
                .forEach(pattern -> learnt.add(new MessageGroup<>(pattern)));
        wordings.values().removeIf(wording -> {
            MessageGroup<T> wider = firstToCover(wording.pattern());
            if (wider != null) {
                wider.addAll(wording);
            }
            return wider != null;
        });
    }

    /**
     * Replaces {@code length} tokens with a gap, at every possible place of every pattern. Returns each resulting
     * pattern with the patterns that lead to it, the most frequent first.
     */
    private static List<Map.Entry<List<MessageToken>, List<List<MessageToken>>>> candidates(
            Set<List<MessageToken>> patterns, int length) {
        Map<List<MessageToken>, List<List<MessageToken>>> candidates = new LinkedHashMap<>();
        for (List<MessageToken> pattern : patterns) {
            for (int from = 0; from + length <= pattern.size(); from++) {
                if (mayBeAValue(pattern, from, from + length)) {
                    List<MessageToken> wider = new ArrayList<>(pattern);
                    wider.subList(from, from + length).clear();
                    wider.add(from, MessageToken.GAP);
                    candidates.computeIfAbsent(wider, each -> new ArrayList<>()).add(pattern);
                }
            }
        }
        return candidates.entrySet().stream()
                .filter(candidate -> candidate.getValue().size() >= MANY_PROPER_NOUNS)
                .sorted(Comparator.comparingInt(
                        candidate -> -candidate.getValue().size()))
                .toList();
    }

    /**
     * Whether these tokens could be a value. They must contain no name and include any gap that the pattern already
     * has, and a word must remain outside them to describe the cause.
     */
    private static boolean mayBeAValue(List<MessageToken> pattern, int from, int to) {
        if (pattern.get(from).role() == Role.SIGN || pattern.get(to - 1).role() == Role.SIGN) {
            return false;
        }
        boolean leavesWording = false;
        for (int i = 0; i < pattern.size(); i++) {
            Role role = pattern.get(i).role();
            boolean isInside = i >= from && i < to;
            if (role == (isInside ? Role.NAME : Role.GAP)) {
                return false;
            }
            leavesWording |= !isInside && role == Role.WORD;
        }
        return leavesWording;
    }

    private static boolean areValues(List<List<MessageToken>> patterns, int at) {
        return patterns.size() >= MANY_WORDS
                || (patterns.size() >= MANY_PROPER_NOUNS
                        && patterns.stream().allMatch(pattern -> isProperNoun(pattern, at)));
    }

    private static boolean isProperNoun(List<MessageToken> pattern, int at) {
        return pattern.subList(0, at).stream().anyMatch(token -> token.role() == Role.WORD)
                && Character.isUpperCase(pattern.get(at).text().codePointAt(0));
    }

    private static List<MessageToken> patternOf(List<MessageToken> message) {
        List<MessageToken> pattern = new ArrayList<>(message);
        pattern.replaceAll(MessageToken::inPattern);
        return pattern;
    }
}
