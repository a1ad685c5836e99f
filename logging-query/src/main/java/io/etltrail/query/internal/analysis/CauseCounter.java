package io.etltrail.query.internal.analysis;

import io.etltrail.Outcome;
import io.etltrail.Phase;
import io.etltrail.query.Cause;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.query.internal.store.RecordQueries.Failure;
import io.etltrail.query.internal.store.StepQueries.StepRef;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Groups failed records into causes: by step, outcome, phase and error code, and within those by message. It does not
 * change after {@link #over} has returned.
 */
final class CauseCounter {
    /** With more codes than this, they must contain values from the records, so further codes are not told apart. */
    private static final int MOST_CODES = 1_000;

    private record Kind(
            String job,
            String step,
            Outcome outcome,
            @Nullable Phase phase,
            @Nullable String code,
            boolean hasManyCodes) {

        static Kind of(StepRef step, Failure failure, boolean hasManyCodes) {
            return new Kind(
                    step.job(),
                    step.name(),
                    failure.outcome(),
                    failure.phase(),
                    hasManyCodes ? null : failure.code(),
                    hasManyCodes);
        }
    }

    /** The position of a record, and its number in the order of counting. */
    private record Example(long number, int detailId, long position) implements Comparable<Example> {
        @Override
        public int compareTo(Example other) {
            return Long.compare(number, other.number);
        }
    }

    private final Map<Kind, MessageGroups<Example>> byKind = new HashMap<>();
    private final Map<MessageGroup<Example>, String> ids = new HashMap<>();
    private final List<Cause> causes = new ArrayList<>();
    private long records;

    private CauseCounter() {}

    static CauseCounter over(Queries queries, FailureWalk walk) {
        CauseCounter counter = new CauseCounter();
        walk.eachReason(queries, counter::add);
        counter.finish(queries);
        return counter;
    }

    private void add(StepRef step, Failure failure) {
        Kind kind = Kind.of(step, failure, false);
        if (byKind.size() >= MOST_CODES && !byKind.containsKey(kind)) {
            kind = Kind.of(step, failure, true);
        }
        byKind.computeIfAbsent(kind, each -> new MessageGroups<>())
                .add(message(failure), new Example(records++, failure.detailId(), failure.position()));
    }

    private void finish(Queries queries) {
        List<Map.Entry<Kind, MessageGroup<Example>>> groups = new ArrayList<>();
        byKind.forEach((kind, messages) -> messages.finish().forEach(group -> groups.add(Map.entry(kind, group))));
        groups.sort(Map.Entry.comparingByValue(Comparator.<MessageGroup<Example>>comparingLong(group -> -group.count())
                .thenComparing(MessageGroup::first)));
        for (Map.Entry<Kind, MessageGroup<Example>> each : groups) {
            Kind kind = each.getKey();
            MessageGroup<Example> group = each.getValue();
            byte[] name = (kind + "\n" + group.pattern()).getBytes(StandardCharsets.UTF_8);
            String id = UUID.nameUUIDFromBytes(name).toString().substring(24);
            ids.put(group, id);
            String text = group.text();
            queries.records()
                    .failureAt(group.first().detailId(), group.first().position())
                    .ifPresent(first -> causes.add(new Cause(
                            id, group.count(), kind.step(), kind.code(), text.isEmpty() ? null : text, first)));
        }
    }

    /** The most frequent first. */
    List<Cause> causes() {
        return causes;
    }

    /** Returns the id of the record's cause, or null if that cause first appeared after the counting. */
    @Nullable
    String idOf(StepRef step, Failure failure) {
        MessageGroups<Example> messages =
                byKind.getOrDefault(Kind.of(step, failure, false), byKind.get(Kind.of(step, failure, true)));
        return messages == null ? null : ids.get(messages.groupOf(message(failure)));
    }

    private static String message(Failure failure) {
        String error = Objects.requireNonNullElse(failure.error(), "");
        int lineBreak = error.indexOf('\n');
        return lineBreak < 0 ? error : error.substring(0, lineBreak).stripTrailing();
    }
}
