package io.etltrail.console.internal;

import io.etltrail.query.Progress;
import io.etltrail.query.StepInfo;
import java.util.List;
import java.util.stream.Stream;

/** The axis of time on which a run's steps are bars. */
final class Timeline {
    private static final double LEAST_WIDTH = 0.006;

    record Bar(String x, String width) {}

    private final long from;
    private final double span;

    Timeline(Progress run, List<StepInfo> steps) {
        // A remote worker's clock may differ, so the axis covers the steps as well as the run.
        List<Progress> timed = Stream.concat(Stream.of(run), steps.stream().map(StepInfo::progress))
                .filter(each -> each.startedAt() != null)
                .toList();
        from = timed.stream().mapToLong(each -> start(each, 0)).min().orElse(0);
        long to = timed.stream()
                .mapToLong(each -> start(each, 0) + each.msSoFarOrZero())
                .max()
                .orElse(0);
        span = (double) Math.max(1, to - from);
    }

    Bar barOf(Progress step) {
        double width = Math.max(LEAST_WIDTH, step.msSoFarOrZero() / span);
        return new Bar(Chart.percent(Math.min(1 - width, (start(step, from) - from) / span)), Chart.percent(width));
    }

    /** The class that indents a step. */
    static String indent(int depth) {
        return "depth" + Math.min(depth, 4);
    }

    private static long start(Progress progress, long otherwise) {
        return progress.startedAt() == null ? otherwise : progress.startedAt().toEpochMilli();
    }
}
