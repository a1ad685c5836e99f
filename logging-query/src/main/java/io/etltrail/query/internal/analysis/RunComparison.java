package io.etltrail.query.internal.analysis;

import io.etltrail.query.Comparison;
import io.etltrail.query.Comparison.StepPair;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.TimeSpent;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.store.StepQueries;
import io.etltrail.spi.TableUse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the steps of two runs, and finds what explains the difference in time. */
public final class RunComparison {
    private static final class Node {
        final String name;
        final String fullName;
        final int depth;
        final List<Node> inside = new ArrayList<>();

        @Nullable
        TimedStep first;

        @Nullable
        TimedStep second;

        Node(String name, String fullName, int depth) {
            this.name = name;
            this.fullName = fullName;
            this.depth = depth;
        }

        long changeMs() {
            return ms(second) - ms(first);
        }

        StepPair toPair() {
            TimedStep slower = changeMs() > 0 ? second : first;
            return new StepPair(
                    name,
                    fullName,
                    depth,
                    first == null ? null : first.progress(),
                    second == null ? null : second.progress(),
                    changeMs(),
                    slower == null ? new TimeSpent(null, null) : slower.timeAbove(changeMs() > 0 ? first : second));
        }
    }

    private record Slot(Node parent, String name, int repeat) {}

    private final Node root = new Node("", "", -1);
    private final Map<Slot, Node> nodes = new HashMap<>();
    private final long changeMs;

    private RunComparison(long changeMs) {
        this.changeMs = changeMs;
    }

    public static Comparison of(StepQueries steps, RunInfo first, RunInfo second) {
        RunComparison runs = new RunComparison(
                second.progress().msSoFarOrZero() - first.progress().msSoFarOrZero());
        runs.add(steps, first, (node, step) -> node.first = step);
        runs.add(steps, second, (node, step) -> node.second = step);
        long betweenSteps = runs.changeMs - (runs.msInSteps(node -> node.second) - runs.msInSteps(node -> node.first));
        return new Comparison(
                first,
                second,
                runs.changeMs,
                betweenSteps,
                flatten(runs.root).map(Node::toPair).toList(),
                runs.explanation(betweenSteps).map(Node::toPair).orElse(null));
    }

    private void add(StepQueries steps, RunInfo run, BiConsumer<Node, TimedStep> side) {
        Map<Integer, List<TableUse>> tables = steps.tables(run);
        Map<Integer, Node> latestAtDepth = new HashMap<>();
        Map<Slot, Integer> repeats = new HashMap<>();
        StepOutline outline = new StepOutline(steps.of(run));
        for (StepInfo step : outline.steps()) {
            Node parent = latestAtDepth.getOrDefault(step.depth() - 1, root);
            int repeat = repeats.merge(new Slot(parent, step.name(), 0), 1, Integer::sum);
            Node node = nodes.computeIfAbsent(new Slot(parent, step.name(), repeat), slot -> {
                Node added = new Node(step.name(), outline.nameOf(step), step.depth());
                parent.inside.add(added);
                return added;
            });
            side.accept(node, new TimedStep(step.progress(), tables.getOrDefault(step.detailId(), List.of())));
            latestAtDepth.put(step.depth(), node);
        }
    }

    /** The time in which at least one step was running. A step with no known start is taken to have run alone. */
    private long msInSteps(Function<Node, @Nullable TimedStep> side) {
        List<Progress> steps = root.inside.stream()
                .map(side)
                .filter(Objects::nonNull)
                .map(TimedStep::progress)
                .sorted(Comparator.comparing(Progress::startedAt, Comparator.nullsFirst(Comparator.naturalOrder())))
                .toList();
        long total = 0;
        long coveredUntil = Long.MIN_VALUE;
        for (Progress step : steps) {
            if (step.startedAt() == null) {
                total += step.msSoFarOrZero();
            } else {
                long start = step.startedAt().toEpochMilli();
                long end = start + step.msSoFarOrZero();
                total += Math.max(0, end - Math.max(start, coveredUntil));
                coveredUntil = Math.max(coveredUntil, end);
            }
        }
        return total;
    }

    /**
     * Finds the step whose duration changed most in the same direction as the run's. If a nested step accounts for more
     * than half of that change, it takes that one. There is none if the time between the steps changed more.
     */
    private Optional<Node> explanation(long betweenStepsMs) {
        Optional<Node> found = largest(root.inside)
                .filter(node -> Math.abs(node.changeMs()) >= betweenStepsMs * Long.signum(changeMs));
        while (found.isPresent()) {
            long whole = Math.abs(found.get().changeMs());
            Optional<Node> inner = largest(found.get().inside).filter(node -> 2 * Math.abs(node.changeMs()) > whole);
            if (inner.isEmpty()) {
                break;
            }
            found = inner;
        }
        return found;
    }

    private Optional<Node> largest(List<Node> siblings) {
        return siblings.stream()
                .filter(node -> node.changeMs() * Long.signum(changeMs) > 0)
                .sorted(Comparator.comparingLong(node -> -Math.abs(node.changeMs())))
                .filter(node -> siblings.stream()
                        .noneMatch(other -> !other.equals(node) && outlasts(inSlowerRun(other), inSlowerRun(node))))
                .findFirst();
    }

    private @Nullable TimedStep inSlowerRun(Node node) {
        return changeMs > 0 ? node.second : node.first;
    }

    /**
     * Whether the other step ran in parallel for most of this step and ended later. If so, this step did not delay the
     * run.
     */
    private static boolean outlasts(@Nullable TimedStep other, @Nullable TimedStep step) {
        Instant start = step == null ? null : step.progress().startedAt();
        Instant otherStart = other == null ? null : other.progress().startedAt();
        if (start == null || otherStart == null) {
            return false;
        }
        long lead = Duration.between(start, otherStart).toMillis();
        return lead < ms(step) / 2 && lead + ms(other) > ms(step);
    }

    private static Stream<Node> flatten(Node parent) {
        return parent.inside.stream().flatMap(node -> Stream.concat(Stream.of(node), flatten(node)));
    }

    private static long ms(@Nullable TimedStep step) {
        return step == null ? 0 : step.progress().msSoFarOrZero();
    }
}
