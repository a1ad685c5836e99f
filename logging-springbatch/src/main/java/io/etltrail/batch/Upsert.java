package io.etltrail.batch;

import io.etltrail.EtlTrailException;
import io.etltrail.Operation;
import io.etltrail.batch.internal.upsert.LooseKey;
import io.etltrail.batch.internal.upsert.TargetTable;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;
import io.etltrail.internal.policy.ItemProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * An item writer for upserts that logs which items were inserted and which updated: {@code .writer(upsert::write)}.
 *
 * <p>It updates a chunk by key in one JDBC batch, and inserts the rows that were not found in a second. It uses a plain
 * UPDATE because its update counts are exact on every database, while those of MERGE and ON CONFLICT do not tell an
 * insert from an update. If the connection returns no update counts, it looks up each key. If another transaction
 * inserts the same key between the two batches, the write fails on the duplicate key and can be retried.
 */
public final class Upsert {

    private final JdbcTemplate jdbc;
    private final String table;
    private final int keyCount;
    private final List<Column> columns;
    private final String insert;
    private volatile @Nullable Statements statements;

    private record Column(String name, ItemProperty exact, ItemProperty withoutUnderscores) {}

    /**
     * The statements that depend on the table's column types, which are read during the first write.
     *
     * @param keyParameters for each parameter of the WHERE clause, the index of its column
     */
    private record Statements(TargetTable target, String update, String countByKey, List<Integer> keyParameters) {

        Stream<@Nullable Object> keyOf(Row row) {
            return keyParameters.stream().<@Nullable Object>map(column -> row.values()[column]);
        }
    }

    /** An item with its values: those of the other columns, then those of the key. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Row(Object item, @Nullable Object[] values) {}

    /**
     * Each column is filled from the item's property of that name. Letter case and underscores do not matter, so
     * {@code item_code} finds {@code itemCode}. An enum is written as its name.
     */
    public Upsert(DataSource dataSource, String table, List<String> keyColumns, List<String> otherColumns) {
        List<String> names =
                Stream.concat(otherColumns.stream(), keyColumns.stream()).toList();
        if (keyColumns.isEmpty() || otherColumns.isEmpty()) {
            throw new EtlTrailException("An upsert needs at least one key column and one other column.");
        }
        Stream.concat(Stream.of(table.split("\\.", -1)), names.stream()).forEach(Upsert::requirePlain);
        jdbc = new JdbcTemplate(dataSource);
        this.table = table;
        keyCount = keyColumns.size();
        columns = names.stream()
                .map(name -> new Column(name, ItemProperty.named(name), ItemProperty.named(name.replace("_", ""))))
                .toList();
        insert = "INSERT INTO " + table + " (" + String.join(", ", names) + ") VALUES ("
                + String.join(", ", Collections.nCopies(names.size(), "?")) + ")";
    }

    public void write(Iterable<?> items) {
        List<Row> written = new ArrayList<>();
        List<Operation> operations = new ArrayList<>();
        List<Row> distinct = new ArrayList<>();
        Set<LooseKey> keys = new HashSet<>();
        for (Object item : items) {
            List<@Nullable Object> values = new ArrayList<>();
            columns.forEach(column -> values.add(value(column, item)));
            LooseKey key = LooseKey.of(values.subList(columns.size() - keyCount, columns.size()));
            Row row = new Row(item, parameters(values));
            // If the key may equal an earlier one, write the earlier rows first, so that this item finds its row.
            if (!keys.add(key)) {
                operations.addAll(upsert(distinct));
                distinct.clear();
                keys.clear();
                keys.add(key);
            }
            distinct.add(row);
            written.add(row);
        }
        operations.addAll(upsert(distinct));
        RecordTracker tracker = Integration.currentTracker();
        for (int i = 0; tracker != null && i < written.size(); i++) {
            tracker.wroteAs(written.get(i).item(), operations.get(i));
        }
    }

