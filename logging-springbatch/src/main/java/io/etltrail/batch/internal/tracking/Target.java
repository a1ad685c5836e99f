package io.etltrail.batch.internal.tracking;

import io.etltrail.Operation;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * What a step's writer tells of its target.
 *
 * @param certainOperation set only where every write is sure to do that to one row
 * @param dataSource what the step's transaction must cover to roll the writes back, if that is known
 */
record Target(
        @Nullable Operation certainOperation, @Nullable Object dataSource) {

    /** One tuple, in which brackets nest at most twice, and nothing after it that could make it an upsert. */
    private static final Pattern PLAIN_INSERT = Pattern.compile(
            "(?is)\\s*INSERT\\s+(?:INTO\\s+)?(?!IGNORE\\b|OR\\b)[^\\s(]+\\s*(?:\\([^()]*\\)\\s*)?VALUES\\s*"
                    + "\\((?:[^()]++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+\\)\\s*;?\\s*");

    static Target of(StepShape shape) {
        Object writer = shape.writer();
        // A subclass may write something else.
        if (writer == null || !writer.getClass().getSimpleName().equals("JdbcBatchItemWriter")) {
            return new Target(null, null);
        }
        boolean inserts = Members.field(writer, "sql") instanceof String sql
                && PLAIN_INSERT.matcher(sql).matches();
        Object dataSource =
                Members.field(writer, "namedParameterJdbcTemplate") instanceof NamedParameterJdbcOperations named
                                && named.getJdbcOperations() instanceof JdbcTemplate template
                        ? template.getDataSource()
                        : null;
        // The transaction manager may have bound the data source behind a delegating one.
        return new Target(
                inserts ? Operation.INSERT : null, dataSource instanceof DelegatingDataSource ? null : dataSource);
    }
}
