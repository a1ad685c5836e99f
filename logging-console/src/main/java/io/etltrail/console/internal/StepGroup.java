package io.etltrail.console.internal;

import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.query.Progress;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.spi.PhaseTimes;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;

/** Steps that do the same work side by side: the partitions of a step, or the same step in each of them. */
record StepGroup(List<StepInfo> steps) {
    private static final List<Status> WORST_FIRST = List.of(
            Status.FAILED,
            Status.ABANDONED,
            Status.UNRESPONSIVE,
            Status.COMPLETED_WITH_ERRORS,
            Status.STOPPED,
            Status.RUNNING,
            Status.SUCCEEDED);

    /** Puts the failed first, and of those with one status the slowest. */
    StepGroup {
        steps = steps.stream()
                .sorted(Comparator.comparingInt((StepInfo step) ->
                                WORST_FIRST.indexOf(step.progress().status()))
                        .thenComparingLong(step -> -step.progress().msSoFarOrZero()))
                .toList();
    }

    /** It lasts from the first start to the last end, and has the worst status once none is running. */
    Progress total(StepOutline outline) {
        List<Progress> timed = steps.stream()
                .map(StepInfo::progress)
                .filter(each -> each.startedAt() != null)
                .toList();
        long start = timed.stream().mapToLong(StepGroup::start).min().orElse(0);
        long end = timed.stream()
                .mapToLong(each -> start(each) + each.msSoFarOrZero())
                .max()
                .orElse(0);
        return new Progress(
                count(Status.RUNNING) > 0
                        ? Status.RUNNING
                        : steps.get(0).progress().status(),
                timed.isEmpty() ? null : Instant.ofEpochMilli(start),
                null,
                null,
                timed.isEmpty() ? null : end - start,
                steps.stream()
                        .map(outline::countsOf)
                        .reduce(Counts.UNKNOWN, Counts::plus)
                        .asTotal(),
                null,
                null,
                null,
                PhaseTimes.UNKNOWN);
    }

    /** Such as "3 failed, 197 succeeded; median 4.0 s". */
    String summary() {
        StringJoiner statuses = new StringJoiner(", ");
        WORST_FIRST.stream()
                .filter(status -> count(status) > 0)
                .forEach(status -> statuses.add(Display.number(count(status)) + " "
                        + status.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        List<Long> times = steps.stream()
                .map(step -> step.progress().elapsedMs())
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        return statuses + (times.isEmpty() ? "" : "; median " + Display.duration(times.get((times.size() - 1) / 2)));
    }

    private long count(Status status) {
        return steps.stream().filter(step -> step.progress().status() == status).count();
    }

    private static long start(Progress progress) {
        return Objects.requireNonNull(progress.startedAt()).toEpochMilli();
    }
}
