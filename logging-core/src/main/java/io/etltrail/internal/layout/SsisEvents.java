package io.etltrail.internal.layout;

import io.etltrail.Status;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows that SSIS writes for a package whatever is selected, made from a run. */
public final class SsisEvents {

    public static final String PACKAGE_START = "PackageStart";
    public static final String PACKAGE_END = "PackageEnd";

    /** Stands for an id that was not selected, since the layouts have no null. */
    public static final UUID NO_ID = new UUID(0, 0);

    private SsisEvents() {}

    public static EventEntry packageStart(Source source, @Nullable String computer, @Nullable String operator) {
        return ofJob(
                source, PACKAGE_START, source.runStartedAt(), 0, computer, operator, "Beginning of package execution.");
    }

    public static EventEntry packageEnd(RunEntry run) {
        return atEnd(run, PACKAGE_END, run.state().status().dataCode(), "End of package execution.");
    }

    /** Says why a run did not succeed. */
    public static EventEntry error(RunEntry run) {
        String message = Objects.requireNonNullElse(
                run.state().error(), run.state().status().name());
        return atEnd(run, EventEntry.ERROR, Status.FAILED.dataCode(), message);
    }

    private static EventEntry atEnd(RunEntry run, String event, int dataCode, String message) {
        Instant at =
                Objects.requireNonNullElse(run.state().endedAt(), run.state().startedAt());
        return ofJob(run.source(), event, at, dataCode, run.computer(), run.operator(), message);
    }

    private static EventEntry ofJob(
            Source source,
            String event,
            Instant at,
            int dataCode,
            @Nullable String computer,
            @Nullable String operator,
            String message) {
        return new EventEntry(
                source,
                Set.of(),
                event,
                at,
                at,
                dataCode,
                computer,
                operator,
                source.jobName(),
                source.jobId(),
                source.runId(),
                message,
                null);
    }
}
