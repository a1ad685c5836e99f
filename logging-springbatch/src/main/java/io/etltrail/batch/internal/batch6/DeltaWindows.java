package io.etltrail.batch.internal.batch6;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.Window;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.integration.TrackedRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;

/**
 * Opens the windows of a job's delta loads, carries them over to a restart, and holds their watermarks when a row may
 * have been missed. Every step that runs while a window is open is checked, including those of child jobs, because any
 * of them may be reading that window.
 */
final class DeltaWindows {

    /** The key, in the job's context, of the last run that has stored its windows. */
    private static final String STORED_BY = "etltrail.windows";

    /**
     * The key, in the job's context, of the steps that have failed and not succeeded since. The value has one line for
     * each: the run's id, a space and the step's name.
     */
    private static final String UNFINISHED = "etltrail.unfinished";

    /**
     * The key under which the tasklet engine saves how many items of a chunk it has committed one by one. A restart
     * skips that many.
     */
    private static final String OFFSET_IN_CHUNK = "ChunkMonitor.OFFSET";

    private final BatchJob job;
    private final TrackedRun run;
    private final Runnable saveContext;
    private final @Nullable DeltaWindows ofCaller;
    private final boolean inherited;
    private final Set<StepTracker> resumedByPosition = ConcurrentHashMap.newKeySet();
    private final Map<StepTracker, Long> positionsAtStart = new ConcurrentHashMap<>();

    DeltaWindows(BatchJob job, TrackedRun run, Runnable saveContext, @Nullable DeltaWindows ofCaller) {
        this.job = job;
        this.run = run;
        this.saveContext = saveContext;
        this.ofCaller = ofCaller;
        UUID storedBy = job.context().get(STORED_BY) instanceof String id ? UUID.fromString(id) : null;
        inherited = storedBy != null;
        run.inheritWindowsFrom(storedBy);
        run.onWindowsStored(() -> {
            if (job.context().get(STORED_BY) == null && ofCaller == null) {
                job.context().remove(UNFINISHED); // Those steps failed before any window was open.
            }
            job.context().put(STORED_BY, run.id().toString());
            saveContext.run();
        });
    }

    /** Throws if the store or the source cannot be read. */
    void open(StepTracker step, List<DeltaLoad<?>> loads) {
        if (inherited) {
            run.resumeWindows();
        }
        for (DeltaLoad<?> load : loads) {
            Window<?> window = window(step, load);
            job.context().put(load.watermark().name() + ".from", window.from());
            job.context().put(load.watermark().name() + ".to", window.to());
            saveContext.run();
        }
        positionsAtStart.put(step, saved(step, ReaderPosition.ROWS));
        if (resumesByPosition(step)) {
            resumedByPosition.add(step);
        }
    }

    synchronized void stepEnded(StepTracker step) {
        BatchStep execution = step.execution();
        if (resumedByPosition.remove(step)) {
            hold("the reader of '" + execution.name() + "' resumed by counting rows, which skips some if the"
                    + " source has changed meanwhile");
        }
        if (hasSavedPositionPastUnwrittenRows(step)) {
            hold("the reader of '" + execution.name() + "' saved its place past rows that were not written");
        }
        // For remote partitions and remote chunks, this process has only Batch's totals.
        if (execution.raw().getSkipCount() > 0) {
            run.noteRejects(execution.name(), execution.raw().getSkipCount());
        }
        if (step.hasRemoteWorkers()) {
            checkUnseenReader(execution);
        } else if (execution.isChunkOriented() && !step.followsItems()) {
            checkBatchsCounts(execution);
        }
        noteEnd(execution, step.scope().status());
    }

    /**
     * Called for a step that had no listener of ours. Batch has already saved the job's context, so a change must be
     * saved here.
     */
    synchronized void lateStepEnded(BatchStep step) {
        if (step.isChunkOriented()) {
            checkUnseenReader(step);
        }
        if (noteEnd(step, step.endStatus())) {
            saveContext.run();
        }
    }

