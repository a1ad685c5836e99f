package io.etltrail.query.internal.store;

import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Json;
import io.etltrail.jdbc.internal.sql.Like;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.TypedRunFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a page of runs, newest first. No index can sort the view, so two searches are merged. Our own runs are found
 * through the indexes of {@code etl_run_log}, and the runs of plain SQL, which have no row there, through the view.
 */
final class RunPages {

    /**
     * The condition that run r still has its row in ProcessLogMaster. Users may have deleted that, which also removes
     * the run from the view. Unlike a join, a subquery keeps the order of the index.
     */
    static final String HAS_CLASSIC_ROW =
            "(SELECT COUNT(*) FROM ${s}ProcessLogMaster m WHERE m.process_log_master_id = r.master_id) <> 0";

    /** The times in ProcessLogMaster are local, so bounds on them are widened by more than any zone's offset. */
    private static final Duration BEYOND_ANY_ZONE = Duration.ofHours(15);

    /** In SQLite those times are text in any format, so an upper bound must also lie beyond the end of the day. */
    private static final Duration BEYOND_ANY_DAY = BEYOND_ANY_ZONE.plusDays(1);

    /** SQL Server allows LIKE patterns of up to 4,000 characters, and each of these characters may need an escape. */
    private static final int LONGEST_PATTERN = 500;

    private static final Comparator<RunInfo> NEWEST_FIRST = Comparator.comparing(Position::of, Position.NEWEST_FIRST);

    /** A run's place in that order. A run of plain SQL may have no start. */
    record Position(@Nullable Instant startedAt, int masterId) {
        static final Comparator<Position> NEWEST_FIRST = Comparator.comparing(
                        Position::startedAt, Comparator.nullsFirst(Comparator.<Instant>naturalOrder()))
                .thenComparingInt(Position::masterId)
                .reversed();

        static Position of(RunInfo run) {
            return new Position(run.progress().startedAt(), run.masterId());
        }

        static Position parse(String bookmark) {
            if (!bookmark.contains("_")) {
                return new Position(null, (int) Bookmarks.parse(bookmark, 1)[0]);
            }
            long[] numbers = Bookmarks.parse(bookmark, 2);
            return new Position(TypedRunFilter.fit(Instant.ofEpochMilli(numbers[0])), (int) numbers[1]);
        }

        String bookmark() {
            return startedAt == null ? Bookmarks.of(masterId) : Bookmarks.of(startedAt.toEpochMilli(), masterId);
        }
    }

    private final Session session;
    private final Instant now;
    private final OwnMasterIds own;

    RunPages(Session session, Instant now, OwnMasterIds own) {
        this.session = session;
        this.now = now;
        this.own = own;
    }

    /** The page starts after {@code after}, or at the newest run if that is null. */
    List<RunInfo> page(RunFilter filter, @Nullable Position after, int limit, boolean withPlainSql) {
        RunFilter.Parameter parameter = filter.parameter();
        if (parameter != null) {
            return withParameter(filter, parameter, after, limit);
        }
        List<RunInfo> runs = new ArrayList<>(ours(filter, after, limit));
        if (withPlainSql) {
            Instant oldest = runs.size() < limit
                    ? filter.since()
                    : runs.get(limit - 1).progress().startedAt();
            lowestPlainSqlId(filter.startedBetween(oldest, filter.until()), after)
                    .ifPresent(id -> runs.addAll(ofPlainSql(filter, after, id, limit)));
        }
        return runs.stream().sorted(NEWEST_FIRST).limit(limit).toList();
    }

    /**
     * The database only finds candidates, because LIKE does not understand JSON and may ignore case. The exact
     * comparison is made here. Runs of plain SQL have no parameters.
     */
    private List<RunInfo> withParameter(
            RunFilter filter, RunFilter.Parameter parameter, @Nullable Position after, int limit) {
        List<RunInfo> runs = new ArrayList<>();
        List<RunInfo> candidates = ours(filter, after, limit);
        while (true) {
            candidates.stream().filter(parameter::isOf).forEach(runs::add);
            if (runs.size() >= limit || candidates.size() < limit) {
                return runs.stream().limit(limit).toList();
            }
            candidates = ours(filter, Position.of(candidates.get(limit - 1)), limit);
        }
    }

    /**
     * The start of the oldest of that many newest runs, or nothing if there are fewer. It ignores the filter's
     * statuses.
     */
    Optional<Instant> startOfNewest(RunFilter filter, int runs) {
        Where where = matching(filter);
        return session.listByIndex(
                        "SELECT COUNT(*) AS n, MIN(started_at) AS oldest FROM (SELECT r.started_at FROM ${s}etl_run_log r"
                                + where.sql() + " ORDER BY r.started_at DESC ${first:" + runs + "}) newest",
                        row -> row.number("n") < runs ? Optional.<Instant>empty() : Optional.of(row.time("oldest")),
                        where.values())
                .get(0);
    }

    /** The condition that plain SQL wrote the row m of ProcessLogMaster. */
    String isOfPlainSql() {
        return own.excludeFrom("m.process_log_master_id", session) + " AND "
                + withoutCompanion("m.process_log_master_id");
    }

    /** The condition that plain SQL wrote the master with this id. */
    static String withoutCompanion(String masterId) {
        return "NOT EXISTS (SELECT 1 FROM ${s}etl_run_log l WHERE l.master_id = " + masterId + ")";
    }

