package io.etltrail.batch.internal.batch6;

import io.etltrail.Status;
import io.etltrail.integration.TrackedScope;
import java.util.regex.Pattern;
import org.springframework.batch.core.ExitStatus;

/** Logs the exit status of a job or step, which a listener may have made differ from its batch status. */
final class ExitStatuses {
    /** A stack trace starts with the full name of a class, which a colon or the line's end follows. */
    private static final Pattern STACK_TRACE = Pattern.compile("(?:^|; )(?:[\\w$]++\\.)++[A-Z][\\w$]*+(?::|\\R)");

    private ExitStatuses() {}

    /** Call it before the run or step is ended. */
    static void log(BatchExecution execution, TrackedScope container) {
        ExitStatus exit = execution.exitStatus();
        container.exit(exit.getExitCode(), withoutStackTrace(exit.getExitDescription()));
        // A job takes its exit status from its last step, which has given the reason already.
        if (execution.endStatus() == Status.SUCCEEDED
                && !container.hasInnerTrouble()
                && exit.getExitCode().startsWith(ExitStatus.FAILED.getExitCode())) {
            String description = withoutStackTrace(exit.getExitDescription());
            container.denySuccess("It completed with the exit code " + exit.getExitCode()
                    + (description.isEmpty() ? "." : ": " + description));
        }
    }

    /**
     * Removes the stack trace that Batch appends to the description after a semicolon. Its messages may quote row data,
     * and the failure is logged as an error anyway.
     */
    static String withoutStackTrace(String description) {
        return STACK_TRACE.split(description, 2)[0].strip();
    }
}
