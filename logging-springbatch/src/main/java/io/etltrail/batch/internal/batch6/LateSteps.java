package io.etltrail.batch.internal.batch6;

import io.etltrail.Status;
import io.etltrail.integration.TrackedRun;
import io.etltrail.integration.TrackedScope;
import io.etltrail.integration.TrackedStep;
import io.etltrail.internal.Notices;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.repository.JobRepository;

/**
 * Logs the steps that had no listener of ours. They are logged after they have ended, with Batch's own times and
 * counts.
 */
final class LateSteps {

    /** The key, in a step's context, of the run in which the step has logged itself, perhaps in another process. */
    private static final String LOGGED_IN = "etltrail.logged";

    private final ExecutionTracker tracker;
    private final BatchJob job;
    private final TrackedRun run;
    private final @Nullable JobRepository repository;
    private final DeltaWindows windows;
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    LateSteps(
            ExecutionTracker tracker,
            BatchJob job,
            TrackedRun run,
            @Nullable JobRepository repository,
            DeltaWindows windows) {
        this.tracker = tracker;
        this.job = job;
        this.run = run;
        this.repository = repository;
        this.windows = windows;
    }

    void followed(BatchStep step) {
        logged.add(key(step));
        if (step.isNamedLikeAPartition()) {
            step.context().put(LOGGED_IN, run.id().toString());
        }
    }

    /** Logs the unlogged steps inside the given step, or all that remain if it is null. */
    void logThoseIn(@Nullable StepTracker enclosing) {
        log(job.steps(), enclosing);
    }

    /**
     * Logs all unlogged steps so far. It does nothing while one of them is still running, since that one may be the
     * manager of the others. The list of open steps starts with the innermost.
     */
    void catchUp(List<StepTracker> open) {
        List<BatchStep> steps = job.steps();
        if (steps.stream().allMatch(step -> step.endTime() != null || logged.contains(key(step)))) {
            open.forEach(enclosing -> log(steps, enclosing));
            log(steps, null);
        }
    }

    private synchronized void log(List<BatchStep> steps, @Nullable StepTracker enclosing) {
        List<BatchStep> late = steps.stream()
                .filter(step -> step.id() != null && !logged.contains(key(step)))
                .filter(step -> enclosing == null || isIn(enclosing, step))
                .map(this::newest)
                .filter(step -> isLate(step, enclosing))
                .sorted(Comparator.comparing(LateSteps::start))
                .toList();
        Deque<Map.Entry<BatchStep, TrackedStep>> started = new ArrayDeque<>();
        TrackedScope outer = enclosing == null ? run : enclosing.scope();
        TrackedScope manager = outer;
        for (BatchStep step : late) {
            String partitionOf = partitionOf(step, enclosing);
            TrackedScope parent = partitionOf != null ? manager : outer;
            TrackedStep scope = parent.startStep(step.name(), start(step), List.of(), partitionOf, null);
            started.push(Map.entry(step, scope));
            manager = step.isOfType(PartitionStep.class) ? scope : manager;
        }
        started.forEach(each -> end(each.getKey(), each.getValue()));
        late.forEach(windows::lateStepEnded);
    }

    void warnIfItemsWereMissed(BatchStep step, TrackedStep scope) {
        if (!step.isChunkOriented()) {
            return;
        }
        String advice =
                "The step '" + scope.nameWithoutPartition() + "' has Spring Batch's own counts and no record log,"
                        + " because its items could not be reached. Pass the step to EtlTrailListener.attach(step), or add"
                        + " .listener(listener).listener(listener.items()) to its builder.";
        if (tracker.isFirstReportOf(job.name() + "/" + scope.nameWithoutPartition())) {
            scope.warning(advice);
            Notices.warn(advice);
        }
    }

    private static @Nullable String partitionOf(BatchStep step, @Nullable StepTracker enclosing) {
        if (enclosing != null && enclosing.workerName() != null) {
            return enclosing.workerName();
        }
        return step.isNamedLikeAPartition() && step.startedUnderAManager() ? step.nameBeforeColon() : null;
    }

    private static boolean isIn(StepTracker enclosing, BatchStep step) {
        if (enclosing.workerName() != null) {
            return step.isNamedAfter(enclosing.workerName());
        }
        Instant started = step.startTime();
        return enclosing.execution().isOfType(FlowStep.class)
                && started != null
                && step.endTime() != null
                && !started.isBefore(start(enclosing.execution()));
    }

    private BatchStep newest(BatchStep step) {
        logged.add(key(step));
        BatchStep stored =
                repository != null && step.isNamedLikeAPartition() ? job.reload(repository, step.name()) : null;
        return stored != null && Objects.equals(stored.id(), step.id()) && step.failure() == null ? stored : step;
    }

    /**
     * Whether the step still needs to be logged. That excludes partitions that an earlier run completed, which Batch
     * also lists after a restart. It also excludes a partition that logged itself in another process, whose counts are
     * only passed on for its manager's expectations.
     */
    private boolean isLate(BatchStep step, @Nullable StepTracker enclosing) {
        if (step.startTime() == null || !Objects.equals(step.job().id(), job.id())) {
            return false;
        }
        boolean hasLoggedItself = run.id().toString().equals(step.context().get(LOGGED_IN));
        String worker = partitionOf(step, enclosing);
        if (hasLoggedItself && enclosing != null && worker != null) {
            enclosing.scope().partitionEndedElsewhere(worker, step.name(), step.counts(true));
        }
        return !hasLoggedItself;
    }

    private void end(BatchStep step, TrackedStep scope) {
        if (!step.containsSteps()) {
            scope.count(step.counts(true));
        }
        warnIfItemsWereMissed(step, scope);
        Instant end = Objects.requireNonNullElse(step.endTime(), run.now());

        Status status = step.endStatus();
        Throwable failure = status == Status.FAILED && !scope.hasInnerTrouble() ? step.failure() : null;
        ExitStatuses.log(step, scope);
        scope.end(status, failure, step.endReason(), end);
    }

    private static Instant start(BatchStep step) {
        return Objects.requireNonNull(step.startTime());
    }

    private static String key(BatchStep step) {
        return step.id() + " " + step.name();
    }
}
