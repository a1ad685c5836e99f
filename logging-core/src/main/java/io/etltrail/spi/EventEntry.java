package io.etltrail.spi;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A named event in the manner of SSIS.
 *
 * @param sourceId the same for a job or step in every run
 */
@SuppressWarnings("ArrayRecordComponent")
public record EventEntry(
        Source source,
        String event,
        Instant startedAt,
        Instant endedAt,
        int dataCode,
        @Nullable String computer,
        @Nullable String operator,
        @Nullable String sourceName,
        @Nullable UUID sourceId,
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
}
