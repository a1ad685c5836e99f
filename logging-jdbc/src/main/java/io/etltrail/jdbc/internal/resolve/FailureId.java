package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Phase;
import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One failed record, by its step and its position there. */
public record FailureId(int detailId, long position) implements Comparable<FailureId> {

    private static final Pattern MARK = Pattern.compile("(\\d{1,9}):(\\d{1,15})");
    private static final Comparator<FailureId> ORDER =
            Comparator.comparingInt(FailureId::detailId).thenComparingLong(FailureId::position);

    /**
     * If these are the attributes of a repair's attempt, returns the failure that it tried to repair. Otherwise null.
     */
    public static @Nullable FailureId repairedBy(Map<String, String> attributes) {
        String mark = attributes.get(RowMarks.REPAIR_OF);
        Matcher parts = mark == null ? null : MARK.matcher(mark);
        return parts == null || !parts.matches()
                ? null
                : new FailureId(Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2)));
    }

    /** The value of {@link RowMarks#REPAIR_OF}. */
    public String mark() {
        return detailId + ":" + position;
    }

    /**
     * Whether a key identifies a record. The key of an unreadable line does not, since it is only a position in a file.
     */
    public static boolean namesRecord(@Nullable String key, @Nullable Phase phase) {
        return key != null && !(phase == Phase.READ && key.matches("(?s).*:\\d+"));
    }

    /** Calls the action with a detail id and a group of that step's positions. Each group fits into one query. */
    public static void inGroups(Collection<FailureId> ids, BiConsumer<Integer, List<Long>> action) {
        Map<Integer, List<Long>> bySteps = new TreeMap<>();
        new TreeSet<>(ids)
                .forEach(id -> bySteps.computeIfAbsent(id.detailId(), step -> new ArrayList<>())
                        .add(id.position()));
        bySteps.forEach((step, positions) -> Sql.inGroups(positions).forEach(some -> action.accept(step, some)));
    }

    /** The slots of failures at these positions, for an IN list. */
    public static String slots(List<Long> positions) {
        return Sql.numbers(positions.stream().map(Schema::slotOfFailure).toList());
    }

    @Override
    public int compareTo(FailureId other) {
        return ORDER.compare(this, other);
    }
}
