package io.etltrail.console.internal;

import io.etltrail.query.Progress;
import io.etltrail.query.StepInfo;
import java.util.List;
import java.util.stream.Stream;

/** The axis of time on which a run's steps are bars. */
final class Timeline {
    private static final double LEAST_WIDTH = 0.006;

    record Bar(String x, String width) {}

    private final Extent axis;

    Timeline(Progress run, List<StepInfo> steps) {
        // A remote worker's clock may differ, so the axis covers the steps as well as the run.
        axis = Extent.of(Stream.concat(Stream.of(run), steps.stream().map(StepInfo::progress)))
                .orElse(new Extent(0, 0));
    }

    Bar barOf(Progress step) {
        double span = (double) Math.max(1, axis.ms());
        double width = Math.max(LEAST_WIDTH, step.msSoFarOrZero() / span);
        long offset = step.startedAt() == null ? 0 : step.startedAt().toEpochMilli() - axis.from();
        return new Bar(Chart.percent(Math.min(1 - width, offset / span)), Chart.percent(width));
    }
}
