package io.etltrail.batch.internal.batch6;

import io.etltrail.BreachException;
import io.etltrail.Count;
import io.etltrail.Status;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.integration.TrackedRun;
import io.etltrail.integration.TrackedScope;
import io.etltrail.integration.TrackedStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.repository.JobRepository;

/** Tracks one job execution: it starts and ends the run, and puts each step under its real parent. */
final class RunTracker {

    private static final String MANAGER_OF = "etltrail.manager.";

    private final ExecutionTracker tracker;
    private final BatchJob job;
    private final TrackedRun scope;
    private final @Nullable JobRepository repository;
    private final boolean owned;
    private final Mdc mdc;
    private final LateSteps lateSteps;
    private final DeltaWindows windows;
    private final List<StepTracker> open = new CopyOnWriteArrayList<>();
    private volatile boolean isRestart;
    private volatile boolean endsOnRelease;
    private volatile @Nullable BatchStep firstStep;

    private RunTracker(
            ExecutionTracker tracker,
            BatchJob job,
            TrackedRun scope,
            @Nullable JobRepository repository,
            @Nullable StepTracker caller,
            boolean owned) {
        this.tracker = tracker;
        this.job = job;
        this.scope = scope;
        this.repository = repository;
        this.owned = owned;
        mdc = Mdc.put(scope.id().toString(), null);
        windows = new DeltaWindows(job, scope, this::saveContext, caller == null ? null : caller.run().windows);
        lateSteps = new LateSteps(tracker, job, scope, repository, windows);
    }

    /** A job that is launched on the thread of a step, as by a JobStep, is a child of that step's run. */
    static RunTracker start(
            ExecutionTracker tracker, BatchJob job, @Nullable JobRepository repository, @Nullable StepTracker caller) {
        TrackedRun.Launcher launcher = launcher(tracker, job);
        RunReference resumed = RunReference.in(job);
        if (resumed != null) {
            launcher.restartOf(resumed.runId());
        }
        if (caller != null) {
            launcher.calledBy(caller.scope());
        }
        TrackedRun scope = launcher.start();
        new RunReference(scope.id(), String.valueOf(job.id()), scope.startedAt()).putInto(job);
        RunTracker run = new RunTracker(tracker, job, scope, repository, caller, true);
        run.isRestart = resumed != null;
        run.saveContext();
        BatchExpectations.inherit(job, scope);
        return run;
    }

    /** Joins a run that another process owns, in order to log one of its steps. */
    static RunTracker join(ExecutionTracker tracker, BatchJob job, RunReference reference, BatchStep step) {
        TrackedRun scope = launcher(tracker, job).join(reference.runId(), reference.startedAt());
        RunTracker run = new RunTracker(tracker, job, scope, null, null, false);
        run.startedBy(step);
        return run;
    }

    private static TrackedRun.Launcher launcher(ExecutionTracker tracker, BatchJob job) {
        TrackedRun.Launcher launcher = tracker.integration()
                .job(job.name())
                .attribute("batch.job_instance_id", job.raw().getJobInstance().getId())
                .attribute("batch.job_execution_id", job.id());
        BatchVersion.parameters(job.raw()).forEach(launcher::parameter);
        return launcher;
    }

    TrackedRun scope() {
        return scope;
    }

    boolean endsOnRelease() {
        return endsOnRelease;
    }

    void endsOnRelease(boolean arranged) {
        endsOnRelease = arranged;
    }

    /** Notes that the job has no listener of ours, and was detected only through this step. */
    void startedBy(BatchStep step) {
        firstStep = step;
    }

    /** Whether the end of this step is the only signal that this process has finished with the run. */
    boolean endsWith(BatchStep step) {
        return step.equals(firstStep) && !endsOnRelease;
    }

    /** The innermost first. */
    List<StepTracker> openSteps() {
        List<StepTracker> steps = new ArrayList<>(open);
        Collections.reverse(steps);
        return steps;
    }

