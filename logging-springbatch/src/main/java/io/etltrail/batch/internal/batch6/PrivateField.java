package io.etltrail.batch.internal.batch6;

import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.SimpleJob;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.repository.support.SimpleJobRepository;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.item.ChunkOrientedTasklet;
import org.springframework.batch.core.step.item.SimpleChunkProcessor;
import org.springframework.batch.core.step.item.SimpleChunkProvider;
import org.springframework.batch.core.step.job.JobStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemReader;
import org.springframework.batch.infrastructure.item.file.SimpleBinaryBufferedReaderFactory;
import org.springframework.batch.infrastructure.item.file.mapping.DefaultLineMapper;
import org.springframework.batch.infrastructure.item.file.transform.AbstractLineTokenizer;
import org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer;
import org.springframework.batch.infrastructure.item.file.transform.FixedLengthTokenizer;
import org.springframework.batch.infrastructure.item.json.JsonItemReader;
import org.springframework.batch.infrastructure.item.support.AbstractFileItemWriter;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemReader;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemWriter;
import org.springframework.util.ReflectionUtils;

/**
 * Every private field of Spring Batch that the tracking uses. A field that this version lacks reads as null, and each
 * caller then falls back to its most cautious behaviour.
 */
@SuppressWarnings({"removal", "deprecation", "ImmutableEnumChecker"}) // Version 6 deprecates the tasklet engine.
enum PrivateField {
    JOB_REPOSITORY(AbstractJob.class, "jobRepository"),
    JOB_STEPS(SimpleJob.class, "steps"),
    JOB_FLOW(FlowJob.class, "flow"),
    STEP_REPOSITORY(AbstractStep.class, "jobRepository"),
    STEP_LISTENERS(AbstractStep.class, "stepExecutionListener"),
    STEP_FLOW(FlowStep.class, "flow"),
    CHILD_JOB(JobStep.class, "job"),
    PARTITION_HANDLER(PartitionStep.class, "partitionHandler"),
    PARTITION_SPLITTER(PartitionStep.class, "stepExecutionSplitter"),

    TASKLET_LOOP(TaskletStep.class, "stepOperations"),
    TASKLET_TRANSACTION_MANAGER(TaskletStep.class, "transactionManager"),
    TASKLET_PROVIDER(ChunkOrientedTasklet.class, "chunkProvider"),
    TASKLET_PROCESSOR(ChunkOrientedTasklet.class, "chunkProcessor"),
    TASKLET_BUFFERING(ChunkOrientedTasklet.class, "buffering"),
    TASKLET_READER(SimpleChunkProvider.class, "itemReader"),
    TASKLET_WRITER(SimpleChunkProcessor.class, "itemWriter"),

    CHUNK_READER(BatchVersion.chunkEngine(), "itemReader"),
    CHUNK_WRITER(BatchVersion.chunkEngine(), "itemWriter"),
    CHUNK_TRANSACTION_MANAGER(BatchVersion.chunkEngine(), "transactionManager"),
    LOCAL_CHUNKING_EXECUTOR(BatchVersion.localChunkingWriter(), "taskExecutor"),

    READER_LIST(ListItemReader.class, "list"),
    READER_MAX_COUNT(AbstractItemCountingItemStreamItemReader.class, "maxItemCount"),
    FILE_READER_MAPPER(FlatFileItemReader.class, "lineMapper"),
    FILE_READER_RESOURCE(FlatFileItemReader.class, "resource"),
    FILE_READER_INPUT(FlatFileItemReader.class, "reader"),
    FILE_READER_FACTORY(FlatFileItemReader.class, "bufferedReaderFactory"),
    FILE_READER_POLICY(FlatFileItemReader.class, "recordSeparatorPolicy"),
    FILE_READER_ENCODING(FlatFileItemReader.class, "encoding"),
    FILE_READER_SKIP(FlatFileItemReader.class, "linesToSkip"),
    FILE_READER_COMMENTS(FlatFileItemReader.class, "comments"),
    BINARY_LINE_ENDING(SimpleBinaryBufferedReaderFactory.class, "lineEnding"),
    MAPPER_TOKENIZER(DefaultLineMapper.class, "tokenizer"),
    TOKENIZER_NAMES(AbstractLineTokenizer.class, "names"),
    TOKENIZER_DELIMITER(DelimitedLineTokenizer.class, "delimiter"),
    TOKENIZER_QUOTE(DelimitedLineTokenizer.class, "quoteCharacter"),
    TOKENIZER_INCLUDED(DelimitedLineTokenizer.class, "includedFields"),
    TOKENIZER_RANGES(FixedLengthTokenizer.class, "ranges"),
    XML_READER_RESOURCE(StaxEventItemReader.class, "resource"),
    JSON_READER_RESOURCE(JsonItemReader.class, "resource"),
    MULTI_READER_RESOURCES(MultiResourceItemReader.class, "resources"),
    MULTI_READER_INDEX(MultiResourceItemReader.class, "currentResource"),
    JDBC_WRITER_TEMPLATE(JdbcBatchItemWriter.class, "namedParameterJdbcTemplate"),
    REPOSITORY_EXECUTIONS(SimpleJobRepository.class, "jobExecutionDao"),
    FILE_WRITER_TRANSACTIONAL(AbstractFileItemWriter.class, "transactional"),
    XML_WRITER_TRANSACTIONAL(StaxEventItemWriter.class, "transactional");

    private final @Nullable Class<?> owner;
    private final String name;
    private final @Nullable Field field;

    /** The owner is null where this version has no such class, and so no need for the field. */
    PrivateField(@Nullable Class<?> owner, String name) {
        this.owner = owner != null && isUsable(owner) ? owner : null;
        this.name = name;
        Field found = this.owner == null ? null : ReflectionUtils.findField(this.owner, name);
        field = found != null && found.trySetAccessible() ? found : null;
    }

    /** Returns the fields that this version of Batch lacks, each as "Class.field". */
    static List<String> missing() {
        return Stream.of(values())
                .flatMap(each -> each.owner != null && each.field == null
                        ? Stream.of(each.owner.getSimpleName() + "." + each.name)
                        : Stream.empty())
                .toList();
    }

    boolean belongsTo(@Nullable Object object) {
        return owner != null && owner.isInstance(object);
    }

    /** Returns the field's value, or null if the field is missing or the object is of another class. */
    @Nullable
    Object of(@Nullable Object object) {
        return field != null && belongsTo(object) ? ReflectionUtils.getField(field, object) : null;
    }

    void set(Object object, Object value) {
        if (field != null) {
            ReflectionUtils.setField(field, object, value);
        }
    }

    /** Some of Batch's classes need an optional library, and without it no job can have them. */
    private static boolean isUsable(Class<?> type) {
        try {
            return type.getDeclaredFields() != null;
        } catch (LinkageError absentLibrary) {
            return false;
        }
    }
}
