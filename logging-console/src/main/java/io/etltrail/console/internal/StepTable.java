package io.etltrail.console.internal;

import io.etltrail.Status;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.StepOutline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a run's steps, and folds them so that a run of any size fits on a page. */
final class StepTable {
    /** At most this many successful partitions of a step are shown, and as many unsuccessful ones. */
    private static final int PARTITIONS_SHOWN = 5;

    private static final int INNER_TOTALS_SHOWN = 5;

    /** A long table keeps this many rows at each end, and up to as many unsuccessful rows between them. */
    private static final int ROWS_AT_EACH_END = 25;

    private record Worker(@Nullable String parentStepId, String name) {}

    private final RunInfo run;
    private final StepOutline outline;
    private final Timeline timeline;
    private final Map<Worker, List<StepInfo>> partitions = new HashMap<>();

    StepTable(RunInfo run, StepOutline outline) {
        this.run = run;
        this.outline = outline;
        timeline = new Timeline(run.progress(), outline.steps());
        for (StepInfo step : outline.steps()) {
            if (step.partitionOf() != null) {
                partitions
                        .computeIfAbsent(
                                new Worker(step.parentStepId(), step.partitionOf()), unused -> new ArrayList<>())
                        .add(step);
            }
        }
    }

    /** The step and the other partitions of its worker, in the order of the tree. Empty if it is no partition. */
    List<StepInfo> partitionsWith(StepInfo step) {
        return step.partitionOf() == null
                ? List.of()
                : partitions.getOrDefault(new Worker(step.parentStepId(), step.partitionOf()), List.of());
    }

    /** A partition has the counts of the steps in it too, so that partitions can be compared. */
    StepRow rowOf(StepInfo step, String name, int depth, @Nullable String reason) {
        Progress own = step.progress();
        Figures figures = new Figures(step.partitionOf() == null ? own : own.withCounts(outline.countsOf(step)));
        String events = QueryString.link("events", "run", run.runId(), "step", step.stepId());
        return new StepRow(name, events, depth, figures, timeline.barOf(own), null, reason);
    }

    List<StepRow> folded() {
        List<StepRow> rows = new ArrayList<>();
        add(rows, outline.steps(), 0);
        return rows.size() <= 3 * ROWS_AT_EACH_END ? rows : shortened(rows);
    }

    private void add(List<StepRow> rows, List<StepInfo> steps, int indent) {
        int next = 0;
        while (next < steps.size()) {
            StepInfo step = steps.get(next);
            List<StepInfo> all = partitionsWith(step);
            if (all.size() < 2) {
                rows.add(rowOf(step, step.name(), step.depth() + indent, null));
                next++;
            } else {
                if (step.equals(all.get(0))) {
                    addPartitions(rows, all, indent);
                }
                next += outline.subtree(step).size();
            }
        }
    }

    private void addPartitions(List<StepRow> rows, List<StepInfo> all, int indent) {
        StepInfo first = all.get(0);
        String worker = Objects.requireNonNull(first.partitionOf());
        String link = QueryString.link("steps", "run", run.runId(), "partitions", first.stepId());
        String size = Display.number((long) all.size());
        int depth = first.depth() + indent;
        StepGroup group = new StepGroup(all);
        rows.add(totalOf(group, worker + ", " + size + " partitions", link, depth));
        innerSteps(all).entrySet().stream()
                .limit(INNER_TOTALS_SHOWN)
                .forEach(inner -> rows.add(
                        totalOf(new StepGroup(inner.getValue()), worker + " / " + inner.getKey(), link, depth + 1)));

        List<StepInfo> shown = Stream.of(false, true)
                .flatMap(succeeded -> group.steps().stream()
                        .filter(step -> hasSucceeded(step.progress()) == succeeded)
                        .limit(PARTITIONS_SHOWN))
                .toList();
        for (StepInfo partition : shown) {
            rows.add(rowOf(partition, partition.name(), depth + 1, null));
            if (!hasSucceeded(partition.progress())) {
                List<StepInfo> subtree = outline.subtree(partition);
                add(rows, subtree.subList(1, subtree.size()), indent + 1);
            }
        }
        if (shown.size() < all.size()) {
            rows.add(StepRow.leftOut("Show all " + size + " partitions", link, depth + 1));
        }
    }

    /** The steps directly inside the partitions, by name. */
    private Map<String, List<StepInfo>> innerSteps(List<StepInfo> all) {
        return all.stream()
                .flatMap(partition ->
                        outline.subtree(partition).stream().filter(step -> step.depth() == partition.depth() + 1))
                .collect(Collectors.groupingBy(
                        step -> Objects.requireNonNullElse(step.partitionOf(), step.name()),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    private StepRow totalOf(StepGroup group, String name, String link, int depth) {
        Progress total = group.total(outline);
        return new StepRow(name, link, depth, new Figures(total), timeline.barOf(total), group.summary(), null);
    }

    private List<StepRow> shortened(List<StepRow> rows) {
        StepRow gap = StepRow.leftOut(
                "Steps are left out here. Show all "
                        + Display.number((long) outline.steps().size()),
                QueryString.link("steps", "run", run.runId()),
                0);
        List<StepRow> kept = new ArrayList<>(rows.subList(0, ROWS_AT_EACH_END));
        int troubled = 0;
        for (StepRow row : rows.subList(ROWS_AT_EACH_END, rows.size() - ROWS_AT_EACH_END)) {
            if (row.figures() != null && !hasSucceeded(row.figures().progress()) && troubled++ < ROWS_AT_EACH_END) {
                kept.add(row);
            } else if (!kept.get(kept.size() - 1).equals(gap)) {
                kept.add(gap);
            }
        }
        kept.addAll(rows.subList(rows.size() - ROWS_AT_EACH_END, rows.size()));
        return kept;
    }

    private static boolean hasSucceeded(Progress progress) {
        return progress.status() == Status.SUCCEEDED;
    }
}
