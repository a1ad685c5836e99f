package io.etltrail.integration;

import io.etltrail.EtlTrailException;
import io.etltrail.Launch;
import io.etltrail.Run;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One execution of a framework's job. */
public interface TrackedRun extends TrackedScope, Run {

    /** Starts a run, or joins one that another process has started. */
    interface Launcher extends Launch {

        @Override
        Launcher parameter(String name, @Nullable Object value);

        @Override
        Launcher restartOf(UUID runId);

        /** Stores an attribute with the run, such as the framework's own id for it. */
        Launcher attribute(String name, @Nullable Object value);

        /**
         * Makes the run a child of the step's run. The child's totals are added to the step, and the step is no clean
         * success unless the child is.
         */
        Launcher calledBy(TrackedStep step);

        @Override
        TrackedRun start();

        /** Starts a run with an earlier start time, for when the integration learns of it late. */
        TrackedRun start(Instant startedAt);

        /** Logs steps under a run that another process owns, until {@link #leave}. Its start and end are not logged. */
        TrackedRun join(UUID runId, Instant startedAt);
    }

    /** Stops logging under a run that was {@linkplain Launcher#join joined}. */
    void leave();

    /** Notes that other processes add steps, so that the run's totals are more than this process knows. */
    void noteOtherWriters();

    /**
     * Marks the run's log as incomplete. Call it when the integration itself has failed, instead of throwing into the
     * job.
     */
    void lose(String because, Throwable cause);

    /**
     * Checks that the run may go on in strict mode. Call it before each commit, after the transaction listeners.
     *
     * @throws EtlTrailException in strict mode, once anything of this run could not be logged
     */
    void requireAudited();

    /** Keeps the watermarks of the open windows where they are, because some of their rows may have been missed. */
    void holdWatermarks(String because);

    /** Reports rejects that only the framework has counted, as in another process, so that they hold the watermarks. */
    void noteRejects(String step, long rows);

    /** Runs the action whenever this run has stored windows, so that the framework can save its id for a restart. */
    void onWindowsStored(Runnable action);

    /**
     * Names the last run that stored windows, or null if there is none. By default it is the run that this one
     * restarts.
     */
    void inheritWindowsFrom(@Nullable UUID runId);

    /**
     * Takes over the unfinished windows of the run named by {@link #inheritWindowsFrom}, including those of steps that
     * will not run again.
     *
     * @throws EtlTrailException if the store cannot be read
     */
    void resumeWindows();
}
