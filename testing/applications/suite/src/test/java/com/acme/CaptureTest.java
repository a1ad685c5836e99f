package com.acme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.etltrail.CaptureLevel;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Run;
import io.etltrail.Step;
import io.etltrail.Watermark;
import io.etltrail.query.LogReader;
import io.etltrail.testing.Db;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingInitializationContext;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The application's own log lines, from whichever logging framework this module has. */
class CaptureTest {
    private static final Logger LOG = LoggerFactory.getLogger("com.acme.Loader");
    private static final String IN_A_ROW = "Qz7ann";

    @TempDir
    Path home;

    @Test
    void linesFromTheLevelUpAreEventsOfTheirStep() {
        try (EtlTrail trail = capturing()
                .secretsIn(Map.of("api.token", "s3cr3t-t0ken"))
                .log("echo", "slf4j", Map.of("logger", "com.acme.Echo"))
                .open()) {
            LOG.warn("before the run");
            trail.run("load", run -> {
                run.step("copy", step -> {
                    LOG.info("below the level");
                    LOG.warn("rate {} is old, asked with {}", "EUR", "s3cr3t-t0ken");
                    step.step("inner", inner -> LOG.error("no rate", new IllegalStateException("the feed is closed")));
                    LoggerFactory.getLogger("com.acme.apart").warn("not additive");
                    LoggerFactory.getLogger("com.acme.s3cr3t-t0ken").warn("named after a secret");
                    LoggerFactory.getLogger("io.etltrail").warn("our own");
                    step.warning("goes to SLF4J, and must not come back");
                    trail.flush();
                });
                LOG.warn("after the step");
            });
        }
        assertThat(captured())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .isEqualTo("copy|OnWarning|com.acme.Loader: rate EUR is old, asked with ****"),
                        line -> assertThat(line)
                                .startsWith(
                                        "inner|OnError|com.acme.Loader: no rate\nIllegalStateException: the feed is closed\n\tat com.acme"),
                        line -> assertThat(line).isEqualTo("copy|OnWarning|com.acme.apart: not additive"),
                        line -> assertThat(line).isEqualTo("copy|OnWarning|com.acme.****: named after a secret"));
        assertThat(Db.embedded(home).rows("SELECT status FROM etl_runs")).containsExactly("SUCCEEDED");
    }

    @Test
    void eachTrailHearsOnlyItsOwnStepsAndOnlyIfAsked() {
        try (EtlTrail other = capturing().home(home.resolve("other")).open();
                EtlTrail trail = EtlTrail.builder().home(home).open()) {
            other.run("idle", outer -> trail.run("load", run -> run.step("copy", step -> LOG.error("unheard"))));
        }
        assertThat(captured()).isEmpty();
        assertThat(Db.embedded(home.resolve("other")).number("SELECT COUNT(*) FROM etl_events WHERE data_code = 1000"))
                .isZero();
    }

    @Test
    void aFloodIsCappedAndCountedAndHidesNoError() {
        try (EtlTrail trail = capturing().observeSql(false).open()) {
            trail.run("load", run -> {
                run.step("copy", step -> {
                    IntStream.range(0, 1_200).forEach(i -> LOG.warn("row {} is odd", i));
                    LOG.error("the one error");
                });
                IntStream.range(0, 20)
                        .parallel()
                        .forEach(partition -> run.partition(
                                "worker",
                                "p" + partition,
                                step -> IntStream.range(0, 100).forEach(i -> LOG.warn("row {} of p{}", i, partition))));
            });
        }
        List<String> lines = captured();
        assertThat(lines.subList(99, 103))
                .containsExactly(
                        "copy|OnWarning|com.acme.Loader: row 99 is odd",
                        "copy|OnWarning|Further WARN lines are only counted. A step keeps 100, and a run 2,000.",
                        "copy|OnError|com.acme.Loader: the one error",
                        "copy|OnWarning|WARN lines of the application's logging left out: 1,100.");
        assertThat(lines)
                .filteredOn(line -> line.contains(" of p"))
                .hasSize(1_900)
                .allMatch(line -> line.matches("worker:(p\\d+)\\|.* of \\1"));
        assertThat(lines.stream()
                        .filter(line -> line.matches("worker.*left out: \\d+\\."))
                        .mapToInt(line -> Integer.parseInt(line.replaceAll(".*: |\\.", "")))
                        .sum())
                .isEqualTo(100);
    }

    @Test
    void whatALibraryLogsAboutOurOwnSqlIsNotKept() {
        LoggingSystem logging = LoggingSystem.get(CaptureTest.class.getClassLoader());
        JdbcTemplate shop = new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:mem:"));
        logging.setLogLevel("org.springframework.jdbc.core", LogLevel.DEBUG);
        try (EtlTrail trail = capturing().capture(CaptureLevel.DEBUG).open()) {
            trail.run(
                    "load",
                    run -> run.step("copy", step -> {
                        step.window(Watermark.of("orders", 0L, 0L), () -> shop.queryForObject("SELECT 9", Long.class));
                    }));
        } finally {
            logging.setLogLevel("org.springframework.jdbc.core", null);
        }

        assertThat(captured()).singleElement().asString().contains("Executing SQL query");
    }

    @Test
    void aLoggedErrorIsNoFailureInSysssislog() {
        try (EtlTrail trail = capturing().log("ssis", "sysssislog", Map.of()).open()) {
            trail.run("load", run -> run.step("copy", step -> LOG.error("trying again")));
        }

        assertThat(Db.embedded(home).rows("SELECT event, message FROM sysssislog"))
                .contains("OnWarning|com.acme.Loader: trying again")
                .noneMatch(row -> row.startsWith("OnError"));
        assertThat(captured()).containsExactly("copy|OnError|com.acme.Loader: trying again");
    }

    @Test
    void loggedErrorsDoNotMoveTheBlameToAStepThatWasTolerated() {
        try (EtlTrail trail = capturing().open();
                LogReader log = LogReader.open(trail)) {
            Run run = trail.job("load").start();
            Step outer = run.startStep("outer");
            outer.startStep("tolerated").fail(new IllegalStateException("no"));
            IntStream.range(0, 100).forEach(i -> LOG.error("row {} is odd", i));
            Exception own = new IllegalStateException("no");
            outer.fail(own);
            run.fail(own);

            assertThat(log.details(log.run("last")).failedStep().name()).isEqualTo("outer");
        }
        assertThat(captured()).hasSize(100).allMatch(line -> line.startsWith("outer|OnError"));
    }

    @Entity(name = "Person")
    public static class Person {
        @Id
        String id = IN_A_ROW;
    }

    @Test
    void aLibrarysLineLosesWhatItQuotesFromARow() {
        try (SessionFactory sessions = new Configuration()
                .addAnnotatedClass(Person.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:" + UUID.randomUUID())
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .buildSessionFactory()) {
            Runnable insert = () -> sessions.inTransaction(session -> session.persist(new Person()));
            insert.run();
            for (boolean keepRowData : List.of(false, true)) {
                try (EtlTrail trail = capturing().keepRowData(keepRowData).open()) {
                    trail.run(
                            "load",
                            run -> run.step(keepRowData ? "whole" : "safe", step -> {
                                Throwable duplicate = catchThrowable(insert::run);
                                LOG.warn("skipped, since {}", duplicate.getMessage(), duplicate);
                            }));
                }
            }
        }
        List<String> lines = captured();
        assertThat(lines)
                .filteredOn(line -> line.startsWith("safe"))
                .anyMatch(line -> line.matches("(?s).*org\\.hibernate.*SQLState: 23505.*"))
                .anyMatch(line -> line.matches("(?s).*org\\.hibernate[\\w.]*: .*\\[row data].*"))
                .anyMatch(line -> line.matches("(?s).*skipped, since .*duplicate key.*"))
                .noneMatch(line -> line.contains(IN_A_ROW));
        assertThat(lines).anyMatch(line -> line.matches("(?s)whole\\|\\w+\\|org\\.hibernate.*" + IN_A_ROW + ".*"));
    }

    @Test
    void anOwnLineLosesEveryQuoteOfALibrarysException() {
        Throwable error = catchThrowable(() -> new URI(IN_A_ROW + " x"));
        try (EtlTrail trail = capturing().open()) {
            trail.run(
                    "load",
                    run -> run.step(
                            "copy", step -> LOG.warn("skipped: {} ({})", error.getMessage(), error.toString(), error)));
        }

        assertThat(captured())
                .singleElement()
                .asString()
                .contains("skipped: [row data] (java.net.URISyntaxException: [row data])")
                .doesNotContain(IN_A_ROW);
    }

    @Test
    void itOutlastsANewConfigurationOfTheLogging() throws ReflectiveOperationException {
        try (EtlTrail trail = capturing().open()) {
            trail.run(
                    "load",
                    run -> run.step("during", step -> {
                        reloadAsOnAChangedFile();
                        LOG.warn("heard");
                        LoggerFactory.getLogger("com.acme.apart").warn("not additive");
                    }));
            restartAsBootDoes();
            trail.run("load", run -> run.step("after", step -> LOG.warn("heard")));
        }
        assertThat(captured())
                .containsExactly(
                        "during|OnWarning|com.acme.Loader: heard",
                        "during|OnWarning|com.acme.apart: not additive",
                        "after|OnWarning|com.acme.Loader: heard");
    }

    /** Logback resets its loggers and reads the file again. For Log4j 2, a restart is the same. */
    private static void reloadAsOnAChangedFile() throws ReflectiveOperationException {
        Object loggers = LoggerFactory.getILoggerFactory();
        if (loggers.getClass().getName().startsWith("ch.qos.logback")) {
            loggers.getClass().getMethod("reset").invoke(loggers);
            Class<?> reader = Class.forName("ch.qos.logback.classic.util.ContextInitializer");
            reader.getMethod("autoConfig")
                    .invoke(reader.getConstructor(loggers.getClass()).newInstance(loggers));
        } else {
            restartAsBootDoes();
        }
    }

    private static void restartAsBootDoes() {
        LoggingSystem logging = LoggingSystem.get(CaptureTest.class.getClassLoader());
        logging.cleanUp();
        logging.initialize(new LoggingInitializationContext(new StandardEnvironment()), null, null);
    }

    private EtlTrailBuilder capturing() {
        return EtlTrail.builder().home(home).capture(CaptureLevel.WARN);
    }

    private List<String> captured() {
        return Db.embedded(home)
                .rows("SELECT source_name || '|' || event || '|' || message FROM etl_events WHERE data_code = 1000"
                        + " ORDER BY event_id");
    }
}
