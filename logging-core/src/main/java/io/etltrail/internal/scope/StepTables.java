package io.etltrail.internal.scope;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.internal.watch.StepSql;
import java.util.Arrays;

/** Joins the watching of a step's SQL to the step's own log and counts. */
final class StepTables {

    private StepTables() {}

    /** With {@code observe-sql} off it hears of no statement, and only knows the step's threads. */
    static StepSql watching(StepScope step) {
        StepSql sql = new StepSql(step, fault -> warn(step, fault));
        if (!step.runtime.options().observeSql()) {
            sql.stopWatching();
        } else if (step.runtime.options().locatesTables()) {
            sql.locateTables();
        }
        return sql;
    }

    /** Whether the step has given an outcome to any row, so that the observed rows would count it twice. */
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
