package io.etltrail.batch;

import io.etltrail.EtlTrailException;
import io.etltrail.integration.Integration;
import io.etltrail.integration.RecordTracker;
import io.etltrail.repair.Attempt;
import io.etltrail.repair.Attempts;
import io.etltrail.repair.Repair;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.batch.infrastructure.item.ItemStreamReader;

/**
 * An item reader for Spring Batch 6 that returns the unresolved records of a {@link Repair}, so that the job's own
 * processor and writer load them again. It saves no position: a restart reads the records that are unresolved at that
 * time. Threads and partitions may share one reader.
 */
public final class RepairReader<T> implements ItemStreamReader<T> {
    private static final String NOT_FOLLOWED =
            "The log has not seen the last item of the RepairReader, so it could not tell"
                    + " what became of it. Make it the reader of a logged chunk step, with nothing that reads ahead around it.";

    private final Repair<T> repair;
    private final Map<RecordTracker, Attempts<T>> attempts = new ConcurrentHashMap<>();
    private final Map<RecordTracker, RuntimeException> faults = new ConcurrentHashMap<>();

    public RepairReader(Repair<T> repair) {
        this.repair = repair;
    }

    @Override
    public @Nullable T read() {
        RecordTracker tracker = Integration.currentTracker();
        if (tracker == null) {
            throw new EtlTrailException("A RepairReader works only in a step that is logged.");
        }
        if (faults.containsKey(tracker)) {
            return null; // The step skipped the exception. If we threw it again, it would skip for ever.
        }
        try {
            requireFollowed(tracker);
            Attempt<T> attempt = attempts.computeIfAbsent(tracker, each -> repair.start(each.step()))
                    .next();
            if (attempt == null) {
                return null;
            }
            attempt.announce(tracker);
            return attempt.item();
        } catch (RuntimeException e) {
            faults.put(tracker, e);
            tracker.step().denySuccess(e);
            throw e;
        }
    }

    /**
     * Throws if an earlier read failed. Spring Batch calls this before each commit, so the exception rolls the chunk
     * back whatever the step's skip policy is.
     */
    @Override
    public void update(ExecutionContext context) {
        RecordTracker tracker = Integration.currentTracker();
        if (tracker != null) {
            requireFollowed(tracker);
            RuntimeException fault = faults.get(tracker);
            if (fault != null) {
                throw new ItemStreamException("The repair cannot go on.", fault);
            }
        }
    }

    private static void requireFollowed(RecordTracker tracker) {
        if (tracker.awaitsRepairedItem()) {
            throw new EtlTrailException(NOT_FOLLOWED);
        }
    }

    @Override
    public void close() {
        RecordTracker current = Integration.currentTracker();
        Predicate<RecordTracker> isOver =
                tracker -> tracker.equals(current) || tracker.step().status().hasEnded();
        faults.keySet().removeIf(isOver);
        attempts.forEach((tracker, ofStep) -> {
            if (isOver.test(tracker) && attempts.remove(tracker, ofStep)) {
                ofStep.close();
            }
        });
    }
}
