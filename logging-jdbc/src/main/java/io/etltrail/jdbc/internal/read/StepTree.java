package io.etltrail.jdbc.internal.read;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts a run's steps in the order of their tree: each after its parent. */
public final class StepTree {

    private static final String ROOT = "";

    /** A step, and how many steps it is inside. */
    public record Node(StepInfo step, int depth) {}

    private StepTree() {}

    /** A step whose parent has not arrived yet stands at the top. */
    public static List<Node> of(List<StepInfo> steps) {
        Set<String> ids = steps.stream().map(StepInfo::stepId).collect(Collectors.toSet());
        Map<String, List<StepInfo>> children = new HashMap<>();
        for (StepInfo step : steps) {
            String parent =
                    step.parentStepId() != null && ids.contains(step.parentStepId()) ? step.parentStepId() : ROOT;
            children.computeIfAbsent(parent, id -> new ArrayList<>()).add(step);
        }
        List<Node> ordered = new ArrayList<>();
        Deque<Node> waiting = new ArrayDeque<>();
        pushAll(waiting, children.getOrDefault(ROOT, List.of()), 0);
        while (!waiting.isEmpty()) {
            Node node = waiting.pop();
            ordered.add(node);
            pushAll(waiting, children.getOrDefault(node.step().stepId(), List.of()), node.depth() + 1);
        }
        return ordered;
    }

    /** The innermost step that failed with this error. */
    public static Optional<StepInfo> sourceOf(String error, List<Node> steps) {
        return steps.stream()
                .filter(node -> error.equals(node.step().progress().error()))
                .reduce((outer, inner) -> inner.depth() > outer.depth() ? inner : outer)
                .map(Node::step);
    }

    private static void pushAll(Deque<Node> waiting, List<StepInfo> steps, int depth) {
        for (int i = steps.size() - 1; i >= 0; i--) {
            waiting.push(new Node(steps.get(i), depth));
        }
    }
}
