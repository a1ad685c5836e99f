package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import io.etltrail.spi.InputUse;
import io.etltrail.spi.RecordRow;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.StepEntry;
import io.etltrail.spi.TableUse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * Writes the tables behind {@code etl_tables} and {@code etl_sources}. It collects the rows of a batch, and writes each
 * once.
 */
final class UsageTables {

    private static final int REFS_A_QUERY = 500;

    /** The last column is a count that only grows, so it tells newer values from older ones that arrive late. */
    private record Layout(String table, String ref, List<String> columns) {}

    private static final Layout TABLES = new Layout(
            "etl_table_log",
            "table_ref",
            List.of(
                    "database_name",
                    "table_name",
                    "rows_inserted",
                    "rows_updated",
                    "rows_deleted",
                    "rows_written",
                    "was_read",
                    "elapsed_ms",
                    "statements"));
    private static final Layout SOURCES =
            new Layout("etl_source_log", "source_ref", List.of("source_name", "size_bytes", "sha256", "rows_read"));

    private final Session session;

    // By step and then by ref, the values of the layout's columns.
    private final Map<UUID, Map<Long, List<@Nullable Object>>> tables = new HashMap<>();
    private final Map<UUID, Map<Long, List<@Nullable Object>>> sources = new HashMap<>();

    UsageTables(Session session) {
        this.session = session;
    }

    /**
     * Whether this user may read the table of sources. Call it outside any transaction, because a failure could end
     * that.
     */
    static boolean canReadSources(Session session) {
        try {
            session.number("SELECT detail_id FROM ${s}" + SOURCES.table() + " WHERE 1 = 0");
            return true;
        } catch (DataAccessException e) {
            return new WriteFailure(e).hasWaited(); // A lock is no lack of rights.
        }
    }

    void take(StepEntry step) {
        for (TableUse table : step.details().tables()) {
            rowsOf(tables, step.source().id())
                    .put(
                            NameRefs.of(table.database() + '\0' + table.table()),
                            Arrays.asList(
                                    Text.key(table.database()),
                                    Text.key(table.table()),
                                    table.rowsInserted(),
                                    table.rowsUpdated(),
                                    table.rowsDeleted(),
                                    table.rowsWritten(),
                                    table.wasRead(),
                                    table.elapsedMs(),
                                    table.statements()));
        }
        for (InputUse input : step.details().inputs()) {
            rowsOf(sources, step.source().id())
                    .put(
                            NameRefs.of(input.source()),
                            Arrays.asList(
                                    FreeText.of(input.source()),
                                    input.sizeBytes(),
                                    input.checksum(),
                                    input.rowsRead()));
        }
    }

    /** Adds the names of the records' sources, because records can arrive before the step entry that lists them. */
    void take(RecordsEntry records) {
        String last = null;
        for (RecordRow row : records.rows()) {
            RecordRow.Origin origin = row.origin();
            if (origin != null && !origin.source().equals(last)) {
                last = origin.source();
                rowsOf(sources, records.source().id())
                        .putIfAbsent(NameRefs.of(last), Arrays.asList(FreeText.of(last), null, null, null));
            }
        }
    }

    void store(Map<UUID, Integer> detailIds) {
        detailIds.forEach((step, detailId) -> {
            store(TABLES, detailId, tables.getOrDefault(step, Map.of()));
            store(SOURCES, detailId, sources.getOrDefault(step, Map.of()));
        });
    }

    static void forget(Session session, int detailId) {
        for (Layout layout : List.of(TABLES, SOURCES)) {
            session.update("DELETE FROM ${s}" + layout.table() + " WHERE detail_id = ?", detailId);
        }
    }

    private static Map<Long, List<@Nullable Object>> rowsOf(
            Map<UUID, Map<Long, List<@Nullable Object>>> all, UUID step) {
        return all.computeIfAbsent(step, id -> new TreeMap<>());
    }

    private void store(Layout layout, int detailId, Map<Long, List<@Nullable Object>> rows) {
        Set<Long> stored = storedAmong(layout, detailId, List.copyOf(rows.keySet()));
        List<List<@Nullable Object>> inserts = new ArrayList<>();
        List<List<@Nullable Object>> updates = new ArrayList<>();
        rows.forEach((ref, values) -> {
            Object progress = values.get(values.size() - 1);
            List<@Nullable Object> parameters = new ArrayList<>(values);
            parameters.addAll(List.of(detailId, ref));
            if (!stored.contains(ref)) {
                inserts.add(parameters);
            } else if (progress != null) {
                parameters.add(progress);
                updates.add(parameters);
            }
        });
        List<String> columns = layout.columns();
        batch(
                "INSERT INTO ${s}" + layout.table() + " (" + String.join(", ", columns) + ", detail_id, " + layout.ref()
                        + ") VALUES (" + Sql.marks(columns.size() + 2) + ")",
                inserts);
        batch(
                "UPDATE ${s}" + layout.table() + " SET " + String.join(" = ?, ", columns)
                        + " = ? WHERE detail_id = ? AND " + layout.ref() + " = ? AND COALESCE("
                        + columns.get(columns.size() - 1) + ", 0) <= ?",
                updates);
    }

    /**
     * Returns the refs that are already stored. It looks each up, so the cost does not grow with the rows that the step
     * already has.
     */
    private Set<Long> storedAmong(Layout layout, int detailId, List<Long> refs) {
        Set<Long> stored = new HashSet<>();
        for (List<Long> some : Sql.inGroups(refs, REFS_A_QUERY)) {
            List<Object> parameters = new ArrayList<>(some);
            String query = "SELECT " + layout.ref() + " FROM ${s}" + layout.table() + " WHERE " + layout.ref() + " IN ("
                    + Sql.marks(parameters.size()) + ") AND detail_id = ?";
            parameters.add(detailId);
            session.each(query, row -> stored.add(row.number(layout.ref())), parameters.toArray());
        }
        return stored;
    }

    private void batch(String template, List<List<@Nullable Object>> rows) {
        session.batch(template, rows, (statement, row) -> session.bindAll(statement, row.toArray()));
    }
}
