package io.etltrail.jdbc.internal.sql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The widths and ranges of a table's columns. The table may be the user's own, so values are made to fit them. */
public final class Columns {

    private static final List<Integer> LIMITED_TEXT = List.of(Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR);

    /**
     * One column.
     *
     * @param chars how many characters it takes, or {@code Integer.MAX_VALUE} unless it has a text type of limited
     *     width
     * @param largest the largest number that it takes, at most {@code Integer.MAX_VALUE}
     */
    public record Column(int chars, int largest, boolean takesNull) {}

    private static final Column UNLIMITED = new Column(Integer.MAX_VALUE, Integer.MAX_VALUE, true);

    private final Map<String, Column> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Columns(ResultSetMetaData described) throws SQLException {
        for (int i = 1; i <= described.getColumnCount(); i++) {
            int type = described.getColumnType(i);
            int precision = described.getPrecision(i);
            byName.put(
                    described.getColumnName(i),
                    new Column(
                            LIMITED_TEXT.contains(type) && precision > 0 ? precision : Integer.MAX_VALUE,
                            largest(type, precision - described.getScale(i)),
                            described.isNullable(i) != ResultSetMetaData.columnNoNulls));
        }
    }

    static Columns of(Session session, String table) {
        return session.withConnection(open -> {
            try (Statement statement = open.createStatement();
                    ResultSet none =
                            statement.executeQuery(session.expand("SELECT * FROM ${s}" + table + " WHERE 1 = 0"))) {
                return new Columns(none.getMetaData());
            }
        });
    }

    public Optional<Column> find(String column) {
        return Optional.ofNullable(byName.get(column));
    }

    /** Wraps the text so that it is cut to the column's width when it is bound. */
    public @Nullable FreeText text(String column, @Nullable String text) {
        return FreeText.of(text, byName.getOrDefault(column, UNLIMITED).chars());
    }

    /** Returns null for a number that is too large for the column, because a capped number would be wrong. */
    public @Nullable Integer number(String column, @Nullable Long value) {
        return value == null || value > byName.getOrDefault(column, UNLIMITED).largest() ? null : value.intValue();
    }

    /** Runs a statement for each row, whose values are those of the named columns. */
    public void insert(Session session, String template, List<String> columns, List<List<@Nullable Object>> rows) {
        session.batch(template, rows, (insert, row) -> {
            for (int i = 0; i < row.size(); i++) {
                Object value = row.get(i);
                session.bind(insert, i + 1, value instanceof String text ? text(columns.get(i), text) : value);
            }
        });
    }

    private static int largest(int type, int digits) {
        return switch (type) {
            case Types.TINYINT -> Byte.MAX_VALUE;
            case Types.SMALLINT -> Short.MAX_VALUE;
            case Types.DECIMAL, Types.NUMERIC -> digits > 0 ? (int) (Math.pow(10, digits) - 1) : Integer.MAX_VALUE;
            default -> Integer.MAX_VALUE;
        };
    }
}