    StepTracker startStep(BatchStep execution, StepShape shape, @Nullable StepTracker outer) {
        lateSteps.followed(execution);
        String partitionOf = partitionOf(execution, shape);
        StepTracker parent = parentOf(partitionOf, shape, outer);
        UUID remoteParent = parent == null ? remoteManagerOf(partitionOf) : null;
        TrackedStep step = (parent == null ? scope : parent.scope())
                .startStep(
                        execution.name(),
                        scope.now(),
                        shape.locationIn(job.name()).flows(),
                        partitionOf,
                        remoteParent);
        StepTracker started = new StepTracker(tracker.integration(), this, execution, shape, step, parent, outer);
        open.add(started);
        BatchExpectations.inherit(execution, step);
        if (started.readerPosition().wasSaved()) {
            step.resumesAtSavedPlace();
        }
        String worker = started.workerName();
        if (worker != null) {
            step.managesPartitionsOf(worker);
            job.context().put(MANAGER_OF + worker, step.id().toString());
        }
        if (RemoteWorkers.note(job, shape, scope.id()) || worker != null) {
            saveContext();
        }
        if (isRestart && tracker.integration().recovery().isEnabled()) {
            saveInheritedContext(execution, shape.repository());
        }
        return started;
    }

    /**
     * Saves the context that a restarted step has inherited. The chunk engine of Batch 6.0 saves it only with the first
     * chunk, so after a second crash before that, the next restart would begin at the first row.
     */
    private static void saveInheritedContext(BatchStep step, @Nullable JobRepository repository) {
        try {
            if (repository != null) {
                repository.updateExecutionContext(step.raw());
            }
        } catch (RuntimeException e) {
            // The repository is down. The step itself will fail on that next.
        }
    }

    /** Returns false for a partition whose manager had no listener of ours, since it may be running in any process. */
    static boolean runsInKnownProcess(BatchJob job, BatchStep step) {
        return !step.isNamedLikeAPartition() || job.context().containsKey(MANAGER_OF + workerNamedIn(job, step));
    }

    boolean isRestart() {
        return isRestart;
    }

    boolean isRestartOf(String jobName) {
        return isRestart && job.name().equals(jobName);
    }

    boolean owns(UUID runId) {
        return owned && scope.id().equals(runId);
    }

    void openWindows(StepTracker step) {
        if (owned) {
            List<DeltaLoad<?>> loads = tracker.deltaLoads().of(job, step.execution());
            if (!loads.isEmpty()) {
                // Log the steps that have already ended before the window opens, or they could hold its watermark.
                tracker.guard(() -> lateSteps.catchUp(openSteps()));
            }
            windows.open(step, loads);
        }
    }

    void enforceExpectations() {
        if (BatchExpectations.enforce(job, scope, () -> lateSteps.logThoseIn(null))) {
            saveContext();
        }
    }

    /** Runs after all {@code beforeStep} listeners, because one of them may set the reader up. */
    void noteWhereReaderStarts(StepTracker step) {
        try {
            if (isRestart) {
                step.readerPosition().reportIfUnsaved(step.scope(), step.shape());
            }
        } catch (RuntimeException | Error e) {
            // The reader cannot be created, which Batch is about to report.
        }
    }

    /** Does not save the step's context, because Batch does that next. */
    void enforceExpectations(StepTracker step) {
        boolean hadCompleted = step.execution().endStatus() == Status.SUCCEEDED;
        BatchExpectations.enforce(step.execution(), step.scope(), () -> settle(step));
        if (hadCompleted && step.execution().endStatus() == Status.FAILED && step.followsItems()) {
            step.readerPosition().rewindTo(step.scope().counts().orZero(Count.READ), step.shape());
        }
    }

    void endStep(StepTracker step) {
        open.remove(step);
        BatchStep execution = step.execution();
        settle(step);
        end(
                step.scope(),
                execution,
                step.scope().hasInnerTrouble()
                        && execution.containsSteps()
                        && !(execution.failure() instanceof BreachException));
        if (owned) {
            windows.stepEnded(step);
        }
    }

