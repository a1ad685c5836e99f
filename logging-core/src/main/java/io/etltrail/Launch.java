package io.etltrail;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A run that is about to start. */
public interface Launch {

    /** Keeps a parameter on the run. One that is named like a secret is masked, there and in the run's messages. */
    Launch parameter(String name, @Nullable Object value);

    /** Links the run to the one that it resumes. */
    Launch restartOf(UUID runId);

    /** Does the work as a run, and returns how it ended. What the work throws is logged and thrown again. */
    <E extends Exception> Status run(Work<Run, E> work) throws E;

    /** Starts a run that the caller ends. Prefer {@link #run}: try-with-resources cannot see an exception. */
    Run start();
}
