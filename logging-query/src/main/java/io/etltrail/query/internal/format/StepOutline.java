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

/** A run's steps as a tree. It finds nested and enclosing steps, and gives each step a unique name. */
public final class StepOutline {
    private static final int MOST_NAMES_IN_A_PATH = 5;
    private static final String SEPARATOR = " / ";

    private final List<StepInfo> steps;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<Integer, StepInfo> byDetailId = new HashMap<>();
    private final Map<String, Integer> usesOfName = new HashMap<>();

    /** The steps must be in tree order. */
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

    /** The step, followed by its enclosing steps from the innermost to the outermost. */
    public Stream<StepInfo> outwards(StepInfo step) {
        return Stream.iterate(
                        Optional.of(step),
                        Optional::isPresent,
                        each -> each.flatMap(inner -> byId(inner.parentStepId())))
                .map(Optional::orElseThrow);
    }

    /** The step's counts, including those of its nested steps. */
    public Counts countsOf(StepInfo step) {
        return subtree(step).stream()
                .map(each -> each.progress().counts())
                .reduce(Counts.UNKNOWN, Counts::plus)
                .asTotal();
    }

    /**
     * The step's name, prefixed with as many enclosing steps as make it unique, such as "worker:partition7 / write".
     */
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

    /**
     * The name that the step shares with the same step in all other partitions, such as "worker / write". Empty if the
     * step is not in a partition.
     */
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
