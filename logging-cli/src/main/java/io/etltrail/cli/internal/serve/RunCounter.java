package io.etltrail.cli.internal.serve;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.micrometer.internal.CumulativeMeters;
import io.etltrail.micrometer.internal.JobMeters;
import io.etltrail.micrometer.internal.StepMeters;
import io.etltrail.micrometer.internal.StoreGauges;
import io.etltrail.query.LogReader;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Adds each run to the timers and counters once, when it has ended. Sums over the whole store would be slow, and would
 * fall after a purge, which Prometheus takes for a restart followed by a flood of runs.
 */
final class RunCounter {

    /**
     * The first scrape counts this many of the latest runs. Later scrapes look back as far, because runs can be
     * committed in another order than that of their ids.
     */
    private static final int LOOK_BACK = 200;

    private final CumulativeMeters totals;
    private final TreeSet<Integer> seen = new TreeSet<>();
    private final Set<Integer> waiting = new HashSet<>();

    RunCounter(MeterRegistry registry) {
        totals = new CumulativeMeters(registry);
    }

    void catchUp(LogReader log) {
        List<Integer> arrived = seen.size() < LOOK_BACK
                ? log.masterIdsAbove(0, seen.isEmpty() ? LOOK_BACK : Integer.MAX_VALUE)
                : log.masterIdsAbove(seen.first(), Integer.MAX_VALUE);
        arrived.stream().filter(seen::add).forEach(waiting::add);
        while (seen.size() > LOOK_BACK) {
            seen.pollFirst();
        }
        List<RunInfo> found = log.runsByMasterId(List.copyOf(waiting));
        waiting.retainAll(new HashSet<>(found.stream().map(RunInfo::masterId).toList()));
        for (RunInfo run : found) {
            if (run.progress().status().hasEnded()) {
                count(run, log.steps(run), log.children(run));
                waiting.remove(run.masterId());
            }
        }
    }

    private void count(RunInfo run, List<StepInfo> steps, List<RunInfo> children) {
        Map<StepInfo, Counts> own = new HashMap<>();
        steps.forEach(step -> own.put(step, step.progress().counts()));
        for (RunInfo child : children) {
            // The store does not say which step launched the child. Assume the last step that started before it and
            // whose counts are at least the child's.
            steps.stream()
                    .filter(step -> startsNoLater(step.progress(), child.progress())
                            && includes(
                                    Objects.requireNonNull(own.get(step)),
                                    child.progress().counts()))
                    .reduce((earlier, later) -> later)
                    .ifPresent(step ->
                            own.computeIfPresent(step, (same, counts) -> StoreGauges.without(counts, List.of(child))));
        }
        JobMeters job = totals.job(run.job());
        job.ended(run.progress().status(), run.progress().elapsedMs());
        own.forEach((step, counts) -> {
            StepMeters meters = job.step(Objects.requireNonNullElse(step.partitionOf(), step.name()));
            meters.count(counts);
            if (step.progress().status().hasEnded()) {
                meters.ended(step.progress().status(), step.progress().elapsedMs());
            }
        });
    }

    private static boolean startsNoLater(Progress step, Progress child) {
        return step.startedAt() != null
                && child.startedAt() != null
                && !step.startedAt().isAfter(child.startedAt());
    }

    private static boolean includes(Counts step, Counts child) {
        return Stream.of(Count.values()).allMatch(count -> step.orZero(count) >= child.orZero(count));
    }
}
