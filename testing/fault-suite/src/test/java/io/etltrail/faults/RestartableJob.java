package io.etltrail.faults;

import com.zaxxer.hikari.HikariDataSource;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Watermark;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.EtlTrailListener;
import io.etltrail.batch.RepairReader;
import io.etltrail.query.FailureFilter;
import io.etltrail.repair.Repair;
import io.etltrail.spi.LogProvider;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.partition.PartitionHandler;
import org.springframework.batch.core.partition.support.SimplePartitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * A job without Spring Boot whose target and repository share a database and a transaction. It loads the numbers from 1
 * in chunks of 10, in a process of its own or in the test's.
 */
final class RestartableJob {

    private final Map<String, String> options = new HashMap<>();
    private LogProvider provider;
    private int read;

    public record Line(int id, BigDecimal amount) {}

    RestartableJob(Db database, Path home) {
        loggingTo(database);
        with("url", database.url()).with("user", database.user()).with("login", database.password());
        with("home", home).with("records", 50).with("recover", true).with("engine", "chunk");
    }

    private RestartableJob() {}

    RestartableJob with(String option, Object value) {
        options.put(option, value.toString());
        return this;
    }

    RestartableJob loggingTo(Db store) {
        return with("store", store.url()).with("store.user", store.user()).with("store.login", store.password());
    }

    RestartableJob loggingAlsoTo(LogProvider log) {
        provider = log;
        return this;
    }

    Child start(Path folder) {
        List<String> arguments = new ArrayList<>();
        options.forEach((name, value) -> arguments.add(name + "=" + value));
        return Child.java(folder, RestartableJob.class, arguments.toArray());
    }

    public static void main(String[] arguments) throws Exception {
        RestartableJob job = new RestartableJob();
        for (String argument : arguments) {
            job.with(argument.split("=", 2)[0], argument.split("=", 2)[1]);
        }
        job.launch();
    }

    BatchStatus launch() throws Exception {
        try (Application application = open()) {
            return application.launch();
        }
    }

    /** An application that has started, and can launch the job. */
    record Application(EtlTrail trail, HikariDataSource pool, JobOperator operator, Job job) implements AutoCloseable {

        BatchStatus launch() throws Exception {
            return operator.start(job, new JobParameters()).getStatus();
        }

        @Override
        public void close() {
            trail.close();
            pool.close();
        }
    }

    Application open() throws Exception {
        read = 0;
        EtlTrail trail = settings().open();
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(dataSource());
        pool.setMinimumIdle(0);
        DataSource dataSource = trail.observe(pool);
        DataSourceTransactionManager transactions = new Pausing(dataSource);
        JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
        factory.setDataSource(dataSource);
        factory.setTransactionManager(transactions);
        factory.afterPropertiesSet();
        JobRepository repository = factory.getObject();
        TaskExecutorJobOperator launcher = new TaskExecutorJobOperator();
        launcher.setJobRepository(repository);
        launcher.setJobRegistry(new MapJobRegistry());
        launcher.afterPropertiesSet();

        Step step = load(
                new StepBuilder("load", repository),
                transactions,
                has("reader", "repair") ? repairReader(trail) : new Numbers(),
                has("writer", "apart") ? trail.observe(dataSource()) : dataSource);
        if (options.containsKey("partitions")) {
            step = manager(repository, step);
        } else if (options.containsKey("child")) {
            Job child = new JobBuilder("child", repository).start(step).build();
            step = new StepBuilder("call", repository)
                    .job(child)
                    .operator(launcher)
                    .build();
        }
        Job job = new JobBuilder(has("reader", "repair") ? "repair" : "job", repository)
                .start(step)
                .listener(new JobExecutionListener() {
                    @Override
                    public void beforeJob(JobExecution execution) {
                        System.out.println("running");
                    }
                })
                .build();
        EtlTrailListener listener = options.containsKey("newest")
                ? new EtlTrailListener(
                        trail,
                        new DeltaLoad<>("load", Watermark.of("ids", 0, 0), () -> Long.valueOf(options.get("newest"))))
                : new EtlTrailListener(trail);
        JobOperator operator = listener.launchingWith(launcher);
        return new Application(trail, pool, operator, listener.attach(job));
    }

