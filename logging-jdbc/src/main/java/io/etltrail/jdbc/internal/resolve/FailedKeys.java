package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.spi.RecordRow;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the keys of the failures that have no stored resolution. In failures-only mode a success leaves no row from
 * which a resolution could be derived, so its key is looked up here when it arrives. A look-up in the record table
 * would get slower as the log grows.
 */
public final class FailedKeys {
    private static final String SELECT =
            "SELECT record_key, detail_id, record_position, ended_at FROM ${s}etl_failed_key";

    private record Failed(String key, FailureId id, Instant at) {
        static Failed of(ResultRow row) {
            return new Failed(
                    row.text("record_key"),
                    new FailureId(row.integer("detail_id"), row.number("record_position")),
                    row.time("ended_at"));
        }
    }

    private FailedKeys() {}

    /** Adds those of a step's failures that a later success can resolve. */
    public static void add(Session session, int detailId, List<RecordRow> failures) {
        session.batch(
                "INSERT INTO ${s}etl_failed_key (detail_id, record_position, record_key, ended_at) VALUES (?, ?, ?, ?)",
                failures.stream()
                        .filter(row -> FailureId.repairedBy(row.attributes()) == null)
                        .filter(row -> FailureId.namesRecord(
                                row.key(),
                                row.rejection() == null ? null : row.rejection().phase()))
                        .iterator(),
                (insert, row) -> session.bindAll(
                        insert, detailId, row.position(), row.key(), Instant.ofEpochMilli(row.endedAtMs())));
    }

    static void remove(Session session, Collection<FailureId> resolved) {
        session.batch(
                "DELETE FROM ${s}etl_failed_key WHERE detail_id = ? AND record_position = ?",
                new TreeSet<>(resolved).iterator(),
                (delete, id) -> session.bindAll(delete, id.detailId(), id.position()));
    }

    /** Stores the resolutions that follow from successes of one step, within the caller's transaction. */
    public static void resolveBy(Session session, int detailId, List<RecordRow> successes) {
        Map<String, List<RecordRow>> byKey =
                successes.stream().collect(Collectors.groupingBy(row -> Objects.requireNonNull(row.key())));
        RelatedSteps steps = new RelatedSteps();
        Map<FailureId, Resolution> resolutions = new HashMap<>();
        List<Failed> candidates = among(session, byKey.keySet());
        // Other jobs may have failed the same keys in any number of steps.
        steps.readAhead(
                session,
                candidates.stream()
                        .map(failed -> (long) failed.id().detailId())
                        .distinct()
                        .toList());
        Map<FailureId, String> kinds = unusualKinds(session, candidates, steps);
        for (Failed failed : candidates) {
            LoggedStep own = steps.find(session, detailId).orElseThrow();
            steps.find(session, failed.id().detailId())
                    .ifPresent(step -> byKey.getOrDefault(failed.key(), List.of()).stream()
                            .filter(row -> step.isRunOfSameStep(own)
                                    || (row.outcome().isWritten() && steps.shareTarget(session, step, own)))
                            .filter(row -> step.kinds().isSameRecord(kinds.get(failed.id()), own.kinds(), row.kind()))
                            .filter(row -> step.detailId() == detailId
                                    ? row.position() > failed.id().position()
                                    : KeySearch.isLater(endOf(row), own, failed.at(), step))
                            .findFirst()
                            .ifPresent(row -> resolutions.put(
                                    failed.id(),
                                    own.resolves(
                                            row.outcome().isWritten() ? Resolution.How.LOADED : Resolution.How.FILTERED,
                                            endOf(row)))));
        }
        Resolutions.add(session, resolutions);
    }

    /** Reads the kinds of the failures that are not of their step's usual kind. Most steps have none. */
    private static Map<FailureId, String> unusualKinds(Session session, List<Failed> failures, RelatedSteps steps) {
        Map<FailureId, String> kinds = new HashMap<>();
        FailureId.inGroups(
                failures.stream()
                        .map(Failed::id)
                        .filter(id -> steps.find(session, id.detailId())
                                .filter(step -> step.kinds().hasOthers())
                                .isPresent())
                        .toList(),
                (detailId, positions) -> session.listByIndex(
                                "SELECT x.record_position, x.record_kind FROM ${s}etl_record_log x ${byPrimaryKey}"
                                        + " WHERE x.detail_id = ? AND x.slot IN (" + FailureId.slots(positions)
                                        + ") AND x.record_kind IS NOT NULL",
                                row -> Map.entry(row.number("record_position"), row.text("record_kind")),
                                detailId)
                        .forEach(found -> kinds.put(new FailureId(detailId, found.getKey()), found.getValue())));
        return kinds;
    }

    /**
     * Finds the failures with these keys. If the table has fewer rows than there are keys, it is quicker to read all of
     * it.
     */
    private static List<Failed> among(Session session, Set<String> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        List<Failed> all =
                session.list(SELECT + " ORDER BY detail_id, record_position ${first:" + keys.size() + "}", Failed::of);
        Stream<Failed> found = all.size() < keys.size()
                ? all.stream()
                : Sql.inGroups(List.copyOf(keys)).stream()
                        .flatMap(some -> session
                                .listByIndex(
                                        SELECT + " WHERE record_key IN (" + Sql.marks(some.size()) + ")",
                                        Failed::of,
                                        some.toArray())
                                .stream());
        return found.filter(failed -> keys.contains(failed.key())).toList();
    }

    private static Instant endOf(RecordRow row) {
        return Instant.ofEpochMilli(row.endedAtMs());
    }
}
