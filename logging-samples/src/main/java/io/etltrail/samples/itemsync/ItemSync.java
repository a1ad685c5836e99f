package io.etltrail.samples.itemsync;

import io.etltrail.batch.Upsert;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcCursorItemReaderBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.transaction.PlatformTransactionManager;

/** To make it yours, change the query and the upsert, and name the same columns in item-sync.properties. */
@SpringBootApplication
public class ItemSync {

    public static void main(String[] arguments) {
        System.exit(SpringApplication.exit(new SpringApplicationBuilder(ItemSync.class)
                .properties("spring.config.name=item-sync")
                .run(arguments)));
    }

    @Bean
    Job syncItems(JobRepository repository, PlatformTransactionManager transactions, DataSource database) {
        var lookup = new JdbcCursorItemReaderBuilder<Map<String, Object>>()
                .name("items")
                .dataSource(database)
                .sql("SELECT ItemCode, FrgnName, U_COR_BU_TXTS, U_COR_BU_TXTQ FROM OITM ORDER BY ItemCode")
                .rowMapper(new ColumnMapRowMapper())
                .build();
        Upsert upsert = new Upsert(
                database, "shop_item", List.of("ItemCode"), List.of("FrgnName", "U_COR_BU_TXTS", "U_COR_BU_TXTQ"));
        Step forEachItem = new StepBuilder("upsert_item", repository)
                .<Map<String, Object>, Map<String, Object>>chunk(100)
                .transactionManager(transactions)
                .reader(lookup)
                .writer(upsert::write)
                .faultTolerant()
                .skip(DataIntegrityViolationException.class)
                .skipLimit(100)
                .build();
        return new JobBuilder("sync_items", repository).start(forEachItem).build();
    }
}