    /**
     * Finds the lowest master id of plain SQL that can match. That bounds the search of the view, whose times are
     * costly to compare. The ids on the page cannot serve as a bound, because a run that is delivered late has a higher
     * id than runs that started after it.
     */
    Optional<Long> lowestPlainSqlId(RunFilter filter, @Nullable Position after) {
        Where where = new Where()
                .andIfGiven(
                        "m.datetime_start >= ?",
                        filter.since() == null ? null : filter.since().minus(BEYOND_ANY_ZONE))
                .andIfGiven(
                        "m.datetime_start < ?",
                        filter.until() == null ? null : filter.until().plus(BEYOND_ANY_DAY))
                .andIfGiven(
                        "(m.datetime_start IS NULL OR m.datetime_start < ?)",
                        after == null || after.startedAt() == null
                                ? null
                                : after.startedAt().plus(BEYOND_ANY_DAY))
                .andIfGiven("${asName:m.process_master_name} = ?", filter.job())
                .andIn("${classicStatus:m}", filter.statuses())
                .and(isOfPlainSql());
        // The "+ 0" keeps the query planner from scanning the ids in order until one matches.
        return session.number(
                "SELECT MIN(m.process_log_master_id + 0) FROM ${s}ProcessLogMaster m" + where.sql(), where.values());
    }

    /** Each stored status is searched separately, because the index is ordered by start only within one status. */
    private List<RunInfo> ours(RunFilter filter, @Nullable Position after, int limit) {
        Stream<Position> found = filter.statuses().isEmpty()
                ? positions(filter, null, after, limit).stream()
                : filter.statuses().stream()
                        .map(RunPages::stored)
                        .distinct()
                        .flatMap(status -> positions(filter, status, after, limit).stream());
        List<Integer> ids = found.sorted(Position.NEWEST_FIRST)
                .limit(limit)
                .map(Position::masterId)
                .toList();
        return byMasterIds(ids).stream().sorted(NEWEST_FIRST).toList();
    }

    private List<Position> positions(RunFilter filter, @Nullable Status stored, @Nullable Position after, int limit) {
        Where where = matching(filter).andIfGiven("r.status = ${asVarchar:?}", stored);
        boolean needsHeartbeat = stored == Status.RUNNING;
        if (needsHeartbeat) {
            where.andIn("${liveStatus:r}", filter.statuses());
        }
        if (filter.parameter() != null) {
            where.and("r.parameters" + Like.CONDITION, pattern(filter.parameter()));
        }
        where.and(HAS_CLASSIC_ROW);
        if (after != null) {
            Instant start = after.startedAt();
            if (start == null) {
                return List.of();
            }
            where.and("r.started_at <= ? AND (r.started_at < ? OR r.master_id < ?)", start, start, after.masterId());
        }
        String cursors = needsHeartbeat ? " LEFT JOIN ${heartbeatOf:r}" : "";
        return session.list(
                "SELECT r.started_at, r.master_id FROM ${s}etl_run_log r" + cursors + where.sql()
                        + " ORDER BY r.started_at DESC, r.master_id DESC ${first:" + limit + "}",
                row -> new Position(row.time("started_at"), row.integer("master_id")),
                where.values());
    }

    /** A LIKE pattern that matches all JSON with this parameter, and possibly some without it. */
    private static FreeText pattern(RunFilter.Parameter parameter) {
        String name = Objects.requireNonNullElse(parameter.name(), "");
        String json = Objects.requireNonNull(Json.write(Map.of(name, parameter.value())));
        String member =
                Text.start(json.substring((name.isEmpty() ? "{\"" : "{").length(), json.length() - 1), LONGEST_PATTERN);
        return Like.containing(member);
    }

    private List<RunInfo> ofPlainSql(RunFilter filter, @Nullable Position after, long lowestId, int limit) {
        Where where = matching(filter)
                .andIn("r.status", filter.statuses())
                .and(withoutCompanion("r.master_id"))
                .and("r.master_id >= ?", lowestId);
        if (after != null) {
            Instant start = after.startedAt();
            if (start == null) {
                where.and("r.started_at IS NULL AND r.master_id < ?", after.masterId());
            } else {
                where.and(
                        "(r.started_at IS NULL OR r.started_at < ? OR (r.started_at = ? AND r.master_id < ?))",
                        start,
                        start,
                        after.masterId());
            }
        }
        return session.list(
                "SELECT * FROM ${s}etl_runs r" + where.sql()
                        + " ORDER BY CASE WHEN r.started_at IS NULL THEN 1 ELSE 0 END, r.started_at DESC, r.master_id DESC"
                        + " ${first:" + limit + "}",
                row -> ViewRows.run(row, now),
                where.values());
    }

    /** In the order of their ids. */
    List<RunInfo> byMasterIds(List<Integer> ids) {
        List<RunInfo> runs = new ArrayList<>();
        for (List<Integer> some : Sql.inGroups(ids)) {
            runs.addAll(session.list(
                    "SELECT * FROM ${s}etl_runs WHERE master_id IN (" + Sql.numbers(some) + ")",
                    row -> ViewRows.run(row, now)));
        }
        runs.sort(Comparator.comparingInt(RunInfo::masterId));
        return runs;
    }

    private static Status stored(Status status) {
        return status == Status.UNRESPONSIVE ? Status.RUNNING : status;
    }

    /** The conditions for the filter's job, times and top-level flag, on a table or view with the alias r. */
    static Where matching(RunFilter filter) {
        Where where = new Where()
                .andIfGiven("r.job_name = ?", filter.job())
                .andIfGiven("r.started_at >= ?", filter.since())
                .andIfGiven("r.started_at < ?", filter.until());
        return filter.topLevelOnly() ? where.and("r.parent_run_id IS NULL") : where;
    }
}
