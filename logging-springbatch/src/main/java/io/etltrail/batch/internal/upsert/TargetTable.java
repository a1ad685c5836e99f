package io.etltrail.batch.internal.upsert;

import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.SqlParameterValue;

/**
 * The column types and database product that an upsert needs to know, so that its WHERE clause uses the index and the
 * driver accepts each value.
 */
public final class TargetTable {

    private static final Set<String> NARROW_TEXT = Set.of("char", "varchar");
    /** SQL Server's driver sends a null of unknown type as text, which is not always converted to these. */
    private static final Map<String, Integer> TYPES_OF_NULL = Map.of(
            "binary",
            Types.VARBINARY,
            "varbinary",
            Types.VARBINARY,
            "image",
            Types.VARBINARY,
            "datetimeoffset",
            Types.TIMESTAMP);

    private static final Set<String> TIME_WITHOUT_ZONE = Set.of("datetime", "datetime2", "smalldatetime", "date");

    private record Column(String type, @Nullable String collation) {}

    private static final Column UNKNOWN = new Column("", null);

    private final boolean isSqlServer;
    private final boolean isPostgres;

    /** Filled only on SQL Server. */
    private final Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The table's name must be plain identifiers with dots between them. */
    public TargetTable(JdbcTemplate jdbc, String table) {
        ConnectionCallback<String> name = connection -> connection.getMetaData().getDatabaseProductName();
        String product = String.valueOf(jdbc.execute(name));
        isSqlServer = product.contains("SQL Server");
        isPostgres = product.equals("PostgreSQL");
        if (isSqlServer) {
            String[] path = table.split("\\.", -1);
            RowCallbackHandler add = row ->
                    columns.put(row.getString(1), new Column(String.valueOf(row.getString(2)), row.getString(3)));
            jdbc.query(
                    "SELECT name, TYPE_NAME(system_type_id), collation_name FROM "
                            + (path.length == 3 ? path[0] + "." : "") + "sys.columns WHERE object_id = OBJECT_ID('"
                            + table + "')",
                    add);
        }
    }

    /**
     * The conditions that find a row by this column, each with one parameter for its value. SQL Server would scan a
     * varchar index for a Unicode value. The cast lets it seek, and the plain condition rules out the rows that only
     * match because the cast has lost a character.
     */
    public List<String> conditionsOn(String key) {
        Column column = columns.getOrDefault(key, UNKNOWN);
        String exact = key + " = ?";
        return NARROW_TEXT.contains(column.type()) && column.collation() != null
                ? List.of(
                        key + " = CAST(CAST(? AS nvarchar(4000)) COLLATE " + column.collation() + " AS varchar(8000))",
                        exact)
                : List.of(exact);
    }

    /** The value in a form that the driver takes for that column. */
    public @Nullable Object parameter(String column, @Nullable Object value) {
        String type = columns.getOrDefault(column, UNKNOWN).type();
        if (value == null) {
            Integer ofNull = TYPES_OF_NULL.get(type);
            return ofNull == null ? null : new SqlParameterValue(ofNull, null);
        }
        if (value instanceof Enum<?> constant) {
            // Sent without a type, the name is accepted both by a text column and by a PostgreSQL enum column.
            return isPostgres
                    ? new SqlParameterValue(Types.OTHER, constant.name())
                    : parameter(column, constant.name());
        }
        if (value instanceof Instant time && (isSqlServer || isPostgres)) {
            // A column without a zone gets the JVM's local time, as from the other drivers.
            return TIME_WITHOUT_ZONE.contains(type)
                    ? Timestamp.from(time)
                    : OffsetDateTime.ofInstant(time, ZoneId.systemDefault());
        }
        // The URL may have told the driver to send plain strings in the database's code page.
        return isSqlServer && value instanceof String ? new SqlParameterValue(Types.NVARCHAR, value) : value;
    }
}
