package io.etltrail.guide;

import io.etltrail.EtlTrail;
import io.etltrail.batch.RepairReader;
import io.etltrail.query.FailureFilter;
import io.etltrail.repair.Repair;
import java.math.BigDecimal;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.FlatFileParseException;
import org.springframework.batch.infrastructure.item.file.LineMapper;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.mapping.DefaultLineMapper;
import org.springframework.batch.infrastructure.item.file.mapping.RecordFieldSetMapper;
import org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer;
import org.springframework.batch.infrastructure.item.validator.ValidationException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.FileSystemResource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.transaction.PlatformTransactionManager;

/** The import, and the job that loads its rejected orders again. */
@Configuration(proxyBeanMethods = false)
public class OrderJobs {

    public record Customer(String code, String name) {}

    public record Order(int number, String customer, BigDecimal amount) {}

    private final JobRepository repository;
    private final PlatformTransactionManager transactions;
    private final DataSource target;

    OrderJobs(JobRepository repository, PlatformTransactionManager transactions, DataSource target) {
        this.repository = repository;
        this.transactions = transactions;
        this.target = target;
    }

    @Bean
    Job importOrders(FlatFileItemReader<Customer> customerFile, FlatFileItemReader<Order> orderFile) {
        return new JobBuilder("import_orders", repository)
                .start(customersStep(customerFile))
                .next(ordersStep(orderFile))
                .build();
    }

    @Bean
    Job repairOrders(EtlTrail trail) {
        FailureFilter failures = FailureFilter.ofJob("import_orders").withStep("orders");
        Repair<Order> repair = Repair.of(trail, failures, Order.class).withLines(orderLines()::mapLine);
        return new JobBuilder("repair_orders", repository)
                .start(ordersStep(new RepairReader<>(repair)))
                .build();
    }

    @Bean
    @StepScope
    FlatFileItemReader<Customer> customerFile(@Value("#{jobParameters['folder']}") String folder) {
        return new FlatFileItemReaderBuilder<Customer>()
                .name("customers")
                .resource(new FileSystemResource(Path.of(folder, "customers.csv")))
                .strict(false) // A folder of corrected orders has no customers.
                .linesToSkip(1)
                .delimited()
                .names("code", "name")
                .targetType(Customer.class)
                .build();
    }

    @Bean
    @StepScope
    FlatFileItemReader<Order> orderFile(@Value("#{jobParameters['folder']}") String folder) {
        return new FlatFileItemReaderBuilder<Order>()
                .name("orders")
                .resource(new FileSystemResource(Path.of(folder, "orders.csv")))
                .linesToSkip(1)
                .lineMapper(orderLines())
                .build();
    }

    private static LineMapper<Order> orderLines() {
        DelimitedLineTokenizer fields = new DelimitedLineTokenizer();
        fields.setNames("number", "customer", "amount");
        DefaultLineMapper<Order> mapper = new DefaultLineMapper<>();
        mapper.setLineTokenizer(fields);
        mapper.setFieldSetMapper(new RecordFieldSetMapper<>(Order.class));
        return mapper;
    }

    private Step customersStep(ItemReader<Customer> reader) {
        return new StepBuilder("customers", repository)
                .<Customer, Customer>chunk(100)
                .transactionManager(transactions)
                .reader(reader)
                .writer(writer("INSERT INTO customer (code, name) VALUES (:code, :name) ON CONFLICT DO NOTHING"))
                .build();
    }

    private Step ordersStep(ItemReader<Order> reader) {
        return new StepBuilder("orders", repository)
                .<Order, Order>chunk(100)
                .transactionManager(transactions)
                .reader(reader)
                .processor(OrderJobs::check)
                .writer(writer("INSERT INTO orders (number, customer, amount) VALUES (:number, :customer, :amount)"))
                .faultTolerant()
                .skip(FlatFileParseException.class, ValidationException.class, DataIntegrityViolationException.class)
                .skipLimit(20)
                .build();
    }

    private static Order check(Order order) {
        if (order.amount().signum() <= 0) {
            throw new ValidationException("the amount must be above zero");
        }
        return order;
    }

    private <T> ItemWriter<T> writer(String sql) {
        var writer = new JdbcBatchItemWriterBuilder<T>()
                .dataSource(target)
                .sql(sql)
                .beanMapped()
                .build();
        writer.afterPropertiesSet();
        return writer;
    }
}
