package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.TransactionListener.End;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.dao.OptimisticLockingFailureException;

/**
 * Gives each chunk of a step an id from which the job repository can show, after a crash, whether the chunk committed.
 *
 * <p>Both engines update the step execution's row in each chunk's transaction, and the sum of its commit count and
 * write count grows with each chunk. That sum is therefore the chunk's number. It costs no extra statement, and a
 * restart does not inherit it. An entry in the execution context would be inherited, and would force the tasklet engine
 * to save the context with every chunk.
 */
final class ChunkIds {

    /** Some databases round a time to the second. */
    private static final Duration ROUNDING = Duration.ofSeconds(1);

    private final StepExecution step;
    private volatile long numberAtBegin;

    ChunkIds(BatchStep step) {
        this.step = step.raw();
    }

    void transactionBegins() {
        numberAtBegin = numberOf(step);
    }

    /**
     * Returns the current chunk's id, or null if Batch has not counted the chunk. Call it just before the commit, when
     * Batch has saved the counts. The id includes the step's start time, because different repositories use the same
     * execution ids.
     */
    @Nullable
    String current() {
        long number = numberOf(step);
        if (number <= numberAtBegin || step.getStartTime() == null) {
            return null;
        }
        return step.getJobExecution().getJobInstance().getId() + " "
                + step.getJobExecution().getId() + " " + step.getId() + " " + step.getStartTime() + " " + number;
    }

    /** Finds out whether a dead process's chunk committed. If the database is still committing it, this waits. */
    static End endOf(String chunkId, String job, JobRepository repository) {
        String[] parts = chunkId.split(" ", -1);
        long number = Long.parseLong(parts[4]);
        for (int attempt = 0; attempt < 3; attempt++) {
            StepExecution stored =
                    BatchVersion.stepsOf(repository, job, Long.parseLong(parts[0]), Long.parseLong(parts[1])).stream()
                            .filter(each -> parts[2].equals(String.valueOf(each.getId()))
                                    && startedAt(each, LocalDateTime.parse(parts[3])))
                            .findFirst()
                            .orElse(null);
            if (stored == null || numberOf(stored) > number) {
                // The chunk belongs to another repository, or a power loss has cut off the journal's end.
                return End.UNKNOWN;
            }
            if (numberOf(stored) == number) {
                return End.COMMITTED;
            }
            if (!stored.getStatus().isRunning() || isUnchangedUnderLock(stored, repository)) {
                return End.ROLLED_BACK;
            }
        }
        return End.UNKNOWN;
    }

    /**
     * The dead process's transaction locks the step's row until it ends. An update waits for that lock, and fails on
     * the row's version if the chunk has committed meanwhile. A step that is no longer running needs no such check,
     * because the update that ended it waited for the same lock.
     */
    private static boolean isUnchangedUnderLock(StepExecution stored, JobRepository repository) {
        try {
            updateIfUnchanged(stored, repository);
            return true;
        } catch (OptimisticLockingFailureException changed) {
            return false;
        }
    }

    /**
     * Updates the step's row, and throws if its version has changed. The job's status is set first because, for a job
     * that is stopping, Batch 6 would adopt the newer version and overwrite its counts.
     */
    static void updateIfUnchanged(StepExecution stored, JobRepository repository) {
        stored.getJobExecution().setStatus(BatchStatus.FAILED); // This changes only the copy in memory.
        repository.update(stored);
    }

    private static boolean startedAt(StepExecution step, LocalDateTime time) {
        LocalDateTime start = Objects.requireNonNullElse(step.getStartTime(), LocalDateTime.MIN);
        return Duration.between(start, time).abs().compareTo(ROUNDING) <= 0;
    }

    private static long numberOf(StepExecution step) {
        return step.getCommitCount() + step.getWriteCount();
    }
}
