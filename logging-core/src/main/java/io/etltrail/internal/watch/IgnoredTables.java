package io.etltrail.internal.watch;

import io.etltrail.internal.watch.sql.TableRef;
import java.util.Set;
import java.util.regex.Pattern;

/** The tables that are never counted for a job: EtlTrail's own tables, and the database's catalog. */
final class IgnoredTables {

    private static final Pattern LOG_TABLES = Pattern.compile(
            "etl_(runs|steps|events|records|tables|sources|totals"
                    + "|(run|step|event|record|success|table|source|total|breach)_log(_\\d+)?|(step_)?generation"
                    + "|repairs|resolution|claim|failed_key|kept_input|file_form|erasure"
                    + "|breaches|chunk_in_doubt|declared_job|receiver|notice|cursor|refused|schema|watermark|watermark_history)");

    private static final Pattern SQLITE_TABLES = Pattern.compile("sqlite_(master|schema|sequence|stat\\d)");

    private static final Set<String> OTHERS = Set.of("processlogmaster", "processlogdetail");
    private static final Set<String> CATALOGS = Set.of("information_schema", "pg_catalog", "performance_schema", "sys");

    private IgnoredTables() {}

    static boolean contains(TableRef table) {
        return OTHERS.contains(table.name())
                || CATALOGS.contains(table.schema())
                || SQLITE_TABLES.matcher(table.name()).matches()
                || (table.name().startsWith("etl_")
                        && LOG_TABLES.matcher(table.name()).matches());
    }
}
