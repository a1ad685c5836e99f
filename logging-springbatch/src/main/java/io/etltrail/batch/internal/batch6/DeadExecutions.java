package io.etltrail.batch.internal.batch6;

import io.etltrail.integration.Recovery;
import io.etltrail.internal.Notices;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.dao.OptimisticLockingFailureException;

/**
 * Finds the executions that block the restart of one job in one repository, and marks those that are proven dead as
 * failed.
 */
record DeadExecutions(String job, JobRepository repository) {

    private static final int ATTEMPTS = 3;

    /** An execution that Batch considers to be running, and the run that logged it. */
    record Blocking(UUID runId, BatchJob execution) {}

    /**
     * Returns the job's blocking executions. Given the parameters of a launch, it also finds an execution of that
     * instance that has ended but still has steps marked as running.
     */
    List<Blocking> blocking(@Nullable JobParameters launched) {
        List<JobParameters> instances = new ArrayList<>();
        BatchVersion.running(repository, job).forEach(execution -> instances.add(execution.getJobParameters()));
        if (launched != null) {
            instances.add(launched);
        }
        return instances.stream()
                .distinct()
                .map(this::blockingOf)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Ids repeat across repositories, so only the reference in an execution's own context ties it to a run. */
    private @Nullable Blocking blockingOf(JobParameters instance) {
        // Bypass the proxy, which would read in a serializable transaction. On MySQL, that locks the rows of a live job
        // and waits for them.
        JobRepository plain = Delegates.targetOf(repository) instanceof JobRepository target ? target : repository;
        JobExecution last = plain.getLastJobExecution(job, instance);
        if (last == null) {
            return null;
        }
        BatchJob execution = new BatchJob(last);
        RunReference reference = RunReference.in(execution);
        boolean blocks = last.isRunning()
                || (last.getStatus() != BatchStatus.COMPLETED
                        && execution.steps().stream()
                                .anyMatch(step -> step.batchStatus().isRunning()));
        return blocks && reference != null && reference.isOf(execution)
                ? new Blocking(reference.runId(), execution)
                : null;
    }

    void recover(Blocking found, Recovery recovery) {
        Recovery.Death death = recovery.deathOf(found.runId());
        for (int attempt = 1; death != null && attempt <= ATTEMPTS; attempt++) {
            // Read the execution again, since it may have ended normally before its process died.
            Blocking now = blockingOf(found.execution().raw().getJobParameters());
            if (now == null
                    || !now.runId().equals(found.runId())
                    || !RemoteWorkers.areDead(now.execution(), now.runId(), death)) {
                return;
            }
            String subject = "The execution " + now.execution().id() + " of '" + job + "' (run " + now.runId() + ")";
            if (!recovery.isEnabled()) {
                Notices.warn(subject + " is dead, and Spring Batch will refuse to restart it. " + JobRecovery.SETTING);
                return;
            }
            try {
                fail(now.execution());
                Notices.warn(subject + " is dead. It is now marked as failed, and can be restarted.");
                return;
            } catch (OptimisticLockingFailureException changed) {
                // The dead process's last commit has completed, or another process is recovering the same execution.
            }
        }
    }

    /**
     * Marks the steps as failed before the job, so that after a crash in between, the execution is found again. Batch
     * 6's own {@code recover} is not used: it puts a flag into the context, which a restart inherits, and it then
     * ignores a crash of that restart.
     */
    private void fail(BatchJob execution) {
        ExitStatus exit = ExitStatus.FAILED.addExitDescription("EtlTrail marked it as failed, as its process is dead.");
        LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
        BatchStatus before = execution.batchStatus();
        for (BatchStep step : execution.steps()) {
            if (step.batchStatus().isRunning()) {
                step.raw().setStatus(BatchStatus.FAILED);
                step.raw().setExitStatus(exit);
                step.raw().setEndTime(now);
                ChunkIds.updateIfUnchanged(step.raw(), repository);
            }
        }
        if (before.isRunning()) {
            execution.raw().setStatus(BatchStatus.FAILED);
            execution.raw().setExitStatus(exit);
            execution.raw().setEndTime(now);
            repository.update(execution.raw());
        }
    }
}
