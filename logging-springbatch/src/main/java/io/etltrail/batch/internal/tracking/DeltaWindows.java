package io.etltrail.batch.internal.tracking;

import io.etltrail.Window;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.internal.scope.RunScope;
import java.util.List;
import java.util.Map;

/** Opens the windows of a job's delta loads, and carries them over a restart. */
final class DeltaWindows {

    /** In the job's context: spares every other restart a call to the store. */
    private static final String HAS_WINDOWS = "etltrail.windows";

    private static final String POSITION = ".read.count";

    private final BatchJob job;
    private final RunScope run;
    private final Runnable saveContext;
    private final boolean inherited;

    DeltaWindows(BatchJob job, RunScope run, Runnable saveContext) {
        this.job = job;
        this.run = run;
        this.saveContext = saveContext;
        inherited = job.contextValue(HAS_WINDOWS) != null;
        run.windows().onOpen(() -> job.putInContext(HAS_WINDOWS, "true"));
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

    /** A restart may have no step left to run. If this fails, the watermark stays, which is safe. */
    void resumeAtEnd() {
        try {
            if (inherited) {
                run.windows().resume();
            }
        } catch (RuntimeException e) {
            run.warning("The window of the resumed run could not be read: "
                    + run.redactor().rootCause(e));
        }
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
