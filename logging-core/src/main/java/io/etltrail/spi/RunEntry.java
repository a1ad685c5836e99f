package io.etltrail.spi;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A run as it is now. One comes at its start and one at its end. A real end may follow ABANDONED, and wins.
 *
 * @param attributes what the job's framework knows of the run, such as its own ids
 * @param logComplete false once something of this run could not be journaled
 */
public record RunEntry(
        Source source,
        State state,
        @Nullable UUID parentRunId,
        @Nullable UUID restartOf,
        String computer,
        String operator,
        Map<String, String> parameters,
        Map<String, String> attributes,
        boolean logComplete)
        implements Entry {

    public RunEntry with(State newState, boolean complete) {
        return new RunEntry(
                source, newState, parentRunId, restartOf, computer, operator, parameters, attributes, complete);
    }
}
