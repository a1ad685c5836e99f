package io.etltrail.query;

import io.etltrail.Outcome;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which failed records to list: those that were rejected, rolled back, lost or left in doubt.
 *
 * @param run only this run and the runs that it launched; null for every run
 * @param job only this job, which applies if {@code run} is null; null for every job
 * @param step only the step with this name, which for partitions is the name of their worker step; null for every step
 * @param unresolvedOnly whether to list only unresolved failures, with the latest failure of each key
 * @param causeId the {@link Cause#id} of one cause, or null for all
 * @param outcomes only these outcomes. With null, a list has every outcome, while a reject file or a repair takes
 *     {@link #REJECTED_OR_LOST}.
 */
public record FailureFilter(
        @Nullable RunInfo run,
        @Nullable String job,
        @Nullable String step,
        boolean unresolvedOnly,
        @Nullable String causeId,
        @Nullable Set<Outcome> outcomes) {
    /**
     * The outcomes that are safe to load again. Rolled-back records are left out because a restart reads them again,
     * and records in doubt because they may already be in the target.
     */
    public static final Set<Outcome> REJECTED_OR_LOST = Set.of(Outcome.REJECTED, Outcome.LOST);

    public FailureFilter {
        if (outcomes != null) {
            outcomes = Set.copyOf(outcomes);
            if (outcomes.isEmpty() || !outcomes.stream().allMatch(Outcome::isFailure)) {
                throw new IllegalArgumentException(
                        "Choose among REJECTED, LOST, ROLLED_BACK and IN_DOUBT, not " + outcomes + ".");
            }
        }
    }

    public static FailureFilter of(RunInfo run) {
        return new FailureFilter(run, null, null, false, null, null);
    }

    /** Selects the failures of all runs of a job, or of all jobs if the name is null. */
    public static FailureFilter ofJob(@Nullable String job) {
        return new FailureFilter(null, job, null, false, null, null);
    }

    public FailureFilter unresolved() {
        return new FailureFilter(run, job, step, true, causeId, outcomes);
    }

    public FailureFilter withStep(@Nullable String name) {
        return new FailureFilter(run, job, name, unresolvedOnly, causeId, outcomes);
    }

    public FailureFilter withCause(@Nullable String id) {
        return new FailureFilter(run, job, step, unresolvedOnly, id, outcomes);
    }

    public FailureFilter withOutcomes(Set<Outcome> chosen) {
        return new FailureFilter(run, job, step, unresolvedOnly, causeId, chosen);
    }
}
