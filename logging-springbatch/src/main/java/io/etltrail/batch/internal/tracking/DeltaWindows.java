package io.etltrail.batch.internal.tracking;

import io.etltrail.Count;
import io.etltrail.Status;
import io.etltrail.Window;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.internal.scope.RunScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Opens the windows of a job's delta loads, and carries them over a restart. */
final class DeltaWindows {

    /** In the job's context: the last run that has stored its windows. */
    private static final String HOLDER = "etltrail.windows";

    /** In the job's context: the steps that have failed and not succeeded since, one on each line. */
    private static final String UNFINISHED = "etltrail.unfinished";

    private static final String POSITION = ".read.count";

    private final BatchJob job;
    private final RunScope run;
    private final Runnable saveContext;
    private final boolean inherited;

    DeltaWindows(BatchJob job, RunScope run, Runnable saveContext) {
        this.job = job;
        this.run = run;
        this.saveContext = saveContext;
        UUID holder = job.contextValue(HOLDER) instanceof String id ? UUID.fromString(id) : null;
        inherited = holder != null;
        run.windows().inheritFrom(holder);
        run.windows().onOpen(() -> {
            job.putInContext(HOLDER, run.id().toString());
            saveContext.run();
        });
    }

    /** Throws if the store or the source cannot be read. */
    void open(StepTracker step, List<DeltaLoad<?>> loads) {
        if (inherited) {
            run.windows().resume();
        }
        for (DeltaLoad<?> load : loads) {
            if (load.step().equals(step.execution().name())
                    && (load.job() == null || load.job().equals(job.name()))) {
                Window<?> window = window(step, load);
                job.putInContext(load.watermark().name() + ".from", window.from());
                job.putInContext(load.watermark().name() + ".to", window.to());
                step.readsWindow();
                saveContext.run();
            }
        }
        if (step.isInWindow() && resumesByPosition(step)) {
            run.windows()
                    .hold("the reader of '" + step.execution().name() + "' resumed by counting rows, which skips"
                            + " some if the source has changed meanwhile");
        }
    }

    synchronized void stepEnded(StepTracker step) {
        BatchStep execution = step.execution();
        if (step.workerName() != null) {
            // Of workers in other processes, this one knows only Batch's sums.
            run.windows()
                    .rejectedElsewhere(
                            Math.max(0, execution.skipCount() - run.totals().orZero(Count.REJECTED)));
            if (!step.hasLocalSteps() && execution.dropsItems()) {
                run.windows().hold("the workers of '" + execution.name() + "' read more rows than they accounted for");
            }
        }
        List<String> unfinished = unfinished();
        boolean changed = unfinished.remove(execution.name());
        if (step.scope().status() != Status.SUCCEEDED && !execution.isPartition()) {
            changed = unfinished.add(execution.name());
        }
        if (changed) {
            job.putInContext(UNFINISHED, String.join("\n", unfinished));
        }
    }

    /** A restart may have no step left to run. If resuming fails, the watermark stays, which is safe. */
    synchronized void jobEnds(boolean completed) {
        // Batch does not run a step again whose failure was routed to another step.
        if (completed && !unfinished().isEmpty()) {
            run.windows().hold("the step '" + unfinished().get(0) + "' failed, and has not succeeded since");
        }
        try {
            if (inherited) {
                run.windows().resume();
            }
        } catch (RuntimeException e) {
            run.warning("The window of the resumed run could not be read: "
                    + run.redactor().rootCause(e));
        }
        if (completed) {
            job.removeFromContext(HOLDER);
            job.removeFromContext(UNFINISHED);
        }
    }

    private List<String> unfinished() {
        return new ArrayList<>(
                job.contextValue(UNFINISHED) instanceof String names
                        ? names.lines().toList()
                        : List.of());
    }

    private static <T extends Comparable<? super T>> Window<T> window(StepTracker step, DeltaLoad<T> load) {
        return step.scope().window(load.watermark(), load.newest());
    }

    /**
     * A row that changes leaves the window, and every row after it moves up by one. Only a paging reader that stopped
     * between two pages resumes by key.
     */
    private static boolean resumesByPosition(StepTracker step) {
        for (Map.Entry<String, Object> entry : step.execution().contextEntries()) {
            if (entry.getKey().endsWith(POSITION) && entry.getValue() instanceof Number read && read.longValue() > 0) {
                Object reader = step.shape().reader();
                if (reader == null
                        || !Members.is(reader, "JdbcPagingItemReader")
                        || read.longValue() % ((Number) Members.get(reader, "getPageSize")).longValue() != 0) {
                    return true;
                }
            }
        }
        return false;
    }
}
