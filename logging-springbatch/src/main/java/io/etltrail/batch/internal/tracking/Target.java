package io.etltrail.batch.internal.tracking;

import io.etltrail.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What a step's writer tells of its target. Of a writer that is not one of Batch's own, it knows nothing.
 *
 * @param certainOperation set only where every write is sure to do that to one row
 * @param dataSources what the step's transaction must cover to roll the writes back
 * @param writesAtOnce whether a file is written without waiting for the commit
 */
record Target(@Nullable Operation certainOperation, List<Object> dataSources, boolean writesAtOnce) {

    /** One tuple, in which brackets nest at most twice, and nothing after it that could make it an upsert. */
    private static final Pattern PLAIN_INSERT = Pattern.compile(
            "(?is)\\s*INSERT\\s+(?:INTO\\s+)?(?!IGNORE\\b|OR\\b)[^\\s(]+\\s*(?:\\([^()]*\\)\\s*)?VALUES\\s*"
                    + "\\((?:[^()]++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+\\)\\s*;?\\s*");

    static Target of(StepShape shape) {
        Object writer = shape.writer();
        List<Object> writers = new ArrayList<>();
        addWithDelegates(writer, writers);
        // A subclass may write something else.
        boolean inserts = writer != null
                && writer.getClass().getSimpleName().equals("JdbcBatchItemWriter")
                && Members.field(writer, "sql") instanceof String sql
                && PLAIN_INSERT.matcher(sql).matches();
        return new Target(
                inserts ? Operation.INSERT : null,
                writers.stream()
                        .map(Target::dataSourceOf)
                        .filter(Objects::nonNull)
                        .toList(),
                writers.stream()
                        .anyMatch(each -> Members.is(each, "ItemStream")
                                && Boolean.FALSE.equals(Members.field(each, "transactional"))));
    }

    /** To be asked before the chunk has touched any database, when only the transaction manager has bound one. */
    boolean isInTransaction() {
        return !writesAtOnce && dataSources.stream().allMatch(TransactionSynchronizationManager::hasResource);
    }

    private static void addWithDelegates(@Nullable Object writer, List<Object> writers) {
        if (writer != null
                && Members.is(writer, "ItemWriter")
                && writers.stream().noneMatch(each -> each == writer)) {
            writers.add(writer);
            addWithDelegates(Members.unscoped(Members.field(writer, "delegate")), writers);
            Members.list(Members.field(writer, "delegates"))
                    .forEach(each -> addWithDelegates(Members.unscoped(each), writers));
        }
    }

    private static @Nullable Object dataSourceOf(Object writer) {
        Object dataSource = Members.is(writer, "JdbcBatchItemWriter")
                        && Members.field(writer, "namedParameterJdbcTemplate")
                                instanceof NamedParameterJdbcOperations named
                        && named.getJdbcOperations() instanceof JdbcTemplate template
                ? template.getDataSource()
                : null;
        // The transaction manager may have bound the data source behind a delegating one.
        return dataSource instanceof DelegatingDataSource ? null : dataSource;
    }
}
