package io.etltrail.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The DDL and the least grants, as a script for the database's own command-line client. */
public final class DbaScript {

    private static final List<String> TABLES = List.of(
            "ProcessLogMaster",
            "ProcessLogDetail",
            "etl_schema",
            "etl_cursor",
            "etl_run_log",
            "etl_step_log",
            "etl_record_log",
            "etl_event_log",
            "etl_watermark",
            "etl_watermark_history");
    private static final List<String> VIEWS = List.of("etl_runs", "etl_steps", "etl_records", "etl_events");

    private final Sql sql;
    private final List<String> statements;
    private final List<String> tables = new ArrayList<>(TABLES);

    public DbaScript(Sql sql) {
        this.sql = sql;
        statements = Schema.migration(sql, 0);
    }

    /** Adds the table of a further log. */
    public DbaScript add(String table, List<String> ddl) {
        tables.add(table);
        statements.addAll(ddl);
        return this;
    }

    public List<String> ddl() {
        return statements;
    }

    /** The user must be a plain identifier. */
    public List<String> grants(String user) {
        List<String> grants = new ArrayList<>();
        if (!sql.expand("${schema}").isEmpty()) {
            grants.add("${grantSchema}");
        }
        tables.forEach(table -> grants.add("${grantWrite:" + table + "}"));
        VIEWS.forEach(view -> grants.add("${grantRead:" + view + "}"));
        return grants.stream()
                .map(sql::expand)
                .filter(grant -> !grant.isBlank())
                .map(grant -> grant + " TO " + user)
                .toList();
    }

    public String text(String user) {
        List<String> grants = grants(user);
        return "-- EtlTrail schema " + Schema.VERSION + " for " + sql.dialect().id() + "\n"
                + sql.expand("${scriptStart}") + "\n"
                + terminated(statements, "\n\n")
                + (grants.isEmpty()
                        ? ""
                        : "-- The least for a job in the schema mode validate. A reader needs only SELECT on the same.\n")
                + terminated(grants, "\n")
                + sql.expand("${scriptEnd}") + "\n";
    }

    private String terminated(List<String> some, String gap) {
        return some.stream()
                .map(each -> each + sql.expand("${terminator}") + gap)
                .collect(Collectors.joining());
    }
}
