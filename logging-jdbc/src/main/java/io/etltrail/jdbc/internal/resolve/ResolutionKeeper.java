package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stores the resolutions that rest on rows which a purge is about to delete, so that those failures stay resolved. Judging
 * a failure probes every later generation, so it first finds out which steps have a failed key among those rows at all.
 */
public final class ResolutionKeeper {
    /** A step whose successes, failures or both are about to go. */
    public record DueStep(int detailId, int masterId, boolean successes, boolean failures) {}

    private final Session session;
    private final BooleanSupplier goOn;
    private final FailureJudge judge = new FailureJudge();
    private boolean isStopped;

    /** It asks {@code goOn} now and then during long work. */
    public ResolutionKeeper(Session session, BooleanSupplier goOn) {
        this.session = session;
        this.goOn = goOn;
    }

    /**
     * Tells whether it has got to the end.
     *
     * @param lastOutcome the time of the last outcome that goes. Only a step that began by then can depend on one.
     */
    public boolean keep(List<DueStep> due, Instant lastOutcome) {
        // The newest first: a failure takes the stored resolution of the one that took its place.
        List<Integer> failed = session.list(
                "SELECT t.detail_id FROM ${s}etl_step_log t JOIN ${s}etl_run_log r ON r.master_id = t.master_id"
                        + " WHERE r.rejects_purge < 2 AND t.started_at <= ? AND ${hasFailures}"
                        + " ORDER BY t.started_at DESC, t.detail_id DESC",
                row -> row.integer("detail_id"),
                lastOutcome);
        Set<Integer> touched = failed.isEmpty() ? Set.of() : stepsWithKeysIn(due, failed);
        if (isStopped) {
            return false;
        }
        for (int detailId : worthJudging(failed, touched)) {
            for (Optional<Long> after = Optional.of(0L); after.isPresent(); ) {
                after = keepNext(detailId, after.get(), touched.contains(detailId));
                // Most steps have one page, and nothing to store. Only a long walk counts as work that can be cut
                // short.
                if (after.isPresent() && !goOn.getAsBoolean()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Those of the failed steps that may have the key of an unresolved failure in a row that goes. */
    private Set<Integer> stepsWithKeysIn(List<DueStep> due, List<Integer> failed) {
        Set<Integer> touched = new HashSet<>();
        Set<Integer> failuresGo = idsOf(due, DueStep::failures);
        if (!failuresGo.containsAll(failed)) {
            // A failure that stays may have come again in one that goes, and is then resolved with that one.
            for (int detailId : failuresGo) {
                touched.add(detailId);
                touched.addAll(session.listByIndex(
                        "SELECT DISTINCT k.detail_id FROM ${s}etl_record_log x ${byPrimaryKey}"
                                + " ${thenJoin} ${s}etl_failed_key k ON k.record_key = x.record_key"
                                + " WHERE x.detail_id = ? AND x.slot < 0",
                        row -> row.integer("detail_id"),
                        detailId));
            }
        }
        Set<Long> generations = new TreeSet<>();
        for (List<Integer> some : Sql.inGroups(List.copyOf(idsOf(due, DueStep::successes)))) {
            String steps = " WHERE t.detail_id IN (" + Sql.numbers(some) + ")";
            if (session.number("SELECT COUNT(*) FROM ${s}etl_step_log t" + steps + " AND t.last_slot > (SELECT"
                                    + " COALESCE(SUM(u.successes), 0) FROM ${s}etl_step_generation u"
                                    + " WHERE u.detail_id = t.detail_id)")
                            .orElseThrow()
                    > 0) {
                return Set.copyOf(failed); // Some of the successes are in generation 0, which has no bounded size.
            }
            generations.addAll(session.list(
                    "SELECT DISTINCT generation FROM ${s}etl_step_generation t" + steps,
                    row -> row.number("generation")));
        }
        Iterator<List<Long>> groups =
                Generations.inGroups(List.copyOf(generations)).iterator();
        while (groups.hasNext() && !isStopped) {
            touched.addAll(session.list(
                    "SELECT DISTINCT k.detail_id FROM ${successes} ${thenJoin} ${s}etl_failed_key k"
                            + " ON k.record_key = x.record_key WHERE x.generation IN (" + Sql.numbers(groups.next())
                            + ")",
                    row -> row.integer("detail_id")));
            isStopped = groups.hasNext() && !goOn.getAsBoolean();
        }
        return touched;
    }

    /**
     * Keeps the steps that are touched, and those with an unresolved failure that the table of failed keys lacks, such as
     * an unreadable line. Asking each step by itself would make every purge slow in a store of many small runs.
     */
    private List<Integer> worthJudging(List<Integer> failed, Set<Integer> touched) {
        Set<Integer> wanted = new HashSet<>(touched);
        for (List<Integer> some :
                Sql.inGroups(failed.stream().filter(id -> !touched.contains(id)).toList())) {
            wanted.addAll(session.listByIndex(
                    "SELECT DISTINCT x.detail_id FROM ${s}etl_record_log x ${byPrimaryKey} WHERE x.detail_id IN ("
                            + Sql.numbers(some) + ") AND x.slot < 0" + hasNoRowIn("etl_failed_key")
                            + hasNoRowIn("etl_resolution"),
                    row -> row.integer("detail_id")));
        }
        return failed.stream().filter(wanted::contains).toList();
    }

    private static Set<Integer> idsOf(List<DueStep> due, Predicate<DueStep> test) {
        return due.stream().filter(test).map(DueStep::detailId).collect(Collectors.toSet());
    }

    /**
     * Judges a step's next failures, and returns the position to go on behind, or nothing at the end.
     *
     * @param alsoByKey if not, it leaves out those whose keys are known not to be among the rows that go
     */
    private Optional<Long> keepNext(int detailId, long afterPosition, boolean alsoByKey) {
        List<FailureId> failures = session.listByIndex(
                "SELECT x.record_position FROM ${s}etl_record_log x ${byPrimaryKey} WHERE x.detail_id = ? AND x.slot > ?"
                        + " AND x.slot < 0" + hasNoRowIn("etl_resolution")
                        + (alsoByKey ? "" : hasNoRowIn("etl_failed_key"))
                        + " ORDER BY x.slot ${first:" + Sql.MOST_A_QUERY + "}",
                row -> new FailureId(detailId, row.number("record_position")),
                detailId,
                Schema.slotOfFailure(afterPosition));
        Map<FailureId, Verdict> verdicts = judge.judge(session, failures);
        Map<FailureId, Resolution> ofSuccessors = Resolutions.among(
                session,
                verdicts.values().stream()
                        .flatMap(verdict -> Stream.ofNullable(verdict.successor()))
                        .toList());
        Map<FailureId, Resolution> found = new HashMap<>();
        verdicts.forEach((id, verdict) -> {
            Resolution resolution =
                    verdict.successor() == null ? verdict.resolution() : ofSuccessors.get(verdict.successor());
            if (resolution != null) {
                found.put(id, resolution);
            }
        });
        Resolutions.store(session, found);
        return failures.size() < Sql.MOST_A_QUERY
                ? Optional.empty()
                : Optional.of(failures.get(failures.size() - 1).position());
    }

    /**
     * NOT EXISTS would let PostgreSQL compare each failure with all of its step's rows in that table, when the statistics
     * do not know the step yet. A scalar subquery is always one look-up by the primary key.
     */
    private static String hasNoRowIn(String table) {
        return " AND (SELECT v.detail_id FROM ${s}" + table + " v WHERE v.detail_id = x.detail_id"
                + " AND v.record_position = x.record_position) IS NULL";
    }
}
