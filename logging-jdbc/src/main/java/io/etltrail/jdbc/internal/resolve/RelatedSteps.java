package io.etltrail.jdbc.internal.resolve;

import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.ResultRow;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the steps whose successes can resolve a step's failures. These are all runs of the same step, and any step with
 * the same declared kind that writes one of the same tables. It caches what it has read.
 */
final class RelatedSteps {
    private static final String TABLES =
            " ${thenJoin} ${s}etl_table_log u ON u.detail_id = t.detail_id AND u.database_name <> ''";

    /**
     * The condition that the step changed table u. If the table was read and all its counts are unknown, it may only
     * have been read.
     */
    private static final String HAS_CHANGES = "(u.rows_written > 0 OR (u.rows_written IS NULL"
            + " AND (u.was_read = 0 OR COALESCE(u.rows_inserted, u.rows_updated, u.rows_deleted) IS NOT NULL)))";

    /**
     * Joins the tables that a step changed, which its successes were loaded into. A statement that hit no row does not
     * count.
     */
    private static final String CHANGED_TABLES = TABLES + " AND " + HAS_CHANGES;

    /** Joins the tables that a step tried to write, even if every write failed. */
    private static final String TARGET_TABLES = TABLES + " AND (u.was_read = 0 OR " + HAS_CHANGES + ")";

    private static final String IS_NO_REPAIR =
            " AND NOT EXISTS (SELECT 1 FROM ${s}etl_claim c WHERE c.repair_detail_id = t.detail_id)";

    private record Table(String database, String name) {
        static Table of(ResultRow row) {
            return new Table(row.text("database_name"), row.text("table_name"));
        }
    }

    /** Steps that are equal in these values have the same related steps. */
    private record FamilyKey(
            List<String> jobAndName, @Nullable String kind, Set<Table> targets) {}

    private final Map<Integer, Optional<LoggedStep>> byId = new HashMap<>();
    private final Map<FamilyKey, StepFamily> families = new HashMap<>();
    private final Map<String, Map<Table, List<LoggedStep>>> writersByKind = new HashMap<>();
    private final Map<List<Object>, Set<Table>> tablesByStep = new HashMap<>();
    private final Map<List<String>, Optional<Long>> lastWriters = new HashMap<>();

    private final Map<List<Object>, Boolean> laterWriters = new HashMap<>();

    /** Empty if it has been purged. */
    Optional<LoggedStep> find(Session session, int detailId) {
        return byId.computeIfAbsent(detailId, id -> LoggedStep.find(session, id));
    }

    /** Loads these steps in bulk, so that {@link #find} needs no query for each. */
    void readAhead(Session session, List<Long> detailIds) {
        Sql.inGroups(detailIds.stream()
                        .distinct()
                        .filter(id -> !byId.containsKey(id.intValue()))
                        .toList())
                .forEach(some -> LoggedStep.findAll(session, some)
                        .forEach(step -> byId.put(step.detailId(), Optional.of(step))));
    }

    /** The related steps, with this one among them. The first call reads them all, however many runs there are. */
    StepFamily familyOf(Session session, LoggedStep failed) {
        return families.computeIfAbsent(familyKeyOf(session, failed), familyKey -> readFamily(session, familyKey));
    }

    boolean knowsFamilyOf(Session session, LoggedStep failed) {
        return !families.isEmpty() && families.containsKey(familyKeyOf(session, failed));
    }

    /**
     * Whether the other step is related to the failed one. Unlike {@link #familyOf}, it does not read all related
     * steps.
     */
    boolean areRelated(Session session, LoggedStep failed, LoggedStep other) {
        return other.isRunOfSameStep(failed) || shareTarget(session, failed, other);
    }

    private FamilyKey familyKeyOf(Session session, LoggedStep failed) {
        Set<Table> targets = failed.kind() == null ? Set.of() : targetsOf(session, failed);
        return new FamilyKey(failed.jobAndName(), failed.kind(), targets);
    }

