package io.etltrail.batch.internal.batch6;

import io.etltrail.batch.internal.batch6.StepShape.StepLocation;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowHolder;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.StepHolder;
import org.springframework.batch.core.step.item.SimpleChunkProcessor;
import org.springframework.batch.core.step.item.SimpleChunkProvider;
import org.springframework.batch.core.step.tasklet.TaskletStep;

/**
 * Walks a job's flows and steps, and registers our listeners on each, once. Batch's listener lists are not
 * thread-safe, so this is done under one lock and before the step first runs.
 */
final class Attacher {

    private static final Set<String> ENTRY_METHODS = Set.of("execute", "start", "resume", "handle");

    private final ExecutionTracker tracker;
    private final ItemListener items;

    // Weak, since jobs may be built at run time. Jobs and steps are equal only to themselves.
    private final Set<AbstractJob> jobs = Collections.newSetFromMap(new WeakHashMap<>());
    private final Set<AbstractJob> startedJobs = Collections.newSetFromMap(new WeakHashMap<>());
    private final Map<AbstractStep, StepShape> steps = new WeakHashMap<>();

    Attacher(ExecutionTracker tracker) {
        this.tracker = tracker;
        items = new ItemListener(tracker::currentStep);
    }

    synchronized void attach(Object node) {
        new Walk().visit(node, null);
    }

    /** Called when the job starts, because only then are its flows complete. */
    synchronized void attachStepsOf(AbstractJob job) {
        startedJobs.add(job);
        Walk walk = new Walk();
        StepLocation top = StepLocation.topOf(job.getName());
        if (PrivateField.JOB_STEPS.of(job) instanceof Collection<?> inOrder) {
            inOrder.forEach(step -> walk.visit(step, top));
        }
        walk.visit(PrivateField.JOB_FLOW.of(job), top);
    }

    synchronized List<AbstractJob> jobs() {
        return List.copyOf(jobs);
    }

    synchronized List<String> jobNames() {
        return jobs.stream().map(job -> String.valueOf(job.getName())).toList();
    }

    synchronized List<String> stepNames() {
        return steps.keySet().stream()
                .map(step -> String.valueOf(step.getName()))
                .toList();
    }

    /** Until every job has started, {@link #stepNames} may be incomplete. */
    synchronized boolean allJobsHaveStarted() {
        return startedJobs.containsAll(jobs);
    }

    private synchronized void attachTarget(@Nullable Object target, @Nullable StepLocation location) {
        new Walk().visit(target, location);
    }

    private final class Walk {

        private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

        /** The location is null until the walk starts from a job. */
        void visit(@Nullable Object node, @Nullable StepLocation location) {
            if (node == null || !visited.add(node)) {
                return;
            }
            if (node instanceof Advised proxy) {
                visitWhenCalled(proxy, location);
            } else if (node instanceof AbstractJob job) {
                if (jobs.add(job)) {
                    job.registerJobExecutionListener(new ScopeListener(tracker, job, null));
                }
            } else if (node instanceof AbstractStep step) {
                visitStep(step, location);
            } else if (node instanceof Flow flow) {
                initialize(flow);
                StepLocation inside = location == null ? null : location.inFlow(flow.getName());
                List.copyOf(flow.getStates()).forEach(state -> visit(state, inside));
            } else if (node instanceof StepHolder holder) {
                visit(holder.getStep(), location);
            } else if (node instanceof FlowHolder holder) {
                holder.getFlows().forEach(flow -> visit(flow, location));
            }
        }

        private void visitStep(AbstractStep step, @Nullable StepLocation location) {
            StepShape shape = steps.get(step);
            if (shape == null) {
                shape = StepShape.of(step, registerItemListeners(step));
                steps.put(step, shape);
                step.registerStepExecutionListener(new ScopeListener(tracker, null, shape));
                StepListenerGuard.install(step, tracker);
            }
            if (location != null) {
                shape.locations().put(location.job(), location);
            }
            visit(
                    PrivateField.STEP_FLOW.of(step),
                    location == null ? null : new StepLocation(location.job(), step.getName(), List.of()));
            visit(PrivateField.CHILD_JOB.of(step), null);
            visit(PrivateField.PARTITION_HANDLER.of(step), null);
        }
    }

    /** A flow has no states until it is initialised. */
    private static void initialize(Flow flow) {
        try {
            if (flow instanceof SimpleFlow simple) {
                simple.afterPropertiesSet();
            }
        } catch (Exception e) {
            throw new IllegalStateException("The flow '" + flow.getName() + "' is not valid.", e);
        }
    }

    /** Returns whether the item listener could be registered on the step. */
    @SuppressWarnings({"removal", "deprecation"}) // Version 6 deprecates the tasklet engine.
    private boolean registerItemListeners(AbstractStep step) {
        if (!(step instanceof TaskletStep tasklets)) {
            return BatchVersion.listenToChunkEngine(step, items, () -> tracker.tellCurrentStep(StepTracker::retried));
        }
        BatchVersion.beforeEachChunk(tasklets, chunk -> tracker.tellCurrentStep(current -> current.chunkBegins(chunk)));
        if (PrivateField.TASKLET_PROVIDER.of(tasklets.getTasklet()) instanceof SimpleChunkProvider<?> provider
                && PrivateField.TASKLET_PROCESSOR.of(tasklets.getTasklet())
                        instanceof SimpleChunkProcessor<?, ?> processor) {
            provider.registerListener(items);
            processor.registerListener(items);
            return true;
        }
        return false;
    }

    /**
     * Attaches the proxy's target when it is first executed. Creating a scoped bean earlier could break it, because its
     * definition may read a value that an earlier step has yet to store.
     */
    private void visitWhenCalled(Advised proxy, @Nullable StepLocation location) {
        boolean advised = List.of(proxy.getAdvisors()).stream()
                .anyMatch(advisor -> advisor.getAdvice() instanceof AttachOnCall advice
                        && advice.attacher() == this
                        && Objects.equals(advice.location(), location));
        if (!advised && !proxy.isFrozen()) {
            proxy.addAdvice(
                    0, new AttachOnCall(this, location, target -> tracker.guard(() -> attachTarget(target, location))));
        }
    }

    private record AttachOnCall(Attacher attacher, @Nullable StepLocation location, Consumer<@Nullable Object> attach)
            implements MethodInterceptor {

        @Override
        public @Nullable Object invoke(MethodInvocation call) throws Throwable {
            if (ENTRY_METHODS.contains(call.getMethod().getName())) {
                attach.accept(call.getThis());
            }
            return call.proceed();
        }
    }
}
