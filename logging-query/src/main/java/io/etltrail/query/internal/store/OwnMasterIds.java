package io.etltrail.query.internal.store;

import io.etltrail.jdbc.internal.sql.Session;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Caches the ranges of master ids that belong to runs which EtlTrail logged. No index finds the runs of plain SQL, so a
 * long-lived reader searches for them only between these ranges, instead of in all of ProcessLogMaster. It is
 * thread-safe.
 */
public final class OwnMasterIds {

    /**
     * Building the ranges costs as much as several searches, so a short-lived reader such as a command never does it.
     */
    private static final int SEARCHES_WITHOUT = 10;

    private static final int MOST_RANGES = 100;

    /**
     * The ranges are rebuilt this often, to notice manual changes such as an import that reuses the ids of purged runs.
     */
    private static final Duration RELEARN_AFTER = Duration.ofMinutes(10);

    private record Range(long first, long last) {}

    /**
     * The ranges in ascending order. The run id of the last master id shows whether the store is still the same one.
     */
    private record Known(List<Range> ranges, String lastRunId, long learntAtNanos) {}

    private final AtomicLong searches = new AtomicLong();
    private volatile @Nullable Known known;

    /**
     * Returns an SQL condition on the column that excludes the cached ranges. Every master id of plain SQL satisfies
     * it.
     */
    String excludeFrom(String column, Session session) {
        Known now = searches.incrementAndGet() <= SEARCHES_WITHOUT ? null : update(session);
        known = now;
        if (now == null) {
            return "1 = 1";
        }
        // Each range has both bounds, because a query planner assumes that an open range is large.
        StringJoiner between = new StringJoiner(" OR ", "(", ")");
        long next = Integer.MIN_VALUE;
        for (Range range : now.ranges()) {
            between.add(column + " BETWEEN " + next + " AND " + (range.first() - 1));
            next = range.last() + 1;
        }
        return between.add(column + " BETWEEN " + next + " AND " + Integer.MAX_VALUE)
                .toString();
    }

    private @Nullable Known update(Session session) {
        Known before = known;
        long now = System.nanoTime();
        if (before == null || now - before.learntAtNanos() > RELEARN_AFTER.toNanos()) {
            return extend(session, List.of(), now);
        }
        long last = before.ranges().get(before.ranges().size() - 1).last();
        return runId(session, last).filter(before.lastRunId()::equals).isPresent()
                ? extend(session, before.ranges(), before.learntAtNanos())
                : extend(session, List.of(), now);
    }

    /** Adds the ids above the given ranges. It keeps only the longest ranges and the last one. */
    private static @Nullable Known extend(Session session, List<Range> before, long learntAtNanos) {
        Deque<Range> ranges = new ArrayDeque<>(before);
        session.each(
                "SELECT r.master_id FROM ${s}etl_run_log r WHERE r.master_id > ? AND " + RunPages.HAS_CLASSIC_ROW
                        + " ORDER BY r.master_id",
                row -> {
                    long id = row.number("master_id");
                    boolean goesOn = !ranges.isEmpty() && ranges.getLast().last() == id - 1;
                    ranges.add(new Range(goesOn ? ranges.removeLast().first() : id, id));
                },
                ranges.isEmpty() ? Integer.MIN_VALUE : ranges.getLast().last());
        if (ranges.isEmpty()) {
            return null;
        }
        Range last = ranges.removeLast();
        List<Range> kept = Stream.concat(
                        ranges.stream()
                                .sorted(Comparator.comparingLong(range -> range.first() - range.last()))
                                .limit(MOST_RANGES - 1),
                        Stream.of(last))
                .sorted(Comparator.comparingLong(Range::first))
                .toList();
        return runId(session, last.last())
                .map(id -> new Known(kept, id, learntAtNanos))
                .orElse(null);
    }

    private static Optional<String> runId(Session session, long masterId) {
        return session.first(
                "SELECT r.run_id FROM ${s}etl_run_log r WHERE r.master_id = ? AND " + RunPages.HAS_CLASSIC_ROW,
                row -> row.text("run_id"),
                masterId);
    }
}