    private EtlTrailBuilder settings() {
        EtlTrailBuilder builder = EtlTrail.builder()
                .home(Path.of(options.get("home")))
                .jdbc(options.get("store"), options.get("store.user"), options.get("store.login"))
                .heartbeat(Duration.ofSeconds(1))
                .batchRecover(has("recover", "true"))
                .storeFailuresOnly(options.containsKey("store-failures-only"))
                .records(records -> records.key("id").totals("amount"));
        if (options.containsKey("failures-only")) {
            builder.records(records -> records.failuresOnly(true));
        }
        if (options.containsKey("csv")) {
            builder.log("csv", "text", Map.of("content", "records", "file", options.get("csv")));
        }
        return provider == null ? builder : builder.log("own", provider);
    }

    private DataSource dataSource() {
        return new SimpleDriverDataSource(
                new org.postgresql.Driver(), options.get("url"), options.get("user"), options.get("login"));
    }

    @SuppressWarnings({"removal", "deprecation"}) // Version 6 deprecates the tasklet engine.
    private Step load(
            StepBuilder step, DataSourceTransactionManager transactions, ItemReader<Line> reader, DataSource target) {
        ItemWriter<Line> writer = has("writer", "own")
                ? lines -> {
                    lines.forEach(line -> new JdbcTemplate(target).update("INSERT INTO target VALUES (?)", line.id()));
                    pauseAt("write");
                }
                : new JdbcBatchItemWriterBuilder<Line>()
                        .dataSource(target)
                        .sql("INSERT INTO target VALUES (?)")
                        .itemPreparedStatementSetter((line, insert) -> insert.setInt(1, line.id()))
                        .build();

        return has("engine", "chunk")
                ? step.<Line, Line>chunk(10)
                        .transactionManager(transactions)
                        .reader(reader)
                        .writer(writer)
                        .faultTolerant()
                        .skip(DataIntegrityViolationException.class)
                        .skipLimit(1_000_000)
                        .build()
                : step.<Line, Line>chunk(10, transactions)
                        .reader(reader)
                        .writer(writer)
                        .faultTolerant()
                        .skip(DataIntegrityViolationException.class)
                        .skipLimit(1_000_000)
                        .build();
    }

    private RepairReader<Line> repairReader(EtlTrail trail) {
        return new RepairReader<>(Repair.of(trail, FailureFilter.ofJob("job").withStep("load"), Line.class)
                .withLookup(key -> line(Integer.parseInt(key))));
    }

    private Line line(int id) {
        read = id;
        return new Line(id, BigDecimal.valueOf(id, 2));
    }

    /** Local partitions run one after the other. A remote one is handed to a worker that has yet to report. */
    private Step manager(JobRepository repository, Step worker) {
        var manager = new StepBuilder("manager", repository).partitioner("load", new SimplePartitioner());
        PartitionHandler remote = (splitter, execution) -> {
            var requests = splitter.split(execution, 2);
            pause();
            return requests;
        };
        return (has("partitions", "remote")
                        ? manager.partitionHandler(remote)
                        : manager.step(worker).gridSize(2))
                .build();
    }

    private boolean has(String option, String value) {
        return value.equals(options.get(option));
    }

    /** The option names the place and the last number that was read, as in "before-commit:30". */
    private void pauseAt(String place) {
        if (has("pause", place + ":" + read)) {
            pause();
        }
    }

    private static void pause() {
        System.out.println("paused");
        while (true) {
            LockSupport.park();
        }
    }

    private final class Numbers extends AbstractItemCountingItemStreamItemReader<Line> {

        Numbers() {
            setName("numbers");
            setMaxItemCount(Integer.parseInt(options.get("records")));
            setSaveState(!has("reader", "stateless"));
        }

        @Override
        protected Line doRead() {
            return line(getCurrentItemCount());
        }

        @Override
        protected void jumpToItem(int index) {}

        @Override
        protected void doOpen() {}

        @Override
        protected void doClose() {}
    }

    private final class Pausing extends DataSourceTransactionManager {

        private static final long serialVersionUID = 1L;

        Pausing(DataSource dataSource) {
            super(dataSource);
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            pauseAt("before-commit");
            super.doCommit(status);
            pauseAt("after-commit");
        }
    }
}
