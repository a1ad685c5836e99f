package io.etltrail.samples.csvimport;

import java.math.BigDecimal;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.file.FlatFileParseException;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.validator.ValidationException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.Resource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.transaction.PlatformTransactionManager;

/** To make it yours, change the record, the file's columns, the checks and the INSERT. */
@SpringBootApplication
public class ProductImport {

    public record Product(String sku, String name, BigDecimal price, boolean discontinued) {}

    public static void main(String[] arguments) {
        System.exit(SpringApplication.exit(new SpringApplicationBuilder(ProductImport.class)
                .properties("spring.config.name=csv-import")
                .run(arguments)));
    }

    @Bean
    Job importProducts(JobRepository repository, Step load) {
        return new JobBuilder("import_products", repository).start(load).build();
    }

    @Bean
    Step load(
            JobRepository repository,
            PlatformTransactionManager transactions,
            DataSource target,
            @Value("${products.file}") Resource file) {
        var reader = new FlatFileItemReaderBuilder<Product>()
                .name("products")
                .resource(file)
                .linesToSkip(1)
                .delimited()
                .names("sku", "name", "price", "discontinued")
                .targetType(Product.class)
                .build();
        var writer = new JdbcBatchItemWriterBuilder<Product>()
                .dataSource(target)
                .sql("INSERT INTO product (sku, name, price) VALUES (:sku, :name, :price)")
                .beanMapped()
                .build();
        writer.afterPropertiesSet();
        return new StepBuilder("load", repository)
                .<Product, Product>chunk(10)
                .transactionManager(transactions)
                .reader(reader)
                .processor(ProductImport::check)
                .writer(writer)
                .faultTolerant()
                .skip(FlatFileParseException.class, ValidationException.class, DataIntegrityViolationException.class)
                .skipLimit(20)
                .build();
    }

    /** Null filters a product; an exception rejects it. */
    private static @Nullable Product check(Product product) {
        if (product.price().signum() <= 0) {
            throw new ValidationException("the price must be above zero");
        }
        return product.discontinued() ? null : product;
    }
}
