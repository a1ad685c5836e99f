package io.etltrail.query.internal.analysis;

import io.etltrail.internal.Text;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepFailure;
import io.etltrail.query.StepInfo;
import io.etltrail.query.TimeSpent;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.spi.TableUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the step in which a run failed, and the one that took longest. */
public final class RunAnalysis {
    private static final int ERRORS_SEARCHED = 100;

    /** Steps of plain SQL may lack their times. */
    private static final Comparator<StepInfo> BY_END = Comparator.comparing(
                    (StepInfo step) -> step.progress().endedAt(), Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparingInt(StepInfo::detailId);

    private RunAnalysis() {}

    public static RunDetails of(Queries queries, RunInfo run) {
        List<StepInfo> steps = queries.steps().of(run);
        Map<Integer, List<TableUse>> tables = queries.steps().tables(run);
        Function<StepInfo, TimeSpent> timeSpent =
                step -> new TimedStep(step.progress(), tables.getOrDefault(step.detailId(), List.of())).timeSpent();
        Set<String> parents = steps.stream()
                .map(StepInfo::parentStepId)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        // A step's time includes that of its nested steps, so a parent counts only if its own phases or tables explain
        // its time.
        Optional<StepInfo> slowest = steps.stream()
                .filter(step -> !parents.contains(step.stepId())
                        || !timeSpent.apply(step).isUnexplained())
                .max(Comparator.comparingLong(step -> step.progress().msSoFarOrZero()));
        StepInfo failedStep = failedStep(queries, run, steps);
        List<StepFailure> failures = failures(new StepOutline(steps), failedStep);
        return new RunDetails(
                run,
                steps,
                tables,
                failedStep,
                failedStep == null ? List.of() : failures.get(0).steps(),
                failures.subList(failedStep == null ? 0 : 1, failures.size()),
                slowest.orElse(null),
                slowest.map(timeSpent).orElse(new TimeSpent(null, null)));
    }

    /** Groups the failed steps by their error. The error that failed the run comes first. */
    private static List<StepFailure> failures(StepOutline outline, @Nullable StepInfo failedStep) {
        List<StepInfo> failed = new ArrayList<>(outline.steps());
        failed.removeIf(step -> step.progress().error() == null);
        Set<String> passedOn = new HashSet<>();
        for (StepInfo step : failed) {
            outline.byId(step.parentStepId())
                    .filter(parent -> Objects.equals(
                            parent.progress().rootCause(), step.progress().rootCause()))
                    .ifPresent(parent -> passedOn.add(parent.stepId()));
        }
        failed.removeIf(step -> passedOn.contains(step.stepId()) || step.equals(failedStep));
        if (failedStep != null) {
            failed.add(0, failedStep);
        }
        Map<String, List<StepInfo>> byError = failed.stream()
                .collect(Collectors.groupingBy(
                        step -> String.valueOf(step.progress().error()), LinkedHashMap::new, Collectors.toList()));
        return byError.entrySet().stream()
                .map(each -> new StepFailure(each.getKey(), List.copyOf(each.getValue())))
                .toList();
    }

    /**
     * Finds the innermost step that has the run's root cause. It compares root causes, because an error may be wrapped
     * again at each level. Among sibling steps it takes the last to end, because the run continued after the others.
     */
    private static @Nullable StepInfo failedStep(Queries queries, RunInfo run, List<StepInfo> steps) {
        String cause = run.progress().rootCause();
        List<StepInfo> alike = steps.stream()
                .filter(step -> cause != null && cause.equals(step.progress().rootCause()))
                .toList();
        int top = alike.stream().mapToInt(StepInfo::depth).min().orElse(0);
        Optional<StepInfo> inner =
                alike.stream().filter(step -> step.depth() == top).max(BY_END);
        StepInfo found = null;
        while (inner.isPresent() && !wasTolerated(inner.get(), found, queries, run, steps)) {
            found = inner.get();
            String id = found.stepId();
            inner = alike.stream()
                    .filter(step -> id.equals(step.parentStepId()))
                    .max(BY_END);
        }
        return found;
    }

    /**
     * Whether the step's failure was caught, and the enclosing step or run then failed by itself with the same text.
     *
     * <p>An exception is logged as an event only once, where it arose. So if the enclosing scope also has that event,
     * it has thrown its own exception. This does not hold if another step failed in between, because only the latest
     * exception is recognized again. Nor does it hold for a partition, because the manager waits for all of them and
     * may then throw the error of any.
     */
    private static boolean wasTolerated(
            StepInfo step, @Nullable StepInfo around, Queries queries, RunInfo run, List<StepInfo> steps) {
        List<StepInfo> failedSince = steps.stream()
                .filter(other -> other.progress().error() != null && !endsBefore(other, step))
                .toList();
        Set<String> parents = failedSince.stream()
                .map(other -> String.valueOf(other.parentStepId()))
                .collect(Collectors.toSet());
        return step.partitionOf() == null
                && failedSince.stream()
                                .filter(other -> !parents.contains(other.stepId()))
                                .count()
                        == 1
                && queries.events().errorsOf(run, around, ERRORS_SEARCHED).stream()
                        .map(event -> Text.firstLine(String.valueOf(event.message())))
                        .anyMatch(line -> line.equals(run.progress().rootCause()));
    }

    private static boolean endsBefore(StepInfo first, StepInfo second) {
        Instant end = first.progress().endedAt();
        Instant start = second.progress().startedAt();
        return first.detailId() < second.detailId() && start != null && end != null && !end.isAfter(start);
    }
}
