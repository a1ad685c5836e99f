package io.etltrail.batch.internal.batch6;

import io.etltrail.BreachException;
import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.internal.BatchIntegration;
import io.etltrail.batch.internal.transactions.UnauditedError;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tracks the open runs and steps of one {@code EtlTrail}, keyed by the identity of their Batch executions. Every
 * callback may be called more than once, and none lets an exception of ours reach the job.
 */
public final class ExecutionTracker implements BatchIntegration.JobTracker {

    private final Integration integration;
    private final Attacher attacher;
    private final DeltaLoads deltaLoads;
    private final JobRecovery recovery;
    private final Map<BatchExecution, RunTracker> runs = new ConcurrentHashMap<>();
    private final Map<BatchExecution, StepTracker> steps = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("ThreadLocalUsage") // Two trails may follow one job.
    private final ThreadLocal<@Nullable StepTracker> onThisThread = new ThreadLocal<>();

    /** Unregisters the lookup that finds a worker thread's step. The lookup is registered only while a step is open. */
    private @Nullable Runnable removeThreadFinder;

    private ExecutionTracker(Integration integration) {
        this.integration = integration;
        attacher = new Attacher(this);
        deltaLoads = new DeltaLoads(attacher);
        recovery = new JobRecovery(this, attacher, integration.recovery());
        guard(BatchBinding::checkVersion);
    }

    public static ExecutionTracker of(EtlTrail trail) {
        return trail.integration().shared(ExecutionTracker.class, ExecutionTracker::new);
    }

    @Override
    public void addDeltaLoads(Supplier<List<DeltaLoad<?>>> loads) {
        deltaLoads.add(loads);
    }

    @Override
    public void attach(Object jobOrStep) {
        guard(() -> attacher.attach(jobOrStep));
    }

    @Override
    public void recoverJobs() {
        guard(recovery::checkAll);
    }

    /** Runs crash recovery for a job, and ignores any other object. */
    public void recover(Object job) {
        if (job instanceof Job && !(job instanceof ScopedObject)) {
            guard(() -> recovery.checkBeforeLaunch(job, null));
        }
    }

    @Override
    public @Nullable Object launch(MethodInvocation call) throws Throwable {
        for (Object argument : call.getArguments()) {
            if (argument instanceof Job || argument instanceof Step) {
                attach(argument);
            }
        }
        return recovery.launch(call);
    }

    boolean owns(UUID runId) {
        return runs.values().stream().anyMatch(run -> run.owns(runId));
    }

    boolean isRestarting(String job) {
        return runs.values().stream().anyMatch(run -> run.isRestartOf(job));
    }

    @Override
    public void repositoryUpdated(Object entity, Object repository) {
        if (entity instanceof JobExecution execution) {
            BatchJob job = new BatchJob(execution);
            guard(() -> {
                if (job.batchStatus() == BatchStatus.STARTED && job.steps().isEmpty() && job.onRelease(() -> {})) {
                    startIfNew(job, (JobRepository) repository);
                }
            });
        }
    }

    void attachStepsOf(AbstractJob job) {
        guard(() -> attacher.attachStepsOf(job));
    }

    public Object manualItemListener() {
        return new ItemListener(() -> {
            StepTracker step = currentStep();
            if (step == null || step.shape().followsItems()) {
                return null;
            }
            // The chunks of a multi-threaded step can be told apart only by the chunk listener that attaching adds.
            boolean isChunkOfAWorker =
                    !step.isOwnThread() && TransactionSynchronizationManager.isSynchronizationActive();
            return isChunkOfAWorker && step.shape().step().get() == null ? null : step;
        });
    }

    void jobStarted(BatchJob job, @Nullable JobRepository repository) {
        guard(() -> {
            // Child jobs are attached only now that the job starts, and they died with it, so check them too.
            if (startIfNew(job, repository).isRestart() && repository != null) {
                recovery.checkAll();
            }
        });
    }

    /** Batch calls this without a preceding start if it rejects the job's parameters. */
    void jobEnded(BatchJob job) {
        guard(() -> {
            RunTracker run = startIfNew(job, null);
            guard(run::enforceExpectations);
            if (!run.endsOnRelease()) {
                end(job);
            }
        });
    }

    /** Throws only when the step must fail: a watermark cannot be read, or strict mode has lost log entries. */
    void stepStarted(BatchStep execution, StepShape shape) {
        if (steps.containsKey(execution)) {
            return;
        }
        guard(() -> {
            StepTracker outer = onThisThread.get();
            StepTracker step = runOf(execution, shape).startStep(execution, shape, outer);
            steps.put(execution, step);
            onThisThread.set(step);
            updateThreadFinder();
            step.endsOnRelease(execution.onRelease(() -> guard(() -> end(execution))));
        });
        StepTracker step = steps.get(execution);
        if (step != null) {
            UnauditedError.throwIfUnaudited(step.scope());
            step.run().openWindows(step);
        }
    }

