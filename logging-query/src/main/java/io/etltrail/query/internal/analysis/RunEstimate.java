package io.etltrail.query.internal.analysis;

import io.etltrail.Status;
import io.etltrail.query.Estimate;
import io.etltrail.query.Estimate.StepBasis;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.UsualRun;
import io.etltrail.query.internal.format.StepOutline;
import io.etltrail.query.internal.store.Queries;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Estimates a run's remaining time: the rest of its running step, plus the time after that step in the usual run. */
public final class RunEstimate {
    /** A step often starts slowly, so its rate is trusted only after 1/20 of its usual rows. */
    private static final int LEAST_SHARE = 20;

    private final UsualRun usual;
    private final StepOutline steps;
    private final StepOutline usualSteps;

    private RunEstimate(Queries queries, RunInfo run, UsualRun usual) {
        this.usual = usual;
        steps = new StepOutline(queries.steps().of(run));
        usualSteps = new StepOutline(queries.steps().of(usual.run()));
    }

    /**
     * There is no estimate for a restart, which does only a part of the work and so cannot be compared with whole runs.
     */
    public static Optional<Estimate> of(Queries queries, RunInfo run) {
        Long msSoFar = run.progress().msSoFar();
        if (run.status() != Status.RUNNING || run.restartOf() != null || msSoFar == null) {
            return Optional.empty();
        }
        return RunMeasures.usualRun(queries.runs(), run)
                .map(usual -> new RunEstimate(queries, run, usual).estimate(msSoFar));
    }

    /**
     * Among parallel steps, the one that ends last decides. A step without an estimate could be that one, so it wins.
     */
    private Estimate estimate(long msSoFar) {
        long left = usual.run().progress().msSoFarOrZero() - msSoFar;
        return steps.steps().stream()
                .filter(step -> step.depth() == 0 && step.progress().status() == Status.RUNNING)
                .flatMap(step -> usualOf(step).map(same -> from(step, same)).stream())
                .max(Comparator.comparingLong(each -> Objects.requireNonNullElse(each.msLeft(), Long.MAX_VALUE)))
                .orElseGet(() -> new Estimate(left > 0 ? left : null, usual, null));
    }

    /** Repeats of a step are paired in their order. */
    private Optional<StepInfo> usualOf(StepInfo step) {
        return topSteps(usualSteps, step.name()).stream()
                .skip(topSteps(steps, step.name()).indexOf(step))
                .findFirst()
                .filter(same -> same.progress().endedAt() != null);
    }

    private static List<StepInfo> topSteps(StepOutline outline, String name) {
        return outline.steps().stream()
                .filter(step -> step.depth() == 0 && step.name().equals(name))
                .toList();
    }

    private Estimate from(StepInfo step, StepInfo same) {
        long rows = Objects.requireNonNullElse(Progress.rowsIn(steps.countsOf(step)), 0L);
        long usualRows = Objects.requireNonNullElse(Progress.rowsIn(usualSteps.countsOf(same)), 0L);
        long ms = step.progress().msSoFarOrZero();
        long usualMs = same.progress().msSoFarOrZero();
        boolean byRate = rows < usualRows && rows * LEAST_SHARE >= usualRows;
        long left = byRate ? Math.round((double) ms * (usualRows - rows) / rows) : usualMs - ms;
        return new Estimate(
                byRate || left > 0 ? left + msAfter(same) : null,
                usual,
                new StepBasis(step.name(), rows, ms, usualRows, usualMs, byRate));
    }

    private long msAfter(StepInfo same) {
        Progress run = usual.run().progress();
        return run.endedAt() == null
                ? 0
                : Math.max(
                        0,
                        Duration.between(Objects.requireNonNull(same.progress().endedAt()), run.endedAt())
                                .toMillis());
    }
}
