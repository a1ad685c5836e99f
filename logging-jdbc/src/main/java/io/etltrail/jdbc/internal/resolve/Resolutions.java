package io.etltrail.jdbc.internal.resolve;

import io.etltrail.Resolution;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataIntegrityViolationException;

/**
 * The resolutions that are stored, because they cannot be derived from later outcomes, or because those outcomes are
 * about to be purged.
 */
public final class Resolutions {
    /**
     * The tables that refer to a failure by its detail id and position. Their rows must be deleted with the failure.
     */
    public static final List<String> TABLES = List.of("etl_resolution", "etl_claim", "etl_failed_key");

    private static final int ATTEMPTS = 20;

    private Resolutions() {}

    static Map<FailureId, Resolution> among(Session session, Collection<FailureId> failures) {
        Map<FailureId, Resolution> found = new HashMap<>();
        FailureId.inGroups(
                failures,
                (detailId, positions) -> session.listByIndex(
                                "SELECT * FROM ${s}etl_resolution WHERE detail_id = ? AND record_position IN ("
                                        + Sql.numbers(positions) + ")",
                                row -> Map.entry(new FailureId(detailId, row.number("record_position")), of(row)),
                                detailId)
                        .forEach(each -> found.put(each.getKey(), each.getValue())));
        return found;
    }

    private static Resolution of(ResultRow row) {
        Long masterId = row.optionalNumber("by_master_id");
        return new Resolution(
                Resolution.How.valueOf(row.text("resolution")),
                row.time("resolved_at"),
                row.optionalText("by_run_id"),
                masterId == null ? null : masterId.intValue(),
                row.optionalText("operator"),
                row.optionalText("note"));
    }

    /** Stores them in a transaction of its own, and returns how many were new. */
    public static int store(Session session, Map<FailureId, Resolution> resolutions) {
        return resolutions.isEmpty() ? 0 : retryOnConflict(session, () -> add(session, resolutions));
    }

    /**
     * Stores resolutions within the caller's transaction, and returns how many were new. A failure keeps its first
     * resolution.
     */
    public static int add(Session session, Map<FailureId, Resolution> resolutions) {
        Map<FailureId, Resolution> fresh = new TreeMap<>(resolutions);
        fresh.keySet().removeAll(among(session, fresh.keySet()).keySet());
        session.batch(
                "INSERT INTO ${s}etl_resolution (detail_id, record_position, resolution, resolved_at, by_run_id,"
                        + " by_master_id, operator, note) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                List.copyOf(fresh.entrySet()),
                (insert, each) -> session.bindAll(
                        insert,
                        each.getKey().detailId(),
                        each.getKey().position(),
                        each.getValue().how(),
                        each.getValue().at(),
                        each.getValue().runId(),
                        each.getValue().masterId(),
                        each.getValue().operator(),
                        FreeText.of(each.getValue().note())));
        FailedKeys.remove(session, resolutions.keySet());
        return fresh.size();
    }

    /** Runs a transaction that inserts missing rows, and repeats it if another process inserted them first. */
    static <T> T retryOnConflict(Session session, Supplier<T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return session.transactionFor(work);
            } catch (DataIntegrityViolationException | ConcurrencyFailureException e) {
                if (!session.rollBack() || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
