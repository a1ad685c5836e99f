package io.etltrail.integration;

import io.etltrail.Breach;
import io.etltrail.Scope;
import io.etltrail.Status;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A run or step that a framework starts and ends. */
public interface TrackedScope extends Scope {

    @Override
    TrackedStep startStep(String name);

    /**
     * Starts a step with the framework's own start time and nesting. It does not bind the calling thread, so it can
     * also log a step that has already ended.
     *
     * @param flows the flows between this scope and the step, outermost first; they can have settings, but get no row
     *     in the log
     * @param partitionOf the name of the worker step that it is a partition of
     * @param remoteParent the id of the step that contains it, if that is in another process
     */
    TrackedStep startStep(
            String name,
            Instant startedAt,
            List<String> flows,
            @Nullable String partitionOf,
            @Nullable UUID remoteParent);

    Instant startedAt();

    /** The current time on the trail's clock. */
    Instant now();

    /** Whether this run or step sends events of that name to any log. */
    boolean logs(String event);

    /** Logs an OnWarning event: the message, followed by the root cause without secrets or row contents. */
    void warning(String message, Throwable cause);

    /** Keeps the framework's own exit code. Call it before the end. */
    void exit(String code, String description);

    /** Logs the error, and turns a later success into COMPLETED_WITH_ERRORS. */
    void denySuccess(Throwable error);

    /** Logs the reason as an error, and turns a later success into COMPLETED_WITH_ERRORS. */
    void denySuccess(String reason);

    /** Whether {@link #requireExpectations} has anything to check or to throw. */
    boolean hasExpectations();

    /**
     * Checks the expectations now, for a framework that must know the result before the run or step ends. Call it once
     * all the work is done and counted.
     *
     * @throws io.etltrail.BreachException if there is a breach under {@link io.etltrail.OnBreach#FAIL}
     */
    void requireExpectations();

    /** Its breaches so far. */
    List<Breach> breaches();

    /**
     * Carries over a breach from the attempt that this one resumes. The breach counts again unless its expectation is
     * checked anew.
     */
    void inherit(Breach breach);

    /**
     * Like {@link #succeed}, for work that the framework can no longer fail. A breach is only flagged, and never
     * throws.
     */
    void complete();

    /** Whether a step in it, or a run that it has launched, did not succeed. */
    boolean hasInnerTrouble();

    /** Ends it as FAILED. If a step in it did not succeed, that step's reason is logged instead of the given one. */
    void fail(String reason);

    /**
     * Ends it at the framework's own time.
     *
     * @param status SUCCEEDED, STOPPED or FAILED; any other counts as FAILED
     * @param reason explains a failure that has no error, as in {@link #fail(String)}
     */
    void end(Status status, @Nullable Throwable error, String reason, Instant at);
}
