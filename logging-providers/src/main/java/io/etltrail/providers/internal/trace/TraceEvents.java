package io.etltrail.providers.internal.trace;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The types of event that a recording shows. */
final class TraceEvents {

    private TraceEvents() {}

    @Category("EtlTrail")
    @StackTrace(false)
    abstract static class OfLog extends Event {
        @Label("Log")
        @Nullable
        String log;
    }

    abstract static class OfWork extends OfLog {
        @Label("Job")
        @Nullable
        String job;

        @Label("Run Id")
        @Nullable
        String runId;

        @Label("Step")
        @Nullable
        String step;

        @Label("Rows Written")
        long written;
    }

    abstract static class OfScope extends OfWork {
        @Label("Status")
        @Nullable
        String status;

        @Label("Counts")
        @Nullable
        String counts;
    }

    @Name("io.etltrail.Run")
    @Label("Run")
    static final class OfRun extends OfScope {}

    @Name("io.etltrail.Step")
    @Label("Step")
    static final class OfStep extends OfScope {}

    @Name("io.etltrail.Chunk")
    @Label("Chunk")
    static final class OfChunk extends OfWork {
        @Label("Committed")
        boolean committed;
    }

    /** Its fields are the properties of the event. */
    @Name("io.etltrail.Event")
    @Label("Event")
    static final class OfEvent extends OfLog {
        @Nullable
        String event;

        @Nullable
        String computer;

        @Nullable
        String operator;

        @Nullable
        String sourceName;

        @Nullable
        String sourceId;

        @Nullable
        String executionId;

        int dataCode;

        @Nullable
        String dataBytes;

        @Nullable
        String message;
    }
}
