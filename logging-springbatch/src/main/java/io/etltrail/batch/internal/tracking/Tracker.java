package io.etltrail.batch.internal.tracking;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.internal.Notices;
import io.etltrail.internal.scope.Engine;
import io.etltrail.internal.setup.Engines;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The open runs and steps of one trail, by the identity of their executions. Every callback may come more than once,
 * and none lets a fault of ours reach the job.
 */
public final class Tracker {

    private static final Set<Tracker> BUSY = ConcurrentHashMap.newKeySet();

    private final Engine engine;
    private final Binding binding;
    private final Attacher attacher;
    private final DeltaLoads deltaLoads;
    private final Map<Execution, RunTracker> runs = new ConcurrentHashMap<>();
    private final Map<Execution, StepTracker> steps = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("ThreadLocalUsage") // Two trails may follow one job.
    private final ThreadLocal<@Nullable StepTracker> onThisThread = new ThreadLocal<>();

    private Tracker(Engine engine, Binding binding) {
        this.engine = engine;
        this.binding = binding;
        attacher = new Attacher(this, binding);
        deltaLoads = new DeltaLoads(attacher);
    }

    public static Tracker of(EtlTrail trail, Binding binding) {
        return Engines.of(trail).attachment(Tracker.class, engine -> new Tracker(engine, binding));
    }

    public static @Nullable StepTracker anyCurrentStep() {
        for (Tracker tracker : BUSY) {
            StepTracker step = tracker.currentStep();
            if (step != null) {
                return step;
            }
        }
        return null;
    }

    public void addDeltaLoads(Supplier<List<DeltaLoad<?>>> loads) {
        deltaLoads.add(loads);
    }

    public void attach(Object jobOrStep) {
        guard(() -> attacher.attach(jobOrStep));
    }

    /** Catches the start of a job that nothing has attached us to, as its repository hears of it. */
    public void repositoryUpdated(Object entity, Object repository) {
        if (Members.is(entity, "JobExecution")) {
            BatchJob job = new BatchJob(entity);
            guard(() -> {
                if (job.batchStatus().equals("STARTED") && job.steps().isEmpty() && job.onRelease(() -> {})) {
                    startIfNew(job, repository);
                }
            });
        }
    }

    void attachStepsOf(Object job) {
        guard(() -> attacher.attachStepsOf(job));
    }

    public Object itemsByHand() {
        return binding.itemListener(() -> {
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

    void jobStarted(BatchJob job, @Nullable Object repository) {
        guard(() -> startIfNew(job, repository));
    }

    /** It comes without a start when the job's parameters are refused. */
    void jobEnded(BatchJob job) {
        guard(() -> {
            if (!startIfNew(job, null).endsOnRelease()) {
                end(job);
            }
        });
    }

    /** Throws only what must fail the step: a watermark that cannot be read, or a loss in strict mode. */
    void stepStarted(BatchStep execution, StepShape shape) {
        if (steps.containsKey(execution)) {
            return;
        }
        guard(() -> {
            StepTracker outer = onThisThread.get();
            StepTracker step = runOf(execution, shape).startStep(execution, shape, outer);
            steps.put(execution, step);
            onThisThread.set(step);
            synchronized (BUSY) {
                BUSY.add(this);
            }
            step.endsOnRelease(execution.onRelease(() -> guard(() -> end(execution))));
        });
        StepTracker step = steps.get(execution);
        if (step != null) {
            UnauditedError.throwIfUnaudited(step.scope());
            step.run().openWindows(step);
        }
    }

    void stepEnded(BatchStep execution) {
        guard(() -> {
            StepTracker step = steps.get(execution);
            if (step != null && !step.endsOnRelease()) {
                end(execution);
            }
        });
    }

    /** A step's own thread knows it for certain. Its workers have Batch's step context. */
    @Nullable
    StepTracker currentStep() {
        StepTracker own = onThisThread.get();
        if (own != null) {
            return own;
        }
        Object execution = binding.currentStepExecution();
        return execution == null ? null : steps.get(new BatchStep(execution));
    }

    Engine engine() {
        return engine;
    }

    DeltaLoads deltaLoads() {
        return deltaLoads;
    }

    Binding binding() {
        return binding;
    }

    /** True the first time that it is asked about a topic. */
    boolean isNews(String topic) {
        return reported.add(topic);
    }

    void guard(Runnable tracking) {
        try {
            tracking.run();
        } catch (RuntimeException | Error e) {
            StepTracker step = onThisThread.get();
            if (step != null) {
                step.fault(e);
            } else if (isNews(e.getClass().getName())) {
                Notices.warn("A job could not be followed in full, and goes on: "
                        + engine.options().redactor().errorWithStack(e));
            }
        }
    }

    private RunTracker startIfNew(BatchJob job, @Nullable Object repository) {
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
        RunMark mark = RunMark.in(job);
        if (mark == null || !mark.isOf(job)) {
            run = startIfNew(job, shape.repository());
            run.startedBy(step);
            return run;
        }
        return runs.values().stream()
                .filter(open -> open.scope().id().equals(mark.runId()))
                .findFirst()
                .orElseGet(() -> RunTracker.join(this, job, mark, step));
    }

    private void end(BatchJob job) {
        RunTracker run = runs.remove(job);
        if (run != null) {
            // A step whose own end never came to us, because another listener threw first.
            run.openSteps().forEach(step -> end(step.execution()));
            run.end();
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
                leave(step);
            }
            synchronized (BUSY) {
                if (steps.isEmpty()) {
                    BUSY.remove(this);
                }
            }
        }
        if (step.run().endsWith(execution)) {
            runs.remove(execution.job());
            step.run().end();
        }
    }

    private void leave(StepTracker step) {
        if (step.outer() == null) {
            onThisThread.remove();
        } else {
            onThisThread.set(step.outer());
        }
    }
}
