package io.etltrail.samples.deltaload;

import io.etltrail.Watermark;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.Upsert;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;

/** To make it yours, change the watermark, the query and the upsert, and delete {@link TwoNights}. */
@SpringBootApplication
public class OrderLoad {

    private static final int CHUNK_SIZE = 10;

    public record SalesOrder(int id, int amount) {}

    public static void main(String[] arguments) {
        System.exit(SpringApplication.exit(new SpringApplicationBuilder(OrderLoad.class)
                .properties("spring.config.name=delta-load")
                .run(arguments)));
    }

    @Bean
    DeltaLoad<Instant> window(JdbcTemplate source) {
        // For a source that others write to, make the overlap as long as its longest transaction.
        Watermark<Instant> watermark = Watermark.of("orders", Instant.EPOCH, Duration.ZERO);
        return new DeltaLoad<>(
                "load", watermark, () -> source.queryForObject("SELECT MAX(changed_at) FROM orders", Instant.class));
    }

    @Bean
    @StepScope
    JdbcPagingItemReader<SalesOrder> changedOrders(
            DataSource source,
            @Value("#{jobExecutionContext['orders.from']}") Instant from,
            @Value("#{jobExecutionContext['orders.to']}") Instant to)
            throws Exception {
        return new JdbcPagingItemReaderBuilder<SalesOrder>()
                .name("orders")
                .dataSource(source)
                .selectClause("id, amount")
                .fromClause("orders")
                .whereClause("changed_at > :from AND changed_at <= :to")
                .parameterValues(Map.of("from", from, "to", to))
                .sortKeys(Map.of("id", Order.ASCENDING))
                .pageSize(CHUNK_SIZE) // With a page a chunk, a restart resumes by key and not by counting rows.
                .dataRowMapper(SalesOrder.class)
                .build();
    }

    @Bean
    Job loadOrders(
            JobRepository repository,
            PlatformTransactionManager transactions,
            JdbcPagingItemReader<SalesOrder> changedOrders,
            DataSource target) {
        Upsert upsert = new Upsert(target, "order_fact", List.of("id"), List.of("amount"));
        Step load = new StepBuilder("load", repository)
                .<SalesOrder, SalesOrder>chunk(CHUNK_SIZE)
                .transactionManager(transactions)
                .reader(changedOrders)
                .writer(upsert::write)
                .build();
        return new JobBuilder("load_orders", repository).start(load).build();
    }
}
