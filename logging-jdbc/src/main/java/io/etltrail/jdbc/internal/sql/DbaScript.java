package io.etltrail.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The DDL and the minimum grants, as a script for the database's own command-line client. */
public final class DbaScript {

    private static final Map<String, String> TABLES = Map.ofEntries(
            Map.entry("ProcessLogMaster", "process_master_name"),
            Map.entry("ProcessLogDetail", "process_detail_name"),
            Map.entry("etl_schema", "schema_version"),
            Map.entry("etl_cursor", "reached"),
            Map.entry("etl_run_log", "status"),
            Map.entry("etl_step_log", "status"),
            Map.entry("etl_record_log", "record_key"),
            Map.entry("etl_success_log", "record_key"),
            Map.entry("etl_generation", "turn"),
            Map.entry("etl_step_generation", "successes"),
            Map.entry("etl_event_log", "data_code"),
            Map.entry("etl_table_log", "statements"),
            Map.entry("etl_source_log", "rows_read"),
            Map.entry("etl_kept_input", "form"),
            Map.entry("etl_file_form", "form_ref"),
            Map.entry("etl_resolution", "note"),
            Map.entry("etl_claim", "outcome"),
            Map.entry("etl_failed_key", "record_key"),
            Map.entry("etl_total_log", "records_summed"),
            Map.entry("etl_breach_log", "expectation"),
            Map.entry("etl_chunk_in_doubt", "chunk"),
            Map.entry("etl_refused", "log_name"),
            Map.entry("etl_erasure", "records"),
            Map.entry("etl_declared_job", "declared_by"),
            Map.entry("etl_receiver", "dashboard_chosen"),
            Map.entry("etl_notice", "attempts"),
            Map.entry("etl_watermark", "mark_value"),
            Map.entry("etl_watermark_history", "result"));

    private static final List<String> VIEWS = List.of(
            "etl_runs",
            "etl_steps",
            "etl_records",
            "etl_events",
            "etl_tables",
            "etl_sources",
            "etl_repairs",
            "etl_totals",
            "etl_breaches");

    private static final List<String> PROCEDURES =
            List.of("etl_start_master", "etl_start_detail", "etl_end_detail", "etl_end_master");

    private final Sql sql;
    private final int from;
    private final List<String> statements;
    private final List<String> procedures = new ArrayList<>(PROCEDURES);
    private final List<String> tables;
    private final List<String> views;

    /**
     * The script that upgrades a store from the given version, or makes one from version 0. It grants rights on the new objects only, since existing
     * ones keep theirs. It also grants the procedures, which the script of schema 1 left out.
     */
    public DbaScript(Sql sql, int from) {
        this.sql = sql;
        this.from = from;
        statements = Schema.migration(sql, from, Schema.VERSION);
        if (!sql.expand("${isKeyIndexOld}").isBlank()) {
            statements.add(sql.expand("${rebuildKeyIndex}"));
        }
        Set<String> existing = Schema.migration(sql, 0, from).stream()
                .flatMap(statement -> Stream.of(statement.split("\\W+")))
                .collect(Collectors.toSet());
        tables = new ArrayList<>(tables(sql).keySet());
        tables.removeAll(existing);
        views = VIEWS.stream().filter(view -> !existing.contains(view)).toList();
    }

    /** The store's tables, each with a column that a statement may set. */
    public static Map<String, String> tables(Sql sql) {
        Map<String, String> tables = new TreeMap<>(TABLES);
        if (!Generations.haveOwnTable(sql)) {
            tables.remove("etl_success_log");
        }
        return tables;
    }

    /** Adds the table of an additional log. */
    public DbaScript add(String table, List<String> ddl) {
        tables.add(table);
        statements.addAll(ddl);
        return this;
    }

    /** Adds the procedure of an additional log. */
    public DbaScript addProcedure(String name) {
        procedures.add(name);
        return this;
    }

    public List<String> ddl() {
        return statements;
    }

    /** The user must be a plain identifier. */
    public List<String> grants(String user) {
        List<String> grants = new ArrayList<>();
        if (from == 0 && !sql.expand("${schema}").isEmpty()) {
            grants.add("${grantSchema}");
        }
        tables.forEach(table -> grants.add("${grantWrite:" + table + "}"));
        grants.add("${grantFunctions}");
        procedures.forEach(procedure -> grants.add("${grantExecute:" + procedure + "}"));
        views.forEach(view -> grants.add("${grantRead:" + view + "}"));
        return grants.stream()
                .map(sql::expand)
                .filter(grant -> !grant.isBlank())
                .map(grant -> grant + " TO " + user)
                .toList();
    }

    public String text(String user) {
        List<String> grants = grants(user);
        return "-- EtlTrail schema " + Schema.VERSION + " for " + sql.dialect().id()
                + (from == 0 ? "" : ", as an upgrade from schema " + from) + "\n"
                + (grants.isEmpty()
                        ? ""
                        : "-- Make the user " + user
                                + " first: the grants at the end are for it. --user names another.\n")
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