    private void settle(StepTracker step) {
        if (!step.beginSettling()) {
            return;
        }
        BatchStep execution = step.execution();
        if (execution.containsSteps()) {
            tracker.guard(() -> lateSteps.logThoseIn(step));
        }
        if (step.hasRemoteWorkers()) {
            scope.noteOtherWriters();
        }
        tracker.guard(step::settle);
        if (!step.followsItems()) {
            lateSteps.warnIfItemsWereMissed(execution, step.scope());
        }
    }

    void end() {
        try {
            if (owned) {
                tracker.guard(() -> lateSteps.logThoseIn(null));
                tracker.guard(() -> tracker.deltaLoads().warnOfUnused(job, scope));
                endOwnRun();
            }
        } finally {
            mdc.restore();
            if (!owned) {
                scope.leave();
            }
        }
    }

    private void endOwnRun() {
        BatchExecution decisive = job.endTime() == null && firstStep != null ? firstStep : job;
        windows.jobEnds(decisive.endStatus() == Status.SUCCEEDED);
        if (decisive.endStatus() == Status.SUCCEEDED) {
            // Batch 5 runs a completed job without parameters again as the same instance, and that is no restart.
            RunReference.removeFrom(job);
            saveContext();
        }
        end(scope, decisive, false);
    }

    /** A manager's own exception says only that a worker failed, so the worker's reason is the better one. */
    private static void end(TrackedScope container, BatchExecution execution, boolean innerReasonIsBetter) {
        Throwable failure = execution.failure();
        Status status = execution.endStatus();
        ExitStatuses.log(execution, container);
        if (status == Status.SUCCEEDED) {
            if (failure != null) {
                container.warning("It completed in spite of ", failure);
            }
            container.complete();
        } else if (status == Status.STOPPED) {
            container.stop();
        } else if (failure == null || innerReasonIsBetter) {
            container.fail(execution.endReason());
        } else {
            container.fail(failure);
        }
    }

    /** The name of the worker step, if the execution is one of its partitions. */
    private @Nullable String partitionOf(BatchStep execution, StepShape shape) {
        if (!execution.isNamedLikeAPartition() || execution.name().equals(shape.name())) {
            return null;
        }
        boolean isPartition = !owned || shape.name() != null || execution.startedUnderAManager();
        return isPartition ? workerNamedIn(job, execution) : null;
    }

    /** A worker's own name may have a colon, so the names that the managers have noted come first. */
    private static String workerNamedIn(BatchJob job, BatchStep partition) {
        String name = partition.name();
        for (int colon = name.lastIndexOf(':'); colon > 0; colon = name.lastIndexOf(':', colon - 1)) {
            if (job.context().containsKey(MANAGER_OF + name.substring(0, colon))) {
                return name.substring(0, colon);
            }
        }
        return partition.nameBeforeColon();
    }

    private @Nullable StepTracker parentOf(@Nullable String worker, StepShape shape, @Nullable StepTracker outer) {
        if (outer != null && outer.run() == this) {
            return outer;
        }
        StepTracker manager = worker != null
                ? latestOpen(step -> worker.equals(step.workerName())
                        || worker.equals(step.execution().name()))
                : null;
        return manager != null
                ? manager
                : latestOpen(step -> step.scope()
                                .nameWithoutPartition()
                                .equals(shape.locationIn(job.name()).enclosing())
                        || (worker != null && step.execution().isOfType(PartitionStep.class)));
    }

    private @Nullable UUID remoteManagerOf(@Nullable String worker) {
        return !owned && worker != null && job.context().get(MANAGER_OF + worker) instanceof String id
                ? UUID.fromString(id)
                : null;
    }

    private @Nullable StepTracker latestOpen(Predicate<StepTracker> wanted) {
        return openSteps().stream().filter(wanted).findFirst().orElse(null);
    }

    /** Batch saves the job's context only after a step, which is too late for remote workers and for a kill. */
    private void saveContext() {
        if (repository != null) {
            try {
                repository.updateExecutionContext(job.raw());
            } catch (RuntimeException e) {
                // The repository is down. The job itself will fail on that next.
            }
        }
    }
}
