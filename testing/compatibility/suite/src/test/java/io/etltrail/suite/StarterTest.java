package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.etltrail.EtlTrail;
import io.etltrail.Watermark;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.EtlTrailListener;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;

/** An application with no logging code. */
class StarterTest {

    @TempDir
    Path home;

    @Configuration
    @EnableAutoConfiguration
    static class Application {

        final JobRepository repository;
        final PlatformTransactionManager transactions;
        final Engine engine;

        Application(
                JobRepository repository,
                PlatformTransactionManager transactions,
                @Value("${engine:TASKLET}") Engine engine) {
            this.repository = repository;
            this.transactions = transactions;
            this.engine = engine;
        }

        /** Writes one record, whose key is the step's name. */
        Step inline(String name) {
            StepPlan<Object, Object> plan = new StepPlan<>(
                    repository,
                    transactions,
                    new ListItemReader<>(List.of(Map.of("id", name, "other", "x"))),
                    chunk -> {});
            plan.name = name;
            return plan.on(engine);
        }

        Flow flow(String step) {
            return new FlowBuilder<Flow>(step).start(inline(step)).build();
        }

        @Bean
        Step bean() {
            return inline("bean");
        }

        /** It cannot be made before the first step has run. */
        @Bean
        @JobScope
        Step scoped(@Value("#{jobExecutionContext['late']}") String name) {
            return inline(name.toLowerCase(Locale.ROOT));
        }

        @Bean
        Job everyShape() throws Exception {
            Step first = new StepBuilder("first", repository)
                    .tasklet(
                            (contribution, context) -> {
                                contribution
                                        .getStepExecution()
                                        .getJobExecution()
                                        .getExecutionContext()
                                        .put("late", "SCOPED");
                                return RepeatStatus.FINISHED;
                            },
                            transactions)
                    .build();
            Flow split = new FlowBuilder<Flow>("split")
                    .split(StepPlan.threads())
                    .add(flow("left"), flow("right"))
                    .build();
            return new JobBuilder("everyShape", repository)
                    .start(first)
                    .next(bean())
                    .next(scoped(null))
                    .next(inline("inline"))
                    .next(new StepBuilder("flow", repository).flow(split).build())
                    .next(Version.partitioned(
                                    new StepBuilder("manager", repository),
                                    "worker",
                                    grid -> Map.of("only", new ExecutionContext()))
                            .step(inline("worker"))
                            .build())
                    .next(Version.jobStep(
                            repository,
                            "call",
                            new JobBuilder("child", repository)
                                    .start(inline("in child"))
                                    .build()))
                    .build();
        }

        @Bean
        DeltaLoad<Long> window() {
            return new DeltaLoad<>("delta", "delta", Watermark.of("ids", 10, 0), () -> 12L);
        }

        @Bean
        @StepScope
        ListItemReader<Script.Line> deltaReader(
                @Value("#{jobExecutionContext['ids.from']}") Long from,
                @Value("#{jobExecutionContext['ids.to']}") Long to) {
            return new ListItemReader<>(LongStream.rangeClosed(from + 1, to)
                    .mapToObj(id -> new Script.Line((int) id, 1))
                    .toList());
        }

        @Bean
        @StepScope
        JdbcBatchItemWriter<Script.Line> deltaWriter(DataSource dataSource) {
            return new JdbcBatchItemWriterBuilder<Script.Line>()
                    .dataSource(dataSource)
                    .sql("INSERT INTO target (id) VALUES (:id)")
                    .beanMapped()
                    .build();
        }

        Job delta() {
            StepPlan<Script.Line, Script.Line> plan =
                    new StepPlan<>(repository, transactions, deltaReader(null, null), deltaWriter(null));
            plan.name = "delta";
            return new JobBuilder("delta", repository).start(plan.on(engine)).build();
        }
    }

