package io.etltrail.samples.partitioned;

import java.util.List;
import java.util.Objects;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.CommandLineRunner;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Runs the partitions that it is given. The log finds the manager's run through the job repository. */
@Component
@Profile("worker")
class Worker implements CommandLineRunner {

    private final JobRepository repository;
    private final Step load;
    private final List<Long> partitions;

    Worker(JobRepository repository, Step load, @Value("${partitions}") List<Long> partitions) {
        this.repository = repository;
        this.load = load;
        this.partitions = partitions;
    }

    @Override
    public void run(String... arguments) throws Exception {
        for (long id : partitions) {
            load.execute(Objects.requireNonNull(repository.getStepExecution(id)));
        }
    }
}
