package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import io.etltrail.internal.RowMarks;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the next outcome of the keys of failed records. */
final class KeySearch {
    /** A key with more outcomes than this in one step is cached, so that it is not looked up again for each of them. */
    private static final int MANY_OUTCOMES = 100;

    private static final int FIRST_STRIDE = 4;

    /** Within these three limits, looking keys up in the whole log is cheaper than reading all runs of a step. */
    private static final int FEW_KEYS = 100;

    private static final int FEW_PROBES = 5_000;
    private static final int FEW_OUTCOMES = 1_000;

    private static final String IS_WRITE = "x.slot > 0 AND x.outcome <> 'FILTERED'";
    private static final String IS_FILTER =
            "x.outcome = 'FILTERED' AND COALESCE(x.error_code, '') <> '" + RowMarks.NO_ROW_CHANGED + "'";

    /** A key's last failure, last write or last filtering in one step. */
    record Last(long position, Instant at) {
        static @Nullable Last of(ResultRow row, String sort) {
            Long position = row.optionalNumber(sort + "_position");
            return position == null ? null : new Last(position, row.time(sort + "_at"));
        }

        static @Nullable Last of(@Nullable Last one, @Nullable Last other) {
            return one == null || other == null
                    ? (one == null ? other : one)
                    : new Last(Math.max(one.position, other.position), one.at.isAfter(other.at) ? one.at : other.at);
        }

        static String columns(String sort, String condition) {
            return ", MAX(CASE WHEN " + condition + " THEN x.record_position END) AS " + sort + "_position"
                    + ", MAX(CASE WHEN " + condition + " THEN x.ended_at END) AS " + sort + "_at";
        }
    }

    /** The outcomes of a key in one step. A null kind stands for the step's usual one. */
    private record KeyInStep(
            String key,
            @Nullable String kind,
            int detailId,
            long outcomes,
            @Nullable Last failure,
            @Nullable Last write,
            @Nullable Last filter) {

        static KeyInStep of(ResultRow row) {
            return new KeyInStep(
                    row.text("record_key"),
                    row.optionalText("record_kind"),
                    row.integer("detail_id"),
                    row.number("n"),
                    Last.of(row, "failure"),
                    Last.of(row, "write"),
                    Last.of(row, "filter"));
        }

        /** Adds the key's outcomes in another generation, or under another kind that names the same record. */
        KeyInStep plus(KeyInStep more) {
            return new KeyInStep(
                    key,
                    kind,
                    detailId,
                    outcomes + more.outcomes,
                    Last.of(failure, more.failure),
                    Last.of(write, more.write),
                    Last.of(filter, more.filter));
        }
    }

    private record Next(Instant at, Verdict verdict) {}

    /** A later outcome in a step that may or may not be related. */
    private record Candidate(LoggedStep step, Next next) {}

    /** The kind of the failures that this search is for. */
    private final String kind;

    private final Map<String, KeyInStep> remembered = new HashMap<>();

    KeySearch(String kind) {
        this.kind = kind;
    }

    /** The verdicts on those of a step's failures, given by position, whose keys have a later outcome. */
    Map<Long, Verdict> judge(Session session, LoggedStep step, Map<Long, String> keys, RelatedSteps steps) {
        Map<String, KeyInStep> own = inOwnStep(session, step, keys);
        Map<Long, Verdict> verdicts = new HashMap<>();
        Map<String, Last> open = new HashMap<>();
        keys.forEach((position, key) -> {
            KeyInStep outcomes = own.get(key);
            // Compare positions, not times: a write is final only at its commit, which comes after the rejections that
            // followed it in the chunk.
            Next next = outcomes == null ? null : next(step, step, outcomes, last -> last.position() > position);
            if (next != null) {
                verdicts.put(position, next.verdict());
            } else if (outcomes != null && outcomes.failure() != null) {
                open.put(key, outcomes.failure());
            }
        });
        verdicts.putAll(inLaterSteps(session, step, open, steps));
        return verdicts;
    }

    /** Returns the verdict on one failure that was logged without its key. */
    Verdict judge(Session session, LoggedStep step, String key, Last failure, RelatedSteps steps) {
        KeyInStep own =
                inOwnStep(session, step, Map.of(failure.position(), key)).get(key);
        Next next = own == null ? null : next(step, step, own, last -> last.position() > failure.position());
        return next != null
                ? next.verdict()
                : inLaterSteps(session, step, Map.of(key, failure), steps)
                        .getOrDefault(failure.position(), Verdict.OPEN);
    }

