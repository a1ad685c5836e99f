package io.etltrail.benchmarks.quickjob;

import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;

/** Copies the keys in in.csv into a table with one column and no index. It does so little that the log's cost shows most. */
@SpringBootApplication
public class QuickJob {

    public record Key(String id) {}

    public static void main(String[] arguments) {
        System.exit(SpringApplication.exit(SpringApplication.run(QuickJob.class, arguments)));
    }

    @Bean
    Job load(
            JobRepository repository,
            PlatformTransactionManager transactions,
            DataSource target,
            @Value("${chunk}") int chunk) {
        JdbcTemplate jdbc = new JdbcTemplate(target);
        jdbc.execute("CREATE TABLE target (id varchar(16))");
        return new JobBuilder("load", repository)
                .start(new StepBuilder("load", repository)
                        .<Key, Key>chunk(chunk)
                        .transactionManager(transactions)
                        .reader(new FlatFileItemReaderBuilder<Key>()
                                .name("keys")
                                .resource(new FileSystemResource("in.csv"))
                                .lineMapper((line, number) -> new Key(line))
                                .build())
                        .writer(keys -> jdbc.batchUpdate(
                                "INSERT INTO target VALUES (?)",
                                keys.getItems(),
                                chunk,
                                (insert, key) -> insert.setString(1, key.id())))
                        .build())
                .build();
    }
}
