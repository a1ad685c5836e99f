package io.etltrail.samples.partitioned;

import io.etltrail.batch.Upsert;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.partition.PartitionHandler;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.database.JdbcCursorItemReader;
import org.springframework.batch.infrastructure.item.database.builder.JdbcCursorItemReaderBuilder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.transaction.PlatformTransactionManager;

/** To make it yours, change how the input is split, the query and the upsert. It has no logging code. */
@SpringBootApplication
public class ReadingLoad {

    public record Reading(int id, int kwh) {}

    public static void main(String[] arguments) {
        System.setProperty("h2.bindAddress", "127.0.0.1"); // The worker reaches the sample's H2 on loopback only.
        Path home = Path.of(System.getenv().getOrDefault("ETLTRAIL_HOME", ".etltrail"));
        System.exit(SpringApplication.exit(new SpringApplicationBuilder(ReadingLoad.class)
                .properties("spring.config.name=partitioned")
                .properties(Map.of(
                        "sample.folder",
                        home.toAbsolutePath().resolve("samples").toString()))
                .run(arguments)));
    }

    @Bean
    Job loadReadings(JobRepository repository, Step load, ObjectProvider<PartitionHandler> secondJvm) {
        var manager = new StepBuilder("all_regions", repository)
                .partitioner("load", gridSize -> regions())
                .step(load)
                .taskExecutor(new SimpleAsyncTaskExecutor());
        secondJvm.ifAvailable(manager::partitionHandler);
        return new JobBuilder("load_readings", repository)
                .start(manager.build())
                .build();
    }

    private static Map<String, ExecutionContext> regions() {
        Map<String, ExecutionContext> partitions = new HashMap<>();
        for (String region : List.of("north", "east", "south", "west")) {
            partitions.put(region, new ExecutionContext(Map.of("region", region)));
        }
        return partitions;
    }

    @Bean
    @StepScope
    JdbcCursorItemReader<Reading> readings(
            DataSource source, @Value("#{stepExecutionContext['region']}") String region) {
        return new JdbcCursorItemReaderBuilder<Reading>()
                .name("readings")
                .dataSource(source)
                .sql("SELECT id, kwh FROM reading WHERE region = ? ORDER BY id")
                .queryArguments(region)
                .dataRowMapper(Reading.class)
                .build();
    }

    @Bean
    Step load(
            JobRepository repository,
            PlatformTransactionManager transactions,
            JdbcCursorItemReader<Reading> readings,
            DataSource target) {
        Upsert upsert = new Upsert(target, "consumption", List.of("id"), List.of("kwh"));
        return new StepBuilder("load", repository)
                .<Reading, Reading>chunk(50)
                .transactionManager(transactions)
                .reader(readings)
                .processor(reading -> reading.kwh() == 0 ? null : reading)
                .writer(upsert::write)
                .build();
    }
}
