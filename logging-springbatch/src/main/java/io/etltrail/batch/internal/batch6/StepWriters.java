package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.WriterTraits;
import io.etltrail.integration.WriterTraits.Rollback;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.JpaItemWriter;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter;
import org.springframework.batch.infrastructure.item.support.CompositeItemWriter;
import org.springframework.batch.infrastructure.item.support.SynchronizedItemStreamWriter;
import org.springframework.batch.infrastructure.item.support.SynchronizedItemWriter;

/** A step's writer and its delegates. Their types are used only for facts that watching the SQL cannot reveal. */
record StepWriters(List<Object> all) {
    /**
     * These writers pass the chunk unchanged to each delegate, and write nothing themselves. A subclass may behave
     * differently, so only the exact classes count.
     */
    private static final Set<Class<?>> PASS_THROUGH =
            Set.of(CompositeItemWriter.class, SynchronizedItemStreamWriter.class, SynchronizedItemWriter.class);

    StepWriters(@Nullable Object writer) {
        this(Delegates.of(writer, ItemWriter.class));
    }

    /**
     * Returns the connection that the writers share, or null unless they are all {@code JdbcBatchItemWriter}s on one
     * connection.
     */
    @Nullable
    Connection onlyConnection() {
        List<@Nullable Connection> used = targetWriters().stream()
                .<@Nullable Connection>map(each -> each.getClass() == JdbcBatchItemWriter.class
                        ? WriterConnection.of((JdbcBatchItemWriter<?>) each)
                        : null)
                .distinct()
                .toList();
        return used.size() == 1 ? used.get(0) : null;
    }

    private List<Object> targetWriters() {
        return all.stream()
                .filter(each -> !PASS_THROUGH.contains(each.getClass()))
                .toList();
    }

    WriterTraits traits() {
        List<Object> targetWriters = targetWriters();
        if (targetWriters.isEmpty()) {
            return WriterTraits.UNKNOWN;
        }
        boolean isByPlace =
                targetWriters.stream().allMatch(each -> each.getClass() == JdbcBatchItemWriter.class || isFile(each));
        return new WriterTraits(
                isByPlace, targetWriters.stream().anyMatch(StepWriters::isFile), rollbackOf(targetWriters));
    }

    private static Rollback rollbackOf(List<Object> writers) {
        if (writers.stream().anyMatch(each -> isFile(each) && !isTransactionalFile(each))) {
            return Rollback.NEVER;
        }
        boolean allRollBack = writers.stream()
                .allMatch(each ->
                        isFile(each) || each instanceof JpaItemWriter || each instanceof MultiResourceItemWriter);
        return allRollBack ? Rollback.CERTAIN : Rollback.UNKNOWN;
    }

    private static boolean isFile(Object writer) {
        return PrivateField.FILE_WRITER_TRANSACTIONAL.belongsTo(writer)
                || PrivateField.XML_WRITER_TRANSACTIONAL.belongsTo(writer);
    }

    private static boolean isTransactionalFile(Object writer) {
        return Boolean.TRUE.equals(PrivateField.FILE_WRITER_TRANSACTIONAL.of(writer))
                || Boolean.TRUE.equals(PrivateField.XML_WRITER_TRANSACTIONAL.of(writer));
    }
}
