package io.etltrail.jdbc.internal.sql;

import io.etltrail.Count;
import io.etltrail.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Columns with their values, to insert or to update, so that each list of columns is written once. */
public final class ColumnValues {

    private final List<String> columns = new ArrayList<>();
    private final List<String> expressions = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    public ColumnValues set(String column, @Nullable Object value) {
        return set(column, "?", value);
    }

    /** The expression has one parameter. */
    public ColumnValues set(String column, String expression, @Nullable Object value) {
        columns.add(column);
        expressions.add(expression);
        values.add(value);
        return this;
    }

    public ColumnValues counts(Counts counts, boolean ofStep) {
        for (Count count : Count.values()) {
            if (ofStep || count.isRows()) {
                set(count.column(), counts.get(count));
            }
        }
        return this;
    }

    public void insert(Session session, String table) {
        session.write(insertInto(table), values.toArray());
    }

    public int insertForId(Session session, String table, String idColumn) {
        return session.insertForId(insertInto(table), idColumn, values.toArray());
    }

    public void update(Session session, String table, String idColumn, Object id) {
        StringJoiner assignments = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            assignments.add(columns.get(i) + " = " + expressions.get(i));
        }
        List<@Nullable Object> all = new ArrayList<>(values);
        all.add(id);
        session.write("UPDATE ${s}" + table + " SET " + assignments + " WHERE " + idColumn + " = ?", all.toArray());
    }

    private String insertInto(String table) {
        return "INSERT INTO ${s}" + table + " (" + String.join(", ", columns) + ") VALUES ("
                + String.join(", ", expressions) + ")";
    }
}
