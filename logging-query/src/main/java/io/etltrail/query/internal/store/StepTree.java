package io.etltrail.query.internal.store;

import io.etltrail.query.StepInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts a run's steps in the order of their tree: each after its parent, and siblings in the order of their start. */
final class StepTree {
    private static final String ROOT = "";
    private static final Comparator<StepInfo> BY_START = Comparator.comparing(
                    (StepInfo step) -> step.progress().startedAt(), Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparingInt(StepInfo::detailId);

    private StepTree() {}

    /** A step whose parent has not arrived yet is placed at the top level. */
    static List<StepInfo> inOrder(List<StepInfo> steps) {
        Set<String> ids = steps.stream().map(StepInfo::stepId).collect(Collectors.toSet());
        Map<String, List<StepInfo>> children = steps.stream()
                .sorted(BY_START)
                .collect(Collectors.groupingBy(step ->
                        step.parentStepId() != null && ids.contains(step.parentStepId()) ? step.parentStepId() : ROOT));
        List<StepInfo> ordered = new ArrayList<>();
        Deque<StepInfo> waiting = new ArrayDeque<>();
        pushAll(waiting, children.getOrDefault(ROOT, List.of()), 0);
        while (!waiting.isEmpty()) {
            StepInfo step = waiting.pop();
            ordered.add(step);
            pushAll(waiting, children.getOrDefault(step.stepId(), List.of()), step.depth() + 1);
        }
        return List.copyOf(ordered);
    }

    private static void pushAll(Deque<StepInfo> waiting, List<StepInfo> steps, int depth) {
        for (int i = steps.size() - 1; i >= 0; i--) {
            StepInfo step = steps.get(i);
            waiting.push(new StepInfo(
                    step.stepId(),
                    step.detailId(),
                    step.parentStepId(),
                    depth,
                    step.name(),
                    step.partitionOf(),
                    step.progress()));
        }
    }
}
