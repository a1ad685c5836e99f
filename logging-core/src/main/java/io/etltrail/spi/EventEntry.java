package io.etltrail.spi;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A named event in the manner of SSIS. A property that was not selected is null, and a log should not take it from the
 * source instead.
 *
 * @param logs the names of the logs that it is for, or empty for all; a provider gets only the events that are for its
 *     log
 * @param sourceId identifies the job or step, and is the same in every run
 * @param executionId the run's id
 */
@SuppressWarnings("ArrayRecordComponent")
public record EventEntry(
        Source source,
        Set<String> logs,
        String event,
        Instant startedAt,
        Instant endedAt,
        int dataCode,
        @Nullable String computer,
        @Nullable String operator,
        @Nullable String sourceName,
        @Nullable UUID sourceId,
        @Nullable UUID executionId,
        @Nullable String message,
        byte @Nullable [] dataBytes)
        implements Entry {

    public static final String PRE_EXECUTE = "OnPreExecute";
    public static final String POST_EXECUTE = "OnPostExecute";
    public static final String ERROR = "OnError";
    public static final String WARNING = "OnWarning";
    public static final String INFORMATION = "OnInformation";
    public static final String TASK_FAILED = "OnTaskFailed";
    public static final String PROGRESS = "OnProgress";
    public static final String VARIABLE_CHANGED = "OnVariableValueChanged";

    /** The events that EtlTrail raises itself. */
    public static final List<String> BUILT_IN =
            List.of(PRE_EXECUTE, POST_EXECUTE, ERROR, WARNING, INFORMATION, TASK_FAILED, PROGRESS, VARIABLE_CHANGED);

    /** The data code of the OnWarning that reports a skipped record. */
    public static final int SKIPPED = 1;

    /** The data code of an OnError, OnWarning or OnInformation that is a line of the application's own logging. */
    public static final int CAPTURED = 1000;

    /** Whether it is a line of the application's own logging. */
    public boolean isCapturedLine() {
        return dataCode == CAPTURED && BUILT_IN.contains(event);
    }

    public boolean isFor(String log) {
        return logs.isEmpty() || logs.contains(log);
    }
}
