package io.etltrail.query;

import io.etltrail.spi.TableUse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run with its steps and their tables.
 *
 * @param steps in tree order: each after its parent, and siblings in the order in which they started
 * @param tables by the detail id of their step
 * @param failedStep the innermost step in which the run's error arose; null if it arose outside all steps
 * @param stepsOfCause the failed step, and the others in which the same error arose
 * @param otherFailures every other error that ended a step, in the order of the tree
 * @param slowestStep the step whose own work took longest
 * @param slowestStepsTime the phase and the table that explain the time of that step
 */
public record RunDetails(
        RunInfo run,
        List<StepInfo> steps,
        Map<Integer, List<TableUse>> tables,
        @Nullable StepInfo failedStep,
        List<StepInfo> stepsOfCause,
        List<StepFailure> otherFailures,
        @Nullable StepInfo slowestStep,
        TimeSpent slowestStepsTime) {

    /** The tables that a step has read or written, in the order of their names. */
    public List<TableUse> tablesOf(StepInfo step) {
        return tables.getOrDefault(step.detailId(), List.of());
    }
}