    /**
     * Returns the verdicts, by position, that follow from outcomes in later steps. It takes one failure for each key.
     */
    Map<Long, Verdict> inLaterSteps(Session session, LoggedStep step, Map<String, Last> failures, RelatedSteps steps) {
        if (failures.isEmpty()) {
            return Map.of();
        }
        Map<String, Last> open = new HashMap<>(failures);
        Map<Long, Verdict> verdicts = new HashMap<>();
        if (open.size() <= FEW_KEYS && !steps.knowsFamilyOf(session, step)) {
            allOutcomesIfFew(session, open.keySet())
                    .ifPresent(all -> judgeByAllOutcomes(session, step, all, steps, open, verdicts));
            if (open.isEmpty()) {
                return verdicts;
            }
        }
        StepFamily family = steps.familyOf(session, step);
        List<Integer> later = family.idsFrom(step);
        // Search the later steps in growing groups and stop at the first outcome. A key that is loaded every night then
        // costs the same after a thousand nights.
        for (int from = 0, stride = FIRST_STRIDE; from < later.size() && !open.isEmpty(); from += stride, stride *= 4) {
            search(session, step, open, family, later.subList(from, Math.min(later.size(), from + stride)))
                    .forEach((key, next) -> verdicts.put(
                            Objects.requireNonNull(open.remove(key)).position(), next.verdict()));
        }
        return verdicts;
    }

    /**
     * Judges keys from all their outcomes, and reads only the steps that have those outcomes. Each judged key is
     * removed from {@code open}. A key stays there if its later outcomes did not arrive in time order, because the
     * search in groups of steps decides between those.
     */
    private void judgeByAllOutcomes(
            Session session,
            LoggedStep failed,
            List<KeyInStep> outcomes,
            RelatedSteps steps,
            Map<String, Last> open,
            Map<Long, Verdict> verdicts) {
        steps.readAhead(
                session, outcomes.stream().map(found -> (long) found.detailId()).toList());
        Map<String, List<Candidate>> byKey = new HashMap<>();
        for (KeyInStep found : ofSameRecords(failed, outcomes, id -> steps.find(session, id))) {
            LoggedStep other = steps.find(session, found.detailId())
                    .filter(step -> step.mayFollow(failed))
                    .orElse(null);
            Next next = nextInOtherStep(failed, other, found, open.get(found.key()));
            if (other != null && next != null) {
                byKey.computeIfAbsent(found.key(), key -> new ArrayList<>()).add(new Candidate(other, next));
            }
        }
        Predicate<Candidate> isRelated = candidate -> steps.areRelated(session, failed, candidate.step());
        Map.copyOf(open).forEach((key, failure) -> {
            List<Candidate> candidates = byKey.getOrDefault(key, List.of());
            Candidate first = candidates.stream().filter(isRelated).findFirst().orElse(null);
            if (first == null) {
                open.remove(key);
            } else if (candidates.stream()
                    .filter(other -> !other.equals(first)
                            && !other.next().at().isAfter(first.next().at()))
                    .noneMatch(isRelated)) {
                open.remove(key);
                verdicts.put(failure.position(), first.next().verdict());
            }
        });
    }

    private Map<String, KeyInStep> inOwnStep(Session session, LoggedStep step, Map<Long, String> keys) {
        remembered.values().removeIf(known -> known.detailId() != step.detailId());
        Map<String, KeyInStep> own = new HashMap<>();
        Set<String> unknown = new HashSet<>();
        keys.forEach((position, key) -> {
            KeyInStep known = remembered.get(key);
            if (known != null && known.failure() != null && known.failure().position() > position) {
                own.put(key, known);
            } else {
                unknown.add(key);
            }
        });
        List<KeyInStep> outcomes = outcomes(session, unknown, step.detailId(), step.detailId());
        for (KeyInStep found : ofSameRecords(step, outcomes, id -> Optional.of(step))) {
            own.put(found.key(), found);
            if (found.outcomes() > MANY_OUTCOMES) {
                remembered.put(found.key(), found);
            }
        }
        return own;
    }

    private Map<String, Next> search(
            Session session, LoggedStep failed, Map<String, Last> open, StepFamily family, List<Integer> ids) {
        Map<String, Next> earliest = new HashMap<>();
        List<KeyInStep> outcomes = outcomes(session, open.keySet(), ids.get(0), ids.get(ids.size() - 1));
        for (KeyInStep found : ofSameRecords(failed, outcomes, id -> Optional.ofNullable(family.after(failed, id)))) {
            Next next = nextInOtherStep(failed, family.after(failed, found.detailId()), found, open.get(found.key()));
            if (next != null) {
                earliest.merge(found.key(), next, (a, b) -> b.at().isBefore(a.at()) ? b : a);
            }
        }
        return earliest;
    }

