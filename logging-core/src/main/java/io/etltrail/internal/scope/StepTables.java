package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.internal.watch.StepSql;
import java.util.Arrays;

/** Connects a step's SQL watching to the step's warnings and counts. */
final class StepTables {

    private StepTables() {}

    /**
     * Creates the step's SQL watcher. With {@code observe-sql} off it sees no statements, and only tracks the step's
     * threads.
     */
    static StepSql watching(StepScope step) {
        StepSql sql = new StepSql(step, fault -> warn(step, fault));
        if (!step.runtime.options().observeSql()) {
            sql.stopWatching();
        } else if (step.runtime.options().locatesTables()) {
            sql.locateTables();
        }
        return sql;
    }

    /**
     * Whether the step has reported an outcome for any row. If so, adding the watched row counts would count rows
     * twice.
     */
    static boolean hasReport(Counts counts) {
        return Arrays.stream(Count.values())
                .anyMatch(count -> count.isRows() && count != Count.READ && counts.isKnown(count));
    }

    /** The fault's message is left out, since it may quote SQL. */
    private static void warn(StepScope step, Throwable fault) {
        StackTraceElement[] stack = fault.getStackTrace();
        step.warnOnce(
                "watching",
                "Watching the step's SQL failed with " + fault.getClass().getName()
                        + (stack.length == 0 ? "" : " at " + stack[0])
                        + ". The job is not affected, but its log may be less exact.");
    }
}
