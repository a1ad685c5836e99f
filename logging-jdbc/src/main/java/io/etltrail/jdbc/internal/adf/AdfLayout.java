package io.etltrail.jdbc.internal.adf;

import io.etltrail.EtlTrailException;
import io.etltrail.jdbc.internal.sql.AdoptedTable;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.jdbc.internal.sql.Identifiers;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The columns of ADF_LogsRecording: thirteen fixed ones, then the user's business columns.
 *
 * @param attributeColumns each column after the key's, with the attribute that fills it
 */
public record AdfLayout(String keyColumn, Map<String, String> attributeColumns) {

    public static final String TABLE = "ADF_LogsRecording";
    public static final String PROCEDURE = "sp_ADF_LogsRecording_Insert";

    private static final String SAMPLE_KEY = "Itemcode";
    private static final String SAMPLE_COLUMNS = "FrgnName, U_COR_BU_TXTS, U_COR_BU_TXTQ";

    private static final List<Column> FIXED = List.of(
            new Column("DataFactoryName", "${chars:200}"),
            new Column("PipelineName", "${chars:200}"),
            new Column("PipelineId", "${chars:200}"),
            new Column("PipelineStartTime", "${classicTime}"),
            new Column("ErrorCode", "${chars:1000}"),
            new Column("ErrorDescription", "${text}"),
            new Column("ErrorLogTime", "${classicTime}"),
            new Column("ActivityID", "${chars:100}"),
            new Column("ActivityName", "${chars:200}"),
            new Column("ActivityStartTime", "${classicTime}"),
            new Column("ActivityEndTime", "${classicTime}"),
            new Column("ActivityDuration", "${duration}"),
            new Column("ActivityStatus", "${chars:100}"));

    private static final List<String> ONLY_OF_FAILURES = List.of("ErrorCode", "ErrorDescription", "ErrorLogTime");

    record Column(String name, String type) {}

    /**
     * Reads the layout from a log's settings. Without {@code key-column} and {@code columns}, it has the business
     * columns of the well-known Data Factory sample.
     */
    public static AdfLayout of(Map<String, String> settings) {
        String key = settings.getOrDefault("key-column", SAMPLE_KEY).strip();
        String columns = settings.getOrDefault("columns", settings.containsKey("key-column") ? "" : SAMPLE_COLUMNS);
        Map<String, String> attributes = new LinkedHashMap<>();
        for (String mapping : columns.split("[,;]", -1)) {
            if (!mapping.isBlank()) {
                String[] sides = mapping.split("=", 2);
                attributes.put(sides[0].strip(), sides[sides.length - 1].strip());
            }
        }
        AdfLayout layout = new AdfLayout(key, attributes);
        TreeSet<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        seen.addAll(List.of("LogsRecordingID", "CreatedOn"));
        for (Column column : layout.columns()) {
            if (!Identifiers.isPlain(column.name()) || !seen.add(column.name())) {
                throw new EtlTrailException("The ADF log cannot have the column '" + column.name()
                        + "': a column is named once, with letters, digits and underscores.");
            }
        }
        return layout;
    }

    List<Column> columns() {
        List<Column> columns = new ArrayList<>(FIXED);
        columns.add(new Column(keyColumn, keyColumn.equalsIgnoreCase(SAMPLE_KEY) ? "${chars:50}" : "${chars:400}"));
        for (String name : attributeColumns.keySet()) {
            columns.add(new Column(name, name.equalsIgnoreCase("FrgnName") ? "${chars:100}" : "${text}"));
        }
        return columns;
    }

    AdoptedTable adopted() {
        return adopted(columns());
    }

    /**
     * Guesses the layout from the table itself, when the log's settings are not available. The key's column is the
     * sample's if the table has it, or else the first additional column that requires a value.
     */
    public static AdoptedTable adoptedAsFound(Session session) {
        List<Column> columns = new ArrayList<>(FIXED);
        if (session.exists(TABLE)) {
            if (session.columns(TABLE).find(SAMPLE_KEY).isPresent()) {
                return new AdfLayout(SAMPLE_KEY, Map.of()).adopted();
            }
            adopted(FIXED).unfilledColumns(session).stream().limit(1).forEach(key -> columns.add(new Column(key, "")));
        }
        return adopted(columns);
    }

    private static AdoptedTable adopted(List<Column> columns) {
        return new AdoptedTable(
                TABLE,
                columns.stream()
                        .map(column -> new AdoptedTable.Written(
                                column.name(), column.type(), !ONLY_OF_FAILURES.contains(column.name())))
                        .toList());
    }

    List<String> columnNames() {
        return columns().stream().map(Column::name).toList();
    }

    String columnList() {
        return String.join(", ", columnNames());
    }

    /** The DDL for the table, and for the insert procedure if the database supports procedures. */
    public List<String> ddl(Sql sql) {
        List<String> statements = new ArrayList<>();
        statements.add(
                "${createIfMissing:" + TABLE + "} (\n    LogsRecordingID ${identity},\n" + each("    %s %s", ",\n")
                        + ",\n    CreatedOn ${classicTime} DEFAULT ${defaultNow}\n)${classicOptions}");
        if (sql.dialect() != Dialect.SQLITE) {
            statements.add("${procedureStart:" + PROCEDURE + " (\n" + each("    ${procedureParameter:%s} %s", ",\n")
                    + "}\n    INSERT INTO ${s}" + TABLE + " (" + columnList() + ")\n    VALUES ("
                    + each("${argument:%s}", ", ") + ");\n${procedureEnd}");
        }
        return statements.stream().map(sql::expand).toList();
    }

    @SuppressWarnings("AnnotateFormatMethod") // A format need not use the type.
    private String each(String format, String separator) {
        return columns().stream()
                .map(column -> format.formatted(column.name(), column.type()))
                .collect(Collectors.joining(separator));
    }
}