    /**
     * Whether a related step of a later run has written any rows. Repairs do not count, because their claims show what
     * they wrote.
     */
    boolean hasLaterWriter(Session session, LoggedStep failed, boolean onlyWithoutKeys) {
        return laterWriters.computeIfAbsent(List.of(failed.detailId(), onlyWithoutKeys), unused -> {
            StepFamily family = familyOf(session, failed);
            List<Long> later = family.idsFrom(failed).stream()
                    .flatMap(id -> Stream.ofNullable(family.after(failed, id)))
                    .filter(step -> step.masterId() != failed.masterId())
                    .map(step -> (long) step.detailId())
                    .toList();
            return Sql.inGroups(later).stream()
                    .anyMatch(some -> !session.listByIndex(
                                    "SELECT t.detail_id FROM ${s}etl_step_log t WHERE t.detail_id IN ("
                                            + Sql.numbers(some) + ") AND t.rows_written > 0" + IS_NO_REPAIR
                                            + (onlyWithoutKeys ? hasNoKeys(session) : ""),
                                    row -> row.integer("detail_id"))
                            .isEmpty());
        });
    }

    /**
     * The condition that step t has no stored success with a key. It had no key, logged only failures, or has been
     * purged.
     */
    private static String hasNoKeys(Session session) {
        return Generations.recordTables(session).stream()
                .map(table -> " AND NOT EXISTS (SELECT 1 FROM ${s}" + table + " x ${byPrimaryKey}"
                        + " WHERE x.detail_id = t.detail_id AND x.slot > 0 AND x.record_key IS NOT NULL)")
                .collect(Collectors.joining());
    }

    private StepFamily readFamily(Session session, FamilyKey familyKey) {
        List<LoggedStep> related = new ArrayList<>(session.list(
                "SELECT " + LoggedStep.COLUMNS + " FROM " + LoggedStep.RUNS_OF_STEP,
                LoggedStep::of,
                familyKey.jobAndName().toArray()));
        if (familyKey.kind() != null) {
            Map<Table, List<LoggedStep>> writers =
                    writersByKind.computeIfAbsent(familyKey.kind(), kind -> writersOf(session, kind));
            familyKey.targets().forEach(table -> related.addAll(writers.getOrDefault(table, List.of())));
        }
        return new StepFamily(related);
    }

    /**
     * Whether the other step has the same declared kind and changed one of the failed step's target tables. Its writes
     * then resolve the failures.
     */
    boolean shareTarget(Session session, LoggedStep failed, LoggedStep other) {
        return failed.kind() != null
                && failed.kind().equals(other.kind())
                && !Collections.disjoint(
                        targetsOf(session, failed), tablesOf(session, other.detailId(), CHANGED_TABLES));
    }

    /**
     * Returns the step's target tables. A step that rejected every record before its writer has none, so it uses those
     * of the step's latest run that has any.
     */
    private Set<Table> targetsOf(Session session, LoggedStep step) {
        Set<Table> own = tablesOf(session, step.detailId(), TARGET_TABLES);
        return !own.isEmpty()
                ? own
                : lastWriters
                        .computeIfAbsent(
                                step.jobAndName(),
                                names -> session.number(
                                        "SELECT t.detail_id FROM " + LoggedStep.RUNS_OF_STEP + TARGET_TABLES
                                                + " ORDER BY r.started_at DESC ${first:1}",
                                        names.toArray()))
                        .map(id -> tablesOf(session, id.intValue(), TARGET_TABLES))
                        .orElse(own);
    }

    private Set<Table> tablesOf(Session session, int detailId, String tables) {
        return tablesByStep.computeIfAbsent(
                List.of(detailId, tables),
                unused -> Set.copyOf(session.list(
                        "SELECT u.database_name, u.table_name FROM ${s}etl_step_log t" + tables
                                + " WHERE t.detail_id = ?",
                        Table::of,
                        detailId)));
    }

    private static Map<Table, List<LoggedStep>> writersOf(Session session, String kind) {
        Map<Table, List<LoggedStep>> writers = new HashMap<>();
        session.each(
                "SELECT " + LoggedStep.COLUMNS + ", u.database_name, u.table_name FROM " + LoggedStep.WITH_RUN
                        + CHANGED_TABLES + " WHERE t.kind_declared = 1 AND t.record_kind = ?",
                row -> writers.computeIfAbsent(Table.of(row), table -> new ArrayList<>())
                        .add(LoggedStep.of(row)),
                kind);
        return writers;
    }
}
