package io.etltrail.jdbc.internal.ssis;

import io.etltrail.jdbc.internal.sql.AdoptedTable;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The SQL for sysssislog, for its procedure, and for our table that tracks which rows each run already has. */
public final class SsisLayout {

    public static final String TABLE = "sysssislog";
    public static final String RUNS = "etl_ssis_run";
    public static final String PROCEDURE = "sp_ssis_addlogentry";

    private final Sql sql;
    private final List<Column> columns;

    /**
     * One column after the id.
     *
     * @param value the SQL expression that converts a parameter to the column's value
     */
    private record Column(String name, String type, String value) {}

    public SsisLayout(Sql sql) {
        this.sql = sql;
        String guid = switch (sql.dialect()) {
            case SQLSERVER -> "uniqueidentifier";
            case POSTGRESQL -> "uuid";
            default -> "${id}";
        };
        columns = List.of(
                new Column("event", "${chars:128}", "?"),
                new Column("computer", "${chars:128}", "?"),
                new Column("operator", "${chars:128}", "?"),
                new Column("source", "${chars:1024}", "?"),
                new Column("sourceid", guid, asGuid()),
                new Column("executionid", guid, asGuid()),
                new Column("starttime", "${classicTime}", "${toLocal}"),
                new Column("endtime", "${classicTime}", "${toLocal}"),
                new Column("datacode", "int", "?"),
                new Column("databytes", sql.dialect() == Dialect.SQLSERVER ? "image" : "${bytes}", "?"),
                new Column("message", "${chars:2048}", "?"));
    }

    /** The two tables, and the procedure where the database has procedures. */
    public static List<String> ddl(Sql sql) {
        SsisLayout layout = new SsisLayout(sql);
        List<String> statements = new ArrayList<>(List.of(layout.createTable(), layout.createRuns()));
        if (layout.hasProcedures()) {
            statements.add(layout.createProcedure());
        }
        return statements;
    }

    boolean hasProcedures() {
        return sql.dialect() != Dialect.SQLITE;
    }

    String createTable() {
        String rest = each(
                column -> "    " + column.name() + " " + column.type()
                        + (column.name().equals("databytes") ? " NULL" : " NOT NULL"),
                ",\n");
        return sql.expand("${createIfMissing:" + TABLE + "} (\n    id ${identity},\n" + rest + "\n)${classicOptions}");
    }

    String createRuns() {
        return sql.expand("""
                ${createIfMissing:%s} (
                    run_id ${id} NOT NULL PRIMARY KEY,
                    status ${chars:30} NOT NULL,
                    has_error int NOT NULL,
                    seen_at ${time} NOT NULL
                )${options}""".formatted(RUNS));
    }

    String createProcedure() {
        return sql.expand("${procedureStart:" + PROCEDURE + " (\n"
                + each(column -> "    ${procedureParameter:" + column.name() + "} " + column.type(), ",\n") + "}\n    "
                + insertOf(column -> "${argument:" + column.name() + "}") + ";\n${procedureEnd}");
    }

    String countProcedures() {
        return switch (sql.dialect()) {
            case SQLITE -> "SELECT 0";
            case SQLSERVER -> "${exists:" + PROCEDURE + "}";
            case POSTGRESQL ->
                "SELECT COUNT(*) FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace"
                        + " WHERE p.proname = '" + PROCEDURE + "' AND (n.nspname = lower('${schema}')"
                        + " OR ('${schema}' = '' AND pg_function_is_visible(p.oid)))";
            case MYSQL, MARIADB ->
                "SELECT COUNT(*) FROM information_schema.routines WHERE routine_name = '" + PROCEDURE
                        + "' AND routine_schema = COALESCE(NULLIF('${schema}', ''), DATABASE())";
        };
    }

    String insert() {
        return insertOf(Column::value);
    }

    String call() {
        if (sql.dialect() != Dialect.SQLSERVER) {
            return "CALL ${s}" + PROCEDURE + "(" + each(Column::value, ", ") + ")";
        }
        // T-SQL takes no expression as an argument.
        return "DECLARE "
                + each(column -> "@" + column.name() + " " + variableType(column) + " = " + column.value(), ", ")
                + "; EXEC ${s}" + PROCEDURE + " " + each(column -> "@" + column.name(), ", ");
    }

    public AdoptedTable adopted() {
        return new AdoptedTable(
                TABLE,
                columns.stream()
                        .map(column -> new AdoptedTable.Written(column.name(), column.type(), true))
                        .toList());
    }

    List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    String asGuid() {
        return sql.dialect() == Dialect.POSTGRESQL ? "CAST(? AS uuid)" : "?";
    }

    /**
     * The type of a T-SQL variable for a column. Text is unlimited, because people widen the columns, and a variable
     * cannot have the type image.
     */
    private static String variableType(Column column) {
        return column.type().startsWith("${chars") ? "${text}" : column.type().replace("image", "${bytes}");
    }

    private String insertOf(Function<Column, String> value) {
        return "INSERT INTO ${s}" + TABLE + " (" + each(Column::name, ", ") + ")\n    VALUES (" + each(value, ", ")
                + ")";
    }

    private String each(Function<Column, String> part, String separator) {
        return columns.stream().map(part).collect(Collectors.joining(separator));
    }
}
