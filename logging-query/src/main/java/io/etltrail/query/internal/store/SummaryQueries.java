package io.etltrail.query.internal.store;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.RunSummary;
import io.etltrail.query.StepSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aggregates runs or steps in the database, so that the number of queries and result rows does not grow with them. */
public final class SummaryQueries {

    private static final List<String> COUNTS =
            Stream.of(Count.values()).filter(Count::isRows).map(Count::column).toList();

    /** A procedure may have stored -1 for "not known". */
    private static final String SUMS = "status, COUNT(*) AS n, MAX(elapsed_ms) AS longest_ms"
            + COUNTS.stream()
                    .map(column -> ", SUM(CASE WHEN " + column + " >= 0 THEN " + column + " END) AS " + column)
                    .collect(Collectors.joining());

    /** Adds up the result rows of one group. The query returns one row for each status. */
    private static final class Sum {

        final Map<Status, Long> statuses = new EnumMap<>(Status.class);

        @Nullable
        Long longestMs;

        Counts counts = Counts.UNKNOWN;

        void add(ResultRow row) {
            statuses.merge(Status.valueOf(row.text("status")), row.number("n"), Long::sum);
            Long ms = row.optionalNumber("longest_ms");
            if (ms != null && (longestMs == null || ms > longestMs)) {
                longestMs = ms;
            }
            counts = counts.plus(row.counts(false));
        }
    }

    private record StepName(int masterId, String name) {}

    private final Session session;
    private final RunQueries runs;

    SummaryQueries(Session session, RunQueries runs) {
        this.session = session;
        this.runs = runs;
    }

    /** Returns one summary for each interval between two consecutive times. */
    public List<RunSummary> ofRuns(String job, List<Instant> times) {
        runs.requireJob(job);
        List<Sum> sums = Stream.generate(Sum::new).limit(times.size() - 1L).toList();
        RunFilter filter = RunFilter.ofJob(job).startedBetween(times.get(0), times.get(sums.size()));
        add(
                sums,
                times,
                "${liveStatus:r}",
                "etl_run_log r LEFT JOIN ${heartbeatOf:r}",
                RunPages.matching(filter).and(RunPages.HAS_CLASSIC_ROW));
        runs.lowestPlainSqlId(filter)
                .ifPresent(id -> add(
                        sums,
                        times,
                        "r.status",
                        "etl_runs r",
                        RunPages.matching(filter)
                                .and("r.master_id >= ?", id)
                                .and(RunPages.withoutCompanion("r.master_id"))));
        return IntStream.range(0, sums.size())
                .mapToObj(i -> new RunSummary(
                        times.get(i),
                        times.get(i + 1),
                        Collections.unmodifiableMap(sums.get(i).statuses),
                        sums.get(i).longestMs,
                        sums.get(i).counts.asTotal()))
                .toList();
    }

    private void add(List<Sum> sums, List<Instant> times, String status, String source, Where where) {
        String span = IntStream.range(0, sums.size())
                .mapToObj(i -> " WHEN r.started_at < ? THEN " + i)
                .collect(Collectors.joining("", "CASE", " END"));
        session.each(
                "SELECT span, " + SUMS + " FROM (SELECT " + span + " AS span, " + status
                        + " AS status, r.elapsed_ms, r." + String.join(", r.", COUNTS) + " FROM ${s}" + source
                        + where.sql() + ") x GROUP BY span, status",
                row -> sums.get(row.integer("span")).add(row),
                Stream.concat(times.stream().skip(1), Stream.of(where.values())).toArray());
    }

    /** Those of one run come in the order of their arrival. */
    public List<StepSummary> ofSteps(List<RunInfo> chosen) {
        Map<StepName, Sum> sums = new LinkedHashMap<>();
        String name = "COALESCE(partition_of, step_name)";
        for (List<Integer> some :
                Sql.inGroups(chosen.stream().map(RunInfo::masterId).distinct().toList())) {
            session.each(
                    "SELECT master_id, " + name + " AS worker, " + SUMS + " FROM ${s}etl_steps WHERE master_id IN ("
                            + Sql.numbers(some) + ") GROUP BY master_id, " + name + ", status ORDER BY MIN(detail_id)",
                    row -> sums.computeIfAbsent(
                                    new StepName(row.integer("master_id"), row.text("worker")), step -> new Sum())
                            .add(row));
        }
        List<StepSummary> summaries = new ArrayList<>();
        sums.forEach((step, sum) -> summaries.add(new StepSummary(
                step.masterId(),
                step.name(),
                Collections.unmodifiableMap(sum.statuses),
                sum.longestMs,
                sum.counts.asTotal())));
        return summaries;
    }
}
