package io.etltrail.jdbc.internal.write;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.jdbc.internal.sql.Session;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads record rows with SQL Server's bulk copy, through a temporary table in which times are numbers. The driver would
 * send times either through the JVM's zone or as text, and Babelfish silently misreads that text.
 */
@SuppressWarnings("serial")
final class SqlServerBulkCopy implements ISQLServerBulkData, RecordLayout.Fields {
    private static final String STAGE = "#etl_records";

    /** A statement that takes 5,000 locks on one table or index locks the whole table, and so stalls all other jobs. */
    private static final int ROWS_A_STATEMENT = 2_000;

    private record Staged(String name, int jdbcType, int precision, String sqlType) {
        static Staged of(RecordLayout.Column column) {
            String name = column.name();
            return switch (column.type()) {
                case NAME -> new Staged(name, Types.NVARCHAR, Text.KEY_LIMIT, "nvarchar(" + Text.KEY_LIMIT + ")");
                case TEXT -> new Staged(name, Types.LONGNVARCHAR, Integer.MAX_VALUE, "nvarchar(max)");
                default -> new Staged(name, Types.BIGINT, 19, "bigint");
            };
        }
    }

    private final RecordLayout layout;
    private final List<Staged> columns = new ArrayList<>(List.of(new Staged("place", Types.BIGINT, 19, "bigint")));
    private final ListIterator<SlottedRow> rows;
    private final List<@Nullable Object> values = new ArrayList<>();

    private SqlServerBulkCopy(RecordLayout layout, List<SlottedRow> rows) {
        this.layout = layout;
        this.rows = rows.listIterator();
        layout.columns().forEach(column -> columns.add(Staged.of(column)));
    }

    static void copy(Session session, RecordLayout layout, List<SlottedRow> rows) {
        SqlServerBulkCopy source = new SqlServerBulkCopy(layout, rows);
        session.execute(source.columns.stream()
                .map(column -> column.name() + " " + column.sqlType() + " NULL")
                .collect(Collectors.joining(", ", "CREATE TABLE " + STAGE + " (", ")")));
        session.withConnection(connection -> {
            try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection.unwrap(ISQLServerConnection.class))) {
                copy.setDestinationTableName(STAGE);
                copy.writeToServer(source);
            }
            return true;
        });
        // The index comes after the copy, since Babelfish cannot drop one that a bulk copy has filled.
        session.execute("CREATE CLUSTERED INDEX by_place ON " + STAGE + " (place)");
        String insert = "INSERT INTO " + layout.table() + " WITH (ROWLOCK) (" + layout.names() + ") SELECT "
                + layout.names().replaceAll("\\w+_at\\b", "\\${fromEpochMs:$0}") + " FROM " + STAGE
                + " WHERE place >= ? AND place < ?";
        for (int from = 0; from < rows.size(); from += ROWS_A_STATEMENT) {
            session.update(insert, from, from + ROWS_A_STATEMENT);
        }
        session.execute("DROP TABLE " + STAGE);
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
        return new TreeSet<>(IntStream.rangeClosed(1, columns.size()).boxed().toList());
    }

    @Override
    public String getColumnName(int column) {
        return columns.get(column - 1).name();
    }

    @Override
    public int getColumnType(int column) {
        return columns.get(column - 1).jdbcType();
    }

    @Override
    public int getPrecision(int column) {
        return columns.get(column - 1).precision();
    }

    @Override
    public int getScale(int column) {
        return 0;
    }

    @Override
    public boolean next() {
        return rows.hasNext();
    }

    @Override
    public @Nullable Object[] getRowData() throws SQLException {
        values.clear();
        number(rows.nextIndex());
        layout.write(rows.next(), this);
        return values.toArray();
    }

    @Override
    public void number(long value) {
        values.add(value);
    }

    @Override
    public void name(@Nullable String value) {
        values.add(value);
    }

    @Override
    public void text(@Nullable FreeText value) {
        values.add(value == null ? null : value.text());
    }

    @Override
    public void nothing() {
        values.add(null);
    }
}