    /**
     * Throws if the step's input file is not new. It runs after all {@code beforeStep} listeners, because one of them
     * may choose the file.
     */
    void stepIsPrepared(BatchStep execution) {
        StepTracker step = steps.get(execution);
        if (step == null) {
            return;
        }
        step.run().noteWhereReaderStarts(step);
        if (step.scope().wantsNewInput()) {
            try {
                InputFiles.requireNew(step.scope(), step.shape());
            } catch (BreachException refused) {
                throw refused;
            } catch (RuntimeException | Error e) {
                // Either the reader cannot be created, which Batch is about to report, or its files are checked later,
                // as it reads them.
            }
        }
    }

    void stepEnded(BatchStep execution) {
        guard(() -> {
            StepTracker step = steps.get(execution);
            if (step != null) {
                step.guard(() -> step.run().enforceExpectations(step));
            }
            if (step != null && !step.endsOnRelease()) {
                end(execution);
            }
        });
    }

    /**
     * Returns the step of the calling thread. The step's own thread has it in a thread-local, and worker threads find
     * it through Batch's step context.
     */
    @Nullable
    StepTracker currentStep() {
        StepTracker own = onThisThread.get();
        if (own != null) {
            return own;
        }
        StepContext context = StepSynchronizationManager.getContext();
        return context == null ? null : steps.get(new BatchStep(context.getStepExecution()));
    }

    void tellCurrentStep(Consumer<StepTracker> event) {
        StepTracker step = currentStep();
        if (step != null) {
            step.guard(() -> event.accept(step));
        }
    }

    void listenerThrew(StepExecution execution, RuntimeException error) {
        StepTracker step = steps.get(new BatchStep(execution));
        if (step != null) {
            step.guard(() -> step.scope().denySuccess(error));
            step.guard(() -> step.run().enforceExpectations(step));
        }
    }

    Integration integration() {
        return integration;
    }

    DeltaLoads deltaLoads() {
        return deltaLoads;
    }

    /** Returns true only on the first call for a topic, so that each warning is given once. */
    boolean isFirstReportOf(String topic) {
        return reported.add(topic);
    }

    void guard(Runnable tracking) {
        try {
            tracking.run();
        } catch (RuntimeException | Error e) {
            StepTracker step = onThisThread.get();
            if (step != null) {
                step.fault(e);
            } else if (isFirstReportOf(e.getClass().getName())) {
                integration.warn("A job could not be followed in full, and goes on: ", e);
            }
        }
    }

    private RunTracker startIfNew(BatchJob job, @Nullable JobRepository repository) {
        RunTracker run = runs.get(job);
        if (run == null) {
            run = RunTracker.start(this, job, repository, onThisThread.get());
            runs.put(job, run);
            run.endsOnRelease(job.onRelease(() -> guard(() -> end(job))));
        }
        return run;
    }

    /** A remote worker has a copy of its job's execution, whose context names the run. */
    private RunTracker runOf(BatchStep step, StepShape shape) {
        BatchJob job = step.job();
        RunTracker run = runs.get(job);
        if (run != null) {
            return run;
        }
        RunReference reference = RunReference.in(job);
        if (reference == null || !reference.isOf(job)) {
            run = startIfNew(job, shape.repository());
            run.startedBy(step);
            return run;
        }
        return runs.values().stream()
                .filter(open -> open.scope().id().equals(reference.runId()))
                .findFirst()
                .orElseGet(() -> RunTracker.join(this, job, reference, step));
    }

    private void end(BatchJob job) {
        RunTracker run = runs.remove(job);
        if (run != null) {
            // End the steps whose afterStep never reached us, because another listener threw first.
            run.openSteps().forEach(step -> end(step.execution()));
            run.end();
            recovery.jobEnds(run.isRestart());
        }
    }

    private void end(BatchStep execution) {
        StepTracker step = steps.remove(execution);
        if (step == null) {
            return;
        }
        try {
            step.run().endStep(step);
        } finally {
            if (onThisThread.get() == step) {
                step.leaveThread();
                leave(step);
            }
            updateThreadFinder();
        }
        if (step.run().endsWith(execution)) {
            runs.remove(execution.job());
            step.run().end();
        }
    }

    private synchronized void updateThreadFinder() {
        if (!steps.isEmpty() && removeThreadFinder == null) {
            removeThreadFinder = integration.findThreadsWith(this::currentRecords);
        } else if (steps.isEmpty() && removeThreadFinder != null) {
            removeThreadFinder.run();
            removeThreadFinder = null;
        }
    }

    private @Nullable RecordTracker currentRecords() {
        StepTracker step = currentStep();
        return step == null ? null : step.records();
    }

    private void leave(StepTracker step) {
        if (step.outer() == null) {
            onThisThread.remove();
        } else {
            onThisThread.set(step.outer());
        }
    }
}
