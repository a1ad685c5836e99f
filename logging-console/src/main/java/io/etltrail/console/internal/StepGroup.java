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
import java.util.Objects;
import java.util.stream.Collectors;

/** Steps that do the same work side by side: the partitions of a step, or the same step in each of them. */
record StepGroup(List<StepInfo> steps) {
    /** Puts the failed first, and of those with one status the slowest. */
    StepGroup {
        steps = steps.stream()
                .sorted(Comparator.comparingInt((StepInfo step) ->
                                Tally.WORST_FIRST.indexOf(step.progress().status()))
                        .thenComparingLong(step -> -step.progress().msSoFarOrZero()))
                .toList();
    }

    /**
     * The group's total. It lasts from the first start to the last end, and has the worst status once no step is
     * running.
     */
    Progress total(StepOutline outline) {
        Extent extent = Extent.of(steps.stream().map(StepInfo::progress)).orElse(null);
        Tally tally = tally();
        return new Progress(
                tally.counts().containsKey(Status.RUNNING) ? Status.RUNNING : tally.worst(),
                extent == null ? null : Instant.ofEpochMilli(extent.from()),
                null,
                null,
                extent == null ? null : extent.ms(),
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
        List<Long> times = steps.stream()
                .map(step -> step.progress().elapsedMs())
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        return tally().words()
                + (times.isEmpty() ? "" : "; median " + Display.duration(times.get((times.size() - 1) / 2)));
    }

    private Tally tally() {
        return new Tally(steps.stream()
                .collect(Collectors.groupingBy(step -> step.progress().status(), Collectors.counting())));
    }
}
