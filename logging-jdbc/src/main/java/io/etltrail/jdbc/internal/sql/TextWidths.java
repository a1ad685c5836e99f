package io.etltrail.jdbc.internal.sql;

import io.etltrail.internal.Text;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many chars each column of a table holds. The table may be the user's own, so text is cut to what it has. */
public record TextWidths(List<Integer> chars) {

    private static final List<Integer> LIMITED_TEXT = List.of(Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR);

    /** A column that is not of a limited text type has no limit. */
    public static TextWidths of(Session session, String table, String columns) {
        return session.withConnection(open -> {
            try (Statement statement = open.createStatement();
                    ResultSet none = statement.executeQuery(
                            session.expand("SELECT " + columns + " FROM ${s}" + table + " WHERE 1 = 0"))) {
                ResultSetMetaData described = none.getMetaData();
                List<Integer> widths = new ArrayList<>();
                for (int i = 1; i <= described.getColumnCount(); i++) {
                    boolean limited =
                            LIMITED_TEXT.contains(described.getColumnType(i)) && described.getPrecision(i) > 0;
                    widths.add(limited ? described.getPrecision(i) : Integer.MAX_VALUE);
                }
                return new TextWidths(widths);
            }
        });
    }

    public void insert(Session session, String template, List<List<@Nullable Object>> rows) {
        session.batch(template, rows, (insert, row) -> {
            for (int i = 0; i < row.size(); i++) {
                Object value = row.get(i);
                session.bind(insert, i + 1, value instanceof String text ? Text.fit(text, chars.get(i)) : value);
            }
        });
    }
}
