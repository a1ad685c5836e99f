package io.etltrail.query.internal.analysis;

import io.etltrail.jdbc.internal.sql.Deadlines;
import io.etltrail.query.RunInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Works out the deadline by which a job must next succeed. A success meets the first deadline at or after its end. The
 * exception is a late success that only makes up for a missed deadline: it must not hide that the next run is missing
 * too.
 */
final class NextDeadline {
    private NextDeadline() {}

    /** Takes the job's latest successes, in any order. A result in the past is the first deadline that was missed. */
    static Instant of(Deadlines deadlines, Instant since, List<RunInfo> successes) {
        List<RunInfo> inOrder = successes.stream()
                .sorted(Comparator.comparing(NextDeadline::end))
                .toList();
        Instant owed = deadlines.after(since);
        for (int i = 0; i < inOrder.size(); i++) {
            RunInfo run = inOrder.get(i);
            Instant next = deadlines.from(end(run));
            if (next.isAfter(owed) && onlyMakesUp(deadlines, run, inOrder.subList(0, i))) {
                owed = next;
            } else if (!next.isBefore(owed)) {
                owed = deadlines.after(next);
            }
        }
        return owed;
    }

    /**
     * Whether a success belongs to the missed deadline and not to the next. It does if it started before that deadline,
     * or soon after it, unless that is when the job usually starts.
     */
    private static boolean onlyMakesUp(Deadlines deadlines, RunInfo run, List<RunInfo> earlier) {
        if (JobRuns.start(run).isBefore(deadlines.before(end(run)))) {
            return true;
        }
        return startsEarly(deadlines, run)
                && 2
                                * earlier.stream()
                                        .filter(each -> startsEarly(deadlines, each))
                                        .count()
                        < earlier.size();
    }

    /** Whether it started in the first half of the time between two deadlines. */
    private static boolean startsEarly(Deadlines deadlines, RunInfo run) {
        Instant start = JobRuns.start(run);
        Duration left = Duration.between(start, deadlines.after(start));
        return !deadlines.after(start.minus(left)).isAfter(start);
    }

    private static Instant end(RunInfo run) {
        return Objects.requireNonNullElse(run.progress().endedAt(), JobRuns.start(run));
    }
}
