package io.etltrail.cli;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Phase;
import io.etltrail.Run;
import io.etltrail.Scope;
import io.etltrail.Status;
import io.etltrail.Step;
import io.etltrail.Watermark;
import io.etltrail.integration.TrackedScope;
import io.etltrail.internal.scope.ContainerScope;
import io.etltrail.internal.scope.RunLauncher;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;

/** A month in the life of a shop's jobs, logged through the real API on a clock that is moved by hand. */
final class Month implements InstantSource {

    private static final int DAYS = 30;

    private final Random random = new Random(8);
    private final Instant today = Instant.now().minus(Duration.ofHours(3));
    private volatile Instant now = today;
    private EtlTrail trail;

    static void logInto(Path home) {
        logInto(EtlTrail.builder().home(home), Db.embedded(home), DAYS);
    }

    /** Only its last days. */
    static void logInto(EtlTrailBuilder builder, Db store, int days) {
        Month month = new Month();
        try (EtlTrail trail = builder.clock(month.withZone(ZoneOffset.UTC)).open()) {
            month.trail = trail;
            for (int daysAgo = days - 1; daysAgo >= 0; daysAgo--) {
                month.day(daysAgo);
            }
        }
        String localNow = store.product() == Product.SQLITE ? "datetime('now', 'localtime')" : "CURRENT_TIMESTAMP";
        store.execute(
                "INSERT INTO ProcessLogMaster (process_master_name, datetime_end, elapsed_ms, rows_deleted, complete,"
                        + " success) VALUES ('usp_archive_invoices', " + localNow + ", 48200, 18204, 1, 1)");
    }

    private void day(int daysAgo) {
        now = today.minus(Duration.ofDays(daysAgo)).plusSeconds(random.nextInt(90));
        Run orders = start("load_orders").parameter("source", "erp").start();
        loadOrders(orders, daysAgo == 0 || daysAgo == 17, daysAgo == 6 ? 4 : 1);
        if (daysAgo == 17) {
            loadOrders(start("load_orders").restartOf(orders.id()).start(), false, 1);
        }
        Run products = start("import_products").start();
        Instant newest = now.truncatedTo(ChronoUnit.MINUTES);
        products.window(
                Watermark.of("products", Instant.EPOCH, Duration.ofMinutes(5)).passingRejects(), () -> newest);
        simple(products, "load", 95, 12_400, daysAgo == 9 ? 140 : random.nextInt(7));
        if (daysAgo >= 3) {
            simple(start("fetch_exchange_rates").start(), "download", 8, 168, 0);
        }
        Run warehouse = start("refresh_warehouse").start();
        Step call = warehouse.startStep("customers");
        simple(start("sync_customers").calledBy((StepScope) call).start(), "merge", 310, 58_000, random.nextInt(2));
        end(call, null);
        work(warehouse.startStep("aggregate"), daysAgo == 0 ? 2_300 : 640, 910_000, 0);
        end(warehouse, null);
    }

    private void loadOrders(Run run, boolean fails, int slowness) {
        work(run.startStep("extract"), 130, 84_000, 0);
        Step load = run.startStep("load");
        Instant together = now;
        Instant latest = now;
        Exception error = null;
        for (int i = 0; i < 4; i++) {
            now = together;
            Step worker = ((TrackedScope) load).startStep("worker:partition" + i, now, List.of(), "worker", null);
            if (fails && i == 2) {
                error = breakOff(worker);
            } else {
                work(worker, (380 + 30 * i) * (i == 1 ? slowness : 1), 21_000, 0);
            }
            latest = now.isAfter(latest) ? now : latest;
        }
        now = latest;
        end(load, error);
        if (!fails) {
            Step verify = run.startStep("verify");
            verify.record("O-70412").attribute("customer", "C-1017").updated();
            work(verify, 45, 0, 0);
        }
        end(run, error);
    }

    private Exception breakOff(Step worker) {
        worker.read(9_061);
        worker.inserted(9_000);
        now = now.plusSeconds(170);
        for (int i = 0; i < 55; i++) {
            worker.record("O-" + (70_412 + i))
                    .attribute("customer", "C-" + (1_017 + i))
                    .phase(Phase.WRITE)
                    .rejected("23503", "customer C-" + (1_017 + i) + " is not in the table customer");
        }
        worker.record("O-70533").rejected("E17", "the currency 'XXX' is unknown");
        try (Chunk chunk = worker.chunk()) {
            for (int i = 0; i < 5; i++) {
                chunk.record("O-" + (70_600 + i)).inserted();
            }
        }
        Exception error = new IllegalStateException(
                "the skip limit of 55 was exceeded",
                new SQLException("insert on table \"orders\" violates foreign key \"orders_customer_fk\"", "23503"));
        end(worker, error);
        return error;
    }

    private void simple(Run run, String step, int seconds, int rows, int rejects) {
        work(run.startStep(step), seconds, rows, rejects);
        end(run, null);
    }

    private void work(Step step, int seconds, int rows, int rejects) {
        now = now.plusMillis((long) (seconds * (880 + 240 * random.nextDouble())));
        if (rows > 0) {
            long written = (long) (rows * (0.93 + 0.14 * random.nextDouble()));
            step.read(written + rejects);
            step.inserted(written / 5);
            step.updated(written - written / 5);
        }
        for (int i = 0; i < rejects; i++) {
            step.record("P-" + (4_711 + i)).rejected("E42", "the price must be above zero");
        }
        end(step, null);
    }

    private RunLauncher start(String job) {
        return ((RunLauncher) trail.job(job)).attribute("expected_interval", "PT24H");
    }

    /** With a duration from this clock, which the public API takes from the real one. */
    private void end(Scope scope, Exception error) {
        ContainerScope container = (ContainerScope) scope;
        long elapsed = Duration.between(container.startedAt(), now).toMillis();
        container.end(error == null ? Status.SUCCEEDED : Status.FAILED, error, null, now, elapsed);
    }

    @Override
    public Instant instant() {
        return now;
    }
}