    @OnEachEngine
    void everyShapeOfJobIsAttachedDownToItsItems(Engine engine) throws Exception {
        try (ConfigurableApplicationContext context =
                start("engine=" + engine, "etltrail.steps.inline.records.key=other")) {
            Application application = context.getBean(Application.class);
            Job job = context.getBean(Job.class);
            new EtlTrailListener(context.getBean(EtlTrail.class)).attach(job);

            assertThat(Version.launch(context, job).getStatus()).isEqualTo(BatchStatus.COMPLETED);
            Version.launch(
                    context,
                    new JobBuilder("late", application.repository)
                            .start(application.inline("at run time"))
                            .build());
            Version.launch(
                    application.repository,
                    new JobBuilder("unseen", application.repository)
                            .start(application.inline("own launcher"))
                            .build(),
                    new JobParameters());
        }

        Db log = Db.embedded(home);
        assertThat(log.rows("SELECT record_key FROM etl_records"))
                .containsExactlyInAnyOrder("bean", "scoped", "x", "left", "right", "worker", "in child", "at run time");
        assertThat(log.rows("SELECT job_name, status, rows_written FROM etl_runs"))
                .containsExactly(
                        "everyShape|SUCCEEDED|7", "child|SUCCEEDED|1", "late|SUCCEEDED|1", "unseen|SUCCEEDED|1");
        assertThat(log.rows("SELECT message FROM etl_events WHERE event = 'OnWarning'"))
                .singleElement()
                .asString()
                .contains("'own launcher'");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    void aBeanGivesAStepItsWindowEvenWithTheLogOff(boolean enabled, int runs) throws Exception {
        try (ConfigurableApplicationContext context = start("etltrail.enabled=" + enabled)) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("CREATE TABLE target (id int)");

            Version.launch(context, context.getBean(Application.class).delta());

            assertThat(jdbc.queryForList("SELECT id FROM target", int.class)).containsExactly(11, 12);
            assertThat(context.getBeansOfType(DataSource.class)).hasSize(1);
            assertThat(context.getBeansOfType(TransactionManager.class)).hasSize(1);
        }
        assertThat(Db.embedded(home).row("SELECT mark_value FROM etl_watermark"))
                .isEqualTo("12");
        assertThat(Db.embedded(home).number("SELECT COUNT(*) FROM etl_runs WHERE rows_inserted = 2"))
                .isEqualTo(runs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    etltrail.records.keys=id                     | etltrail.records.keys
                    etltrail.jobs.a.steps.b.record.key=id        | etltrail.jobs.a.steps.b.record.key
                    etltrail.records.operation=upsert            | etltrail.records.operation
                    etltrail.jdbc.url=postgres://127.0.0.1/log   | must start with jdbc:
                    etltrail.jdbc.url=jdbc:postgresql://a:b:c/x/ | is malformed
                    etltrail.logs.audit.type=afd                 | Did you mean 'adf'?
                    etltrail.logs.audit.type=csv                 | The type 'text' writes CSV.
                    """)
    void aMistakeInTheSettingsStopsTheStartAndIsNamed(String setting, String named) {
        assertThatThrownBy(() -> start(setting, "logging.level.org.springframework.boot=off")
                        .close())
                .hasStackTraceContaining(named);
    }

    @Test
    void soDoesADeltaLoadWithNoHome() {
        assumeTrue(System.getenv("ETLTRAIL_HOME") == null);
        List<String> settings = List.of("etltrail.enabled=false", "logging.level.org.springframework.boot=off");

        assertThatThrownBy(() -> startWith(settings.stream()).close()).hasMessageContaining("needs etltrail.home");
    }

    static final class StoresPool {

        @Bean(defaultCandidate = false)
        @ConfigurationProperties("log-pool")
        HikariDataSource logPool() {
            return new HikariDataSource();
        }
    }

    @Test
    void theStoreTakesADataSourceBeanThatIsNeitherWatchedNorTheApplications() {
        Db store = Product.POSTGRESQL.newDatabase(home);
        try (ConfigurableApplicationContext context = start(
                "spring.main.sources=" + StoresPool.class.getName(),
                "etltrail.jdbc.data-source=logPool",
                "log-pool.jdbc-url=" + store.url(),
                "log-pool.username=" + store.user(),
                "log-pool.password=" + store.password())) {
            context.getBean(EtlTrail.class).run("job", run -> {});

            assertThat(context.getBean("logPool"))
                    .isExactlyInstanceOf(HikariDataSource.class)
                    .isNotSameAs(context.getBean(DataSource.class));
        }

        assertThat(store.rows("SELECT job_name, status FROM etl_runs")).containsExactly("job|SUCCEEDED");
        assertThatThrownBy(() -> start(
                        "etltrail.jdbc.data-source=dataSource",
                        "etltrail.jdbc.url=" + store.url(),
                        "logging.level.org.springframework.boot=off"))
                .hasMessageContaining("not both");
    }

    static final class Main {

        private Main() {}

        public static void main(String[] arguments) throws Exception {
            ConfigurableApplicationContext context = startWith(Stream.of(
                    "etltrail.home=home",
                    "etltrail.jdbc.schema-mode=validate", // The store has no tables, so it takes nothing.
                    "etltrail.steps.copyLeger.records.key=x"));
            context.getBean(EtlTrail.class).run("job", run -> run.step("copyLedger", step -> {}));
            if (arguments[0].equals("exit")) {
                System.exit(SpringApplication.exit(context));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit", "return"})
    void whatIsSaidAtTheCloseAppearsOnce(String endOfMain) {
        try (Child application = Child.java(home, Main.class, endOfMain)) {
            assertThat(application.awaitSuccess())
                    .containsOnlyOnce("Did you mean 'copyLedger'?")
                    .containsOnlyOnce("Not all has reached the log 'store'");
        }
    }

    private ConfigurableApplicationContext start(String... settings) {
        return startWith(Stream.concat(Stream.of("etltrail.home=" + home), Stream.of(settings)));
    }

    private static ConfigurableApplicationContext startWith(Stream<String> settings) {
        Stream<String> usual = Stream.of(
                "etltrail.records.key=id",
                "spring.batch.job.enabled=false",
                "spring.main.banner-mode=off",
                "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration");
        return new SpringApplicationBuilder(Application.class)
                .run(Stream.concat(usual, settings)
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new));
    }
}
