package io.etltrail.query.internal.analysis;

import io.etltrail.query.internal.analysis.MessageToken.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The messages that match one pattern, and the text that they share.
 *
 * @param <T> identifies a message's record. The group keeps the smallest one as its example.
 */
final class MessageGroup<T extends Comparable<T>> {
    private final List<MessageToken> pattern;
    private final int gap;

    /** For each token of the pattern, its text if that was the same in every message so far, or else an ellipsis. */
    private final List<MessageToken> shared = new ArrayList<>();

    private long count;
    private @Nullable T first;

    /** The pattern has at most one gap. */
    MessageGroup(List<MessageToken> pattern) {
        this.pattern = pattern;
        gap = pattern.indexOf(MessageToken.GAP);
    }

    List<MessageToken> pattern() {
        return pattern;
    }

    long count() {
        return count;
    }

    T first() {
        return Objects.requireNonNull(first);
    }

    String text() {
        return shared.stream().map(MessageToken::text).collect(Collectors.joining());
    }

    /** Whether this pattern, which must have a gap, matches everything that the other pattern matches. */
    boolean covers(List<MessageToken> other) {
        int after = pattern.size() - gap - 1;
        return other.size() > gap + after
                && other.subList(0, gap).equals(pattern.subList(0, gap))
                && other.subList(other.size() - after, other.size()).equals(pattern.subList(gap + 1, pattern.size()))
                && other.subList(gap, other.size() - after).stream().noneMatch(token -> token.role() == Role.NAME);
    }

    void add(List<MessageToken> message, T record) {
        add(message, 1, record);
    }

    void addAll(MessageGroup<T> other) {
        add(other.shared, other.count, other.first());
    }

    private void add(List<MessageToken> message, long messages, T record) {
        for (int i = 0; i < pattern.size(); i++) {
            MessageToken token = i == gap
                    ? MessageToken.GAP
                    : message.get(gap < 0 || i < gap ? i : message.size() - pattern.size() + i);
            if (count == 0) {
                shared.add(token);
            } else if (!shared.get(i).equals(token)) {
                shared.set(i, MessageToken.ANY_VALUE);
            }
        }
        count += messages;
        first = first == null || record.compareTo(first) < 0 ? record : first;
    }
}
