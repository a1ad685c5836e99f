package io.etltrail.batch.internal.tracking;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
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

    // Weak, since jobs may be built at run time. Jobs and steps are equal only to themselves.
    private final Set<Object> jobs = Collections.newSetFromMap(new WeakHashMap<>());
    private final Map<Object, StepShape> steps = new WeakHashMap<>();

    Attacher(Tracker tracker, Binding binding) {
        this.tracker = tracker;
        this.binding = binding;
        items = binding.itemListener(tracker::currentStep);
        chunks = binding.chunkListener(tracker::currentStep);
    }

    synchronized void attach(Object node) {
        new Walk().visit(node, null);
    }

    /** Done as the job starts, when its flows are complete. */
    synchronized void attachStepsOf(Object job) {
        Walk walk = new Walk();
        Members.list(Members.field(job, "steps")).forEach(step -> walk.visit(step, null));
        walk.visit(Members.field(job, "flow"), null);
    }

    private synchronized void attachTarget(@Nullable Object target, @Nullable String holder) {
        new Walk().visit(target, holder);
    }

    private final class Walk {

        private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

        /** The holder is the name of the FlowStep that the node is in. */
        void visit(@Nullable Object node, @Nullable String holder) {
            if (node == null || !visited.add(node)) {
                return;
            }
            if (node instanceof Advised proxy) {
                visitWhenCalled(proxy, holder);
            } else if (Members.is(node, "AbstractJob")) {
                if (jobs.add(node)) {
                    Members.call(
                            node, "registerJobExecutionListener", binding.scopeListener(new Hook(tracker, node, null)));
                }
            } else if (Members.is(node, "AbstractStep")) {
                visitStep(node, holder);
            } else if (Members.is(node, "Flow")) {
                if (Members.is(node, "SimpleFlow")) {
                    Members.call(node, "afterPropertiesSet"); // A flow has no states until it is initialised.
                }
                Members.list(Members.call(node, "getStates")).forEach(state -> visit(state, holder));
            } else if (Members.is(node, "StepHolder")) {
                visit(Members.call(node, "getStep"), holder);
            } else if (Members.is(node, "FlowHolder")) {
                Members.list(Members.call(node, "getFlows")).forEach(flow -> visit(flow, holder));
            }
        }

        private void visitStep(Object step, @Nullable String holder) {
            StepShape shape = steps.get(step);
            if (shape == null) {
                shape = StepShape.of(step, registerItemListeners(step));
                steps.put(step, shape);
                Members.call(
                        step, "registerStepExecutionListener", binding.scopeListener(new Hook(tracker, null, shape)));
            }
            if (holder != null) {
                shape.holders().add(holder);
            }
            if (Members.is(step, "FlowStep")) {
                visit(Members.field(step, "flow"), String.valueOf(Members.call(step, "getName")));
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
    private void visitWhenCalled(Advised proxy, @Nullable String holder) {
        boolean advised = List.of(proxy.getAdvisors()).stream()
                .anyMatch(advisor -> advisor.getAdvice() instanceof Lazy lazy && lazy.attacher() == this);
        if (!advised && !proxy.isFrozen()) {
            proxy.addAdvice(0, new Lazy(this, target -> tracker.guard(() -> attachTarget(target, holder))));
        }
    }

    private record Lazy(Attacher attacher, Consumer<@Nullable Object> attach) implements MethodInterceptor {

        @Override
        public @Nullable Object invoke(MethodInvocation call) throws Throwable {
            if (ENTRY_METHODS.contains(call.getMethod().getName())) {
                attach.accept(call.getThis());
            }
            return call.proceed();
        }
    }
}