    /** Leaves out the outcomes of other records that have the same keys, and adds up the rest by key and step. */
    private Collection<KeyInStep> ofSameRecords(
            LoggedStep failed, List<KeyInStep> outcomes, IntFunction<Optional<LoggedStep>> stepById) {
        Map<List<Object>, KeyInStep> sums = new LinkedHashMap<>();
        for (KeyInStep found : outcomes) {
            stepById.apply(found.detailId())
                    .filter(step -> failed.kinds().isSameRecord(kind, step.kinds(), found.kind()))
                    .ifPresent(step -> sums.merge(List.of(found.key(), found.detailId()), found, KeyInStep::plus));
        }
        return sums.values();
    }

    private static @Nullable Next nextInOtherStep(
            LoggedStep failed, @Nullable LoggedStep other, KeyInStep found, @Nullable Last failure) {
        return other == null || failure == null
                ? null
                : next(failed, other, found, last -> isLater(last.at(), other, failure.at(), failed));
    }

    /**
     * Returns the key's next outcome in the other step. Unless that is a run of the same step, only a write counts:
     * that it filters or rejects the key says nothing about the failed step's work.
     */
    private static @Nullable Next next(LoggedStep failed, LoggedStep other, KeyInStep found, Predicate<Last> isLater) {
        Last write = found.write();
        Last filter = found.filter();
        Last failure = found.failure();
        if (write != null && isLater.test(write)) {
            return new Next(write.at(), Verdict.resolved(other.resolves(Resolution.How.LOADED, write.at())));
        }
        if (!other.isRunOfSameStep(failed)) {
            return null;
        }
        if (filter != null && isLater.test(filter)) {
            return new Next(filter.at(), Verdict.resolved(other.resolves(Resolution.How.FILTERED, filter.at())));
        }
        return failure != null && isLater.test(failure)
                ? new Next(failure.at(), Verdict.failedAgain(other.detailId(), failure.position()))
                : null;
    }

    /** Whether one step's outcome is later than another's. The detail id breaks a tie. */
    static boolean isLater(Instant at, LoggedStep step, Instant otherAt, LoggedStep other) {
        return at.isAfter(otherAt) || (at.equals(otherAt) && step.detailId() > other.detailId());
    }

    /**
     * Returns all outcomes of the keys, ordered by step. Empty if there are too many, as for keys that are loaded every
     * night.
     */
    private static Optional<List<KeyInStep>> allOutcomesIfFew(Session session, Set<String> keys) {
        if (keys.size() * new Generations(session).count() > FEW_PROBES) {
            return Optional.empty();
        }
        String marks = Sql.marks(keys.size());
        List<KeyInStep> found = outcomesIn(
                session,
                "(SELECT x.* FROM ${forEachKey:" + marks + "} ${recordsByKey} WHERE ${hasThatKey:" + marks
                        + "} ${anyOf:" + FEW_OUTCOMES + "}) x",
                keys.toArray());
        return found.stream().mapToLong(KeyInStep::outcomes).sum() < FEW_OUTCOMES
                ? Optional.of(found.stream()
                        .sorted(Comparator.comparingInt(KeyInStep::detailId))
                        .toList())
                : Optional.empty();
    }

    private static List<KeyInStep> outcomes(Session session, Set<String> keys, int lowestId, int highestId) {
        if (keys.isEmpty()) {
            return List.of();
        }
        String marks = Sql.marks(keys.size());
        List<KeyInStep> found = new ArrayList<>(outcomesIn(
                session,
                "${keysInSteps:" + marks + "}",
                Stream.concat(keys.stream(), Stream.of(lowestId, highestId)).toArray()));
        for (List<Long> some : Generations.inGroups(new Generations(session).ofSteps(lowestId, highestId))) {
            // The "+ 0" keeps the query planner from choosing the index on steps.
            found.addAll(outcomesIn(
                    session,
                    "${forEachKey:" + marks + "} ${successes} WHERE ${inGenerations:" + Sql.numbers(some)
                            + "} AND x.detail_id + 0 BETWEEN " + lowestId + " AND " + highestId
                            + " AND ${hasThatKey:" + marks + "}",
                    keys.toArray()));
        }
        return found;
    }

    private static List<KeyInStep> outcomesIn(Session session, String place, Object[] values) {
        // SQL Server ignores trailing spaces when it compares keys. Grouping by length too keeps those keys apart.
        return session.listByIndex(
                "SELECT x.record_key, x.record_kind, x.detail_id, COUNT(*) AS n"
                        + Last.columns("failure", FailureJudge.IS_OWN_FAILURE)
                        + Last.columns("write", IS_WRITE)
                        + Last.columns("filter", IS_FILTER)
                        + " FROM " + place
                        + " GROUP BY x.record_key, ${byteLength:x.record_key}, x.detail_id, x.record_kind",
                KeyInStep::of,
                values);
    }
}