    /**
     * Also resumes the inherited windows, because a restart may have had no step left to run. If that fails, the
     * watermark does not advance, which is safe.
     */
    synchronized void jobEnds(boolean completed) {
        // Batch does not run a step again whose failure was routed to another step.
        if (completed && !unfinished().isEmpty()) {
            String[] runAndStep = unfinished().get(0).split(" ", 2);
            hold("the step '" + runAndStep[1] + "' failed in run " + runAndStep[0] + ", and has not succeeded since");
        }
        try {
            if (inherited) {
                run.resumeWindows();
            }
        } catch (RuntimeException e) {
            run.warning("The window of the resumed run could not be read: ", e);
        }
        if (completed) {
            job.context().remove(STORED_BY);
            job.context().remove(UNFINISHED);
        }
    }

    /**
     * Batch 6.0.0 and 6.0.1 save the reader's position even after a chunk has failed, so the restart skips that chunk.
     */
    private boolean hasSavedPositionPastUnwrittenRows(StepTracker step) {
        Long start = positionsAtStart.remove(step);
        Counts counts = step.scope().counts();
        long done = counts.orZero(Count.WRITTEN)
                + counts.orZero(Count.FILTERED)
                + step.execution().raw().getSkipCount();
        return start != null
                && step.scope().status() == Status.FAILED
                && done < counts.orZero(Count.READ)
                && done < saved(step, ReaderPosition.ROWS) - start;
    }

    private void checkUnseenReader(BatchStep step) {
        if (resumesWindows()) {
            hold("the step '" + step.name() + "' was not followed in a restart, and may have resumed by counting rows");
        }
        checkBatchsCounts(step);
    }

    private void checkBatchsCounts(BatchStep step) {
        if (step.dropsItems()) {
            hold("the step '" + step.name() + "' read more rows than it accounted for");
        }
    }

    /** Updates the list of unfinished steps, and returns whether the job's context has changed. */
    private boolean noteEnd(BatchStep step, Status status) {
        List<String> unfinished = unfinished();
        boolean changed = unfinished.removeIf(
                line -> line.substring(line.indexOf(' ') + 1).equals(step.name()));
        if (status != Status.SUCCEEDED && !(step.isNamedLikeAPartition() && step.startedUnderAManager())) {
            changed = unfinished.add(run.id() + " " + step.name());
        }
        if (changed) {
            job.context().put(UNFINISHED, String.join("\n", unfinished));
        }
        return changed;
    }

    private boolean resumesWindows() {
        return inherited || (ofCaller != null && ofCaller.resumesWindows());
    }

    private void hold(String because) {
        run.holdWatermarks(because);
    }

    private List<String> unfinished() {
        return new ArrayList<>(
                job.context().get(UNFINISHED) instanceof String names
                        ? names.lines().toList()
                        : List.of());
    }

    private static <T extends Comparable<? super T>> Window<T> window(StepTracker step, DeltaLoad<T> load) {
        return step.scope().window(load.watermark(), load.newest());
    }

    /**
     * Whether the restarted reader skips a number of rows to find its position. That can miss rows: a row that is
     * updated leaves the window, and every later row moves up by one. Only a paging reader that stopped between two
     * pages resumes by key instead, and only in a single-threaded step is that key certain to precede all the rows that
     * were rolled back.
     */
    private static boolean resumesByPosition(StepTracker step) {
        long read = saved(step, ReaderPosition.ROWS);
        if (saved(step, OFFSET_IN_CHUNK) > 0) {
            return true;
        } else if (read == 0) {
            return false;
        }
        return step.shape().mayReadOnThreads()
                || !(step.shape().reader() instanceof JdbcPagingItemReader<?> paging)
                || read % paging.getPageSize() != 0;
    }

    /** Returns the highest number in the step's context under a key with that suffix, or 0. */
    private static long saved(StepTracker step, String ending) {
        long highest = 0;
        for (Map.Entry<String, Object> entry : step.execution().context().entrySet()) {
            if (entry.getKey().endsWith(ending) && entry.getValue() instanceof Number number) {
                highest = Math.max(highest, number.longValue());
            }
        }
        return highest;
    }
}
