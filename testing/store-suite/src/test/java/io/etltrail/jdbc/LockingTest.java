package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.EtlTrail;
import io.etltrail.Retention;
import io.etltrail.Watermark;
import io.etltrail.jdbc.internal.manage.Purge;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.testing.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What others have locked holds up no job. Of our servers only SQL Server itself makes a reader wait. */
@Timeout(50)
class LockingTest extends OnEachDatabase {

    @Test
    void theLastSuccessAndThePurgePassAProceduresOpenTransaction() throws SQLException {
        assumeTrue(product != Product.SQLITE, "it has one writer");
        try (EtlTrail trail = builder().open()) {
            trail.run("job", run -> run.step("load", step -> Loads.chunk(step, 2)));
            trail.run("job", run -> {});
            Instant last = trail.lastSuccess("job").orElseThrow();
            try (Connection procedure = db.connect();
                    Statement statement = procedure.createStatement()) {
                procedure.setAutoCommit(false);
                statement.execute("INSERT INTO ProcessLogMaster (process_master_name, datetime_end, complete, success)"
                        + " VALUES ('job', '2037-01-01 00:00:00', 1, 1)");
                statement.execute(
                        "INSERT INTO ProcessLogDetail (process_log_master_id, process_detail_name) VALUES (3, 'part')");

                assertThat(trail.lastSuccess("job")).contains(last);
                assertThat(new StoreAdmin(storeSettings())
                                .purge(new Retention(null, null, Duration.ZERO), false, false, total -> {}))
                        .isEqualTo(new Purge.Total(1, 2, 0));

                procedure.commit();
            }
            assertThat(trail.lastSuccess("job").orElseThrow()).isAfter("2036-12-30T00:00:00Z");
        }
    }

    @Test
    void theViewsPassTheCursorOfABatch() throws SQLException {
        assumeTrue(product == Product.SQLSERVER, "the others' readers never wait");
        try (EtlTrail trail = builder().open()) {
            trail.run("job", run -> run.step("load", step -> {}));
        }
        try (Connection batch = db.connect();
                Statement statement = batch.createStatement()) {
            batch.setAutoCommit(false);
            assertThat(statement.executeUpdate("UPDATE etl_cursor SET reached = reached + 1"))
                    .isOne();

            assertThat(runs()).hasSize(1);
            assertThat(db.row("SELECT status FROM etl_steps")).isEqualTo("SUCCEEDED");
        }
    }

    @Test
    void aWatermarkAdvancesThoughItLosesADeadlock() throws Exception {
        assumeTrue(product == Product.POSTGRESQL, "there the first to wait is the victim");
        try (EtlTrail trail = builder().open();
                Connection rival = db.connect();
                Statement statement = rival.createStatement()) {
            rival.setAutoCommit(false);
            statement.execute("SET deadlock_timeout = '1min'");
            CountDownLatch locked = new CountDownLatch(1);
            CompletableFuture<Void> job = CompletableFuture.runAsync(() -> trail.run("job", run -> {
                run.window(Watermark.of("ids", 0, 0), () -> 5L);
                assertThatCode(() -> statement.execute("UPDATE etl_watermark_history SET note = NULL"))
                        .doesNotThrowAnyException();
                locked.countDown();
            }));
            locked.await();
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> !db.rows(
                                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                            .isEmpty());

            statement.execute("UPDATE etl_watermark SET mark_zone = NULL");
            rival.commit();
            job.get();
        }

        assertThat(db.row("SELECT mark_value, mark_version FROM etl_watermark")).isEqualTo("5|1");
        assertThat(db.row("SELECT status FROM etl_runs")).isEqualTo("SUCCEEDED");
    }
}
