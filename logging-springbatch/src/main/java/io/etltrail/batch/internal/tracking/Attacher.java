package io.etltrail.batch.internal.tracking;

import io.etltrail.batch.internal.tracking.StepShape.Place;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;

/**
 * Walks a job's flows and steps, and registers our listeners on each, once. Batch's listener lists are not
 * thread-safe, so this is done under one lock and before the step first runs.
 */
final class Attacher {

    private static final Set<String> ENTRY_METHODS = Set.of("execute", "start", "resume", "handle");

    private final Tracker tracker;
    private final Binding binding;
    private final Object items;
    private final Object chunks;
    private final Supplier<Object> retries;

    // Weak, since jobs may be built at run time. Jobs and steps are equal only to themselves.
    private final Set<Object> jobs = Collections.newSetFromMap(new WeakHashMap<>());
    private final Set<Object> startedJobs = Collections.newSetFromMap(new WeakHashMap<>());
    private final Map<Object, StepShape> steps = new WeakHashMap<>();

    Attacher(Tracker tracker, Binding binding) {
        this.tracker = tracker;
        this.binding = binding;
        items = binding.itemListener(tracker::currentStep);
        chunks = binding.chunkListener(tracker::currentStep);
        retries = () -> binding.retryListener(tracker::currentStep);
    }

    synchronized void attach(Object node) {
        new Walk().visit(node, null);
    }

    /** Done as the job starts, when its flows are complete. */
    synchronized void attachStepsOf(Object job) {
        startedJobs.add(job);
        Walk walk = new Walk();
        Place top = Place.topOf(String.valueOf(Members.call(job, "getName")));
        Members.list(Members.field(job, "steps")).forEach(step -> walk.visit(step, top));
        walk.visit(Members.field(job, "flow"), top);
    }

    synchronized List<String> jobNames() {
        return namesOf(jobs);
    }

    synchronized List<String> stepNames() {
        return namesOf(steps.keySet());
    }

    /** The steps of a job that has not started may be unknown. */
    synchronized boolean allJobsHaveStarted() {
        return startedJobs.containsAll(jobs);
    }

    private static List<String> namesOf(Set<Object> jobsOrSteps) {
        return jobsOrSteps.stream()
                .map(each -> String.valueOf(Members.call(each, "getName")))
                .toList();
    }

    private synchronized void attachTarget(@Nullable Object target, @Nullable Place place) {
        new Walk().visit(target, place);
    }

    private final class Walk {

        private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

        /** The place is null until the walk starts from a job. */
        void visit(@Nullable Object node, @Nullable Place place) {
            if (node == null || !visited.add(node)) {
                return;
            }
            if (node instanceof Advised proxy) {
                visitWhenCalled(proxy, place);
            } else if (Members.is(node, "AbstractJob")) {
                if (jobs.add(node)) {
                    Members.call(
                            node, "registerJobExecutionListener", binding.scopeListener(new Hook(tracker, node, null)));
                }
            } else if (Members.is(node, "AbstractStep")) {
                visitStep(node, place);
            } else if (Members.is(node, "Flow")) {
                if (Members.is(node, "SimpleFlow")) {
                    Members.call(node, "afterPropertiesSet"); // A flow has no states until it is initialised.
                }
                Place inside = place == null ? null : place.inFlow(String.valueOf(Members.call(node, "getName")));
                Members.list(Members.call(node, "getStates")).forEach(state -> visit(state, inside));
            } else if (Members.is(node, "StepHolder")) {
                visit(Members.call(node, "getStep"), place);
            } else if (Members.is(node, "FlowHolder")) {
                Members.list(Members.call(node, "getFlows")).forEach(flow -> visit(flow, place));
            }
        }

        private void visitStep(Object step, @Nullable Place place) {
            StepShape shape = steps.get(step);
            if (shape == null) {
                shape = StepShape.of(step, registerItemListeners(step));
                steps.put(step, shape);
                Members.call(
                        step, "registerStepExecutionListener", binding.scopeListener(new Hook(tracker, null, shape)));
            }
            if (place != null) {
                shape.places().put(place.job(), place);
            }
            if (Members.is(step, "FlowStep")) {
                String name = String.valueOf(Members.call(step, "getName"));
                visit(Members.field(step, "flow"), place == null ? null : new Place(place.job(), name, List.of()));
            } else if (Members.is(step, "JobStep")) {
                visit(Members.field(step, "job"), null);
            } else if (Members.is(step, "PartitionStep")) {
                visit(Members.field(step, "partitionHandler"), null);
            }
        }
    }

    /** Tells whether the step's items can now be followed. */
    private boolean registerItemListeners(Object step) {
        if (Members.is(step, "ChunkOrientedStep")) {
            for (String kind : List.of("ItemRead", "ItemProcess", "ItemWrite", "Skip")) {
                Members.call(step, "register" + kind + "Listener", items);
            }
            Members.call(step, "registerRetryListener", retries.get());
            return true;
        }
        if (!Members.is(step, "TaskletStep")) {
            return false;
        }
        Members.call(step, "registerChunkListener", chunks);
        Object tasklet = Members.call(step, "getTasklet");
        Object provider = Members.field(tasklet, "chunkProvider");
        Object processor = Members.field(tasklet, "chunkProcessor");
        if (provider == null
                || processor == null
                || !Members.is(provider, "SimpleChunkProvider")
                || !Members.is(processor, "SimpleChunkProcessor")) {
            return false;
        }
        Members.call(provider, "registerListener", items);
        Members.call(processor, "registerListener", items);
        return true;
    }

    /** Making a scoped bean early could break it: its definition may read what an earlier step has yet to store. */
    private void visitWhenCalled(Advised proxy, @Nullable Place place) {
        boolean advised = List.of(proxy.getAdvisors()).stream()
                .anyMatch(advisor -> advisor.getAdvice() instanceof Lazy lazy
                        && lazy.attacher() == this
                        && Objects.equals(lazy.place(), place));
        if (!advised && !proxy.isFrozen()) {
            proxy.addAdvice(0, new Lazy(this, place, target -> tracker.guard(() -> attachTarget(target, place))));
        }
    }

    private record Lazy(Attacher attacher, @Nullable Place place, Consumer<@Nullable Object> attach)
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
