package io.etltrail.query;

import org.jspecify.annotations.Nullable;

/**
 * The records of one step that failed for one reason.
 *
 * @param id identifies the cause. It is the same in every run, as long as the messages are grouped in the same way.
 * @param step the name of the step, or for partitions the name of their worker step
 * @param errorCode null if the records have none, or have too many different ones
 * @param message the text that all their errors share, with an ellipsis wherever they differ
 * @param first the first of the records
 */
public record Cause(
        String id,
        long records,
        String step,
        @Nullable String errorCode,
        @Nullable String message,
        RecordInfo first) {}
