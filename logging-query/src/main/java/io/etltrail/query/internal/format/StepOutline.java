package io.etltrail.query.internal.format;

import io.etltrail.Counts;
import io.etltrail.query.StepInfo;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's steps as a tree: what is inside each, and a name that tells it from the others. */
public final class StepOutline {
    private static final int MOST_NAMES_IN_A_PATH = 5;
    private static final String SEPARATOR = " / ";

    private final List<StepInfo> steps;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<Integer, StepInfo> byDetailId = new HashMap<>();
    private final Map<String, Integer> usesOfName = new HashMap<>();

    /** The steps come in the order of their tree. */
    public StepOutline(List<StepInfo> steps) {
        this.steps = steps;
        for (StepInfo step : steps) {
            positions.put(step.stepId(), positions.size());
            byDetailId.put(step.detailId(), step);
            usesOfName.merge(step.name(), 1, Integer::sum);
        }
    }

    public List<StepInfo> steps() {
        return steps;
    }

    public Optional<StepInfo> byId(@Nullable String stepId) {
        return Optional.ofNullable(positions.get(stepId)).map(steps::get);
    }

    public Optional<StepInfo> byDetailId(int detailId) {
        return Optional.ofNullable(byDetailId.get(detailId));
    }

    /** The step, and after it all that are inside it. */
    public List<StepInfo> subtree(StepInfo step) {
        int start = Objects.requireNonNull(positions.get(step.stepId()));
        int end = start + 1;
        while (end < steps.size() && steps.get(end).depth() > step.depth()) {
            end++;
        }
        return steps.subList(start, end);
    }

    /** The step, and after it those around it, from the inside out. */
    public Stream<StepInfo> outwards(StepInfo step) {
        return Stream.iterate(
                        Optional.of(step),
                        Optional::isPresent,
                        each -> each.flatMap(inner -> byId(inner.parentStepId())))
                .map(Optional::orElseThrow);
    }

    /** With those of the steps inside it. */
    public Counts countsOf(StepInfo step) {
        return subtree(step).stream()
                .map(each -> each.progress().counts())
                .reduce(Counts.UNKNOWN, Counts::plus)
                .asTotal();
    }

    /** Its name, after as many of those around it as it takes to be unique: "worker:partition7 / write". */
    public String nameOf(StepInfo step) {
        Deque<String> path = new ArrayDeque<>();
        for (StepInfo each : outwards(step).limit(MOST_NAMES_IN_A_PATH).toList()) {
            path.push(each.name());
            if (usesOfName.getOrDefault(each.name(), 0) == 1) {
                break;
            }
        }
        return String.join(SEPARATOR, path);
    }

    /** The name that it shares with the same step of all other partitions: "worker / write". Empty outside partitions. */
    public Optional<String> sharedNameOf(StepInfo step) {
        Deque<String> path = new ArrayDeque<>();
        for (StepInfo each : outwards(step).limit(MOST_NAMES_IN_A_PATH).toList()) {
            path.push(Objects.requireNonNullElse(each.partitionOf(), each.name()));
            if (each.partitionOf() != null) {
                return Optional.of(String.join(SEPARATOR, path));
            }
        }
        return Optional.empty();
    }
}