    private Statements statements() {
        Statements known = statements;
        if (known == null) {
            known = statementsFor(new TargetTable(jdbc, table));
            statements = known;
        }
        return known;
    }

    private Statements statementsFor(TargetTable target) {
        StringJoiner assignments = new StringJoiner(", ", " SET ", "");
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "");
        List<Integer> keyParameters = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).name();
            if (i < columns.size() - keyCount) {
                assignments.add(name + " = ?");
            } else {
                List<String> conditions = target.conditionsOn(name);
                conditions.forEach(where::add);
                keyParameters.addAll(Collections.nCopies(conditions.size(), i));
            }
        }
        return new Statements(
                target,
                "UPDATE " + table + assignments + where,
                "SELECT COUNT(*) FROM " + table + where,
                keyParameters);
    }

    private @Nullable Object[] parameters(List<@Nullable Object> values) {
        TargetTable target = statements().target();
        @Nullable Object[] parameters = new Object[values.size()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = target.parameter(columns.get(i).name(), values.get(i));
        }
        return parameters;
    }

    private @Nullable Object[] updateParameters(Row row) {
        return Stream.concat(
                        Arrays.stream(row.values(), 0, columns.size() - keyCount),
                        statements().keyOf(row))
                .toArray();
    }

    private List<Operation> upsert(List<Row> rows) {
        String update = statements().update();
        int[] counts = batch(update, rows, this::updateParameters);
        List<Operation> operations = new ArrayList<>();
        List<Row> missing = new ArrayList<>();
        List<Row> found = new ArrayList<>();
        boolean countsSingleUpdates = true;
        for (int i = 0; i < counts.length; i++) {
            int count = counts[i];
            if (count < 0 && countsSingleUpdates) {
                // A driver that rewrites batches may not count. Setting the same values again does no harm.
                count = jdbc.update(update, updateParameters(rows.get(i)));
                countsSingleUpdates = count >= 0;
            }
            if (count < 0) {
                // SQL Server counts nothing under NOCOUNT, which is the application's setting and not ours to change.
                count = rowsWithKey(rows.get(i));
                if (count > 0) {
                    found.add(rows.get(i));
                }
            }
            operations.add(count == 0 ? Operation.INSERT : Operation.UPDATE);
            if (count == 0) {
                missing.add(rows.get(i));
            }
        }
        // Another transaction may have inserted one of these after the first update.
        batch(update, found, this::updateParameters);
        batch(insert, missing, Row::values);
        return operations;
    }

    /**
     * Runs one JDBC batch. It first tells the record tracker which item each statement is for, so that this does not
     * depend on the step's record key.
     */
    private int[] batch(String sql, List<Row> rows, Function<Row, @Nullable Object[]> parameters) {
        RecordTracker tracker = rows.isEmpty() ? null : Integration.currentTracker();
        if (tracker != null) {
            tracker.nextWriteIsFor(rows.stream().map(Row::item).toList());
        }
        return jdbc.batchUpdate(sql, rows.stream().map(parameters).toList());
    }

    private int rowsWithKey(Row row) {
        @Nullable Object[] key = statements().keyOf(row).toArray();
        return Objects.requireNonNull(jdbc.queryForObject(statements().countByKey(), Integer.class, key));
    }

    private static @Nullable Object value(Column column, Object item) {
        Object value = column.exact().read(item);
        value = value == ItemProperty.ABSENT ? column.withoutUnderscores().read(item) : value;
        if (value == ItemProperty.ABSENT) {
            throw new EtlTrailException(
                    item.getClass().getName() + " has no property for the column " + column.name() + ".");
        }
        return value;
    }

    private static void requirePlain(String name) {
        if (!name.matches("\\p{L}[\\p{L}\\p{N}_]*")) {
            throw new EtlTrailException(
                    "An upsert takes names of letters, digits and underscores, not '" + name + "'.");
        }
    }
}
