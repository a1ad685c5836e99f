package io.etltrail.guide;

import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Restarts the last import if it did not finish. It runs once, in the background, so the probes do not wait for it. */
@Component
record Restarter(JobRepository repository, JobOperator operator) {

    @Scheduled(initialDelay = 0)
    void restartLastImport() throws Exception {
        JobInstance instance = repository.getLastJobInstance("import_orders");
        JobExecution last = instance == null ? null : repository.getLastJobExecution(instance);
        if (last != null && (last.getStatus() == BatchStatus.FAILED || last.getStatus() == BatchStatus.STOPPED)) {
            operator.restart(last);
        }
    }
}
