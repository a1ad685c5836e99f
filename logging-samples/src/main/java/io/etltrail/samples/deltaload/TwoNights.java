package io.etltrail.samples.deltaload;

import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.boot.CommandLineRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Plays the scheduler, the source's users and the operator, so that one start shows a failure and a restart. */
@Component
record TwoNights(JobOperator operator, Job job, JdbcTemplate jdbc) implements CommandLineRunner {

    @Override
    public void run(String... arguments) throws Exception {
        jdbc.execute("ALTER TABLE order_fact ADD CONSTRAINT too_strict CHECK (amount <> 250)");
        load("monday", BatchStatus.FAILED);

        // This change is after Monday's window, which the restart keeps. Tuesday's load finds it.
        jdbc.execute("UPDATE orders SET amount = 35, changed_at = CURRENT_TIMESTAMP WHERE id = 3");
        jdbc.execute("ALTER TABLE order_fact DROP CONSTRAINT too_strict");
        load("monday", BatchStatus.COMPLETED);

        jdbc.execute("INSERT INTO orders (id, amount) VALUES (51, 510), (52, 520)");
        load("tuesday", BatchStatus.COMPLETED);
    }

    /** To Spring Batch, the parameters of a failed run mean a restart. */
    private void load(String night, BatchStatus expected) throws Exception {
        var parameters = new JobParametersBuilder().addString("night", night).toJobParameters();
        BatchStatus status = operator.start(job, parameters).getStatus();
        if (status != expected) {
            throw new IllegalStateException("The load of " + night + " ended " + status + ", not " + expected + ".");
        }
    }
}
