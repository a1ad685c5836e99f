package io.etltrail.cli;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Run;
import io.etltrail.Scope;
import io.etltrail.Status;
import io.etltrail.Step;
import io.etltrail.integration.TrackedScope;
import io.etltrail.internal.scope.StepScope;
import io.etltrail.internal.scope.TimedPhase;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs that are hard to explain, logged through the real API on a clock that is moved by hand. */
final class Nights implements InstantSource, AutoCloseable {
    static final String LONG_REASON = "the supplier's file is refused:\nline 12 has no price\nline 40 has two prices";

    final EtlTrail trail;
    private volatile Instant now = Instant.now().minus(Duration.ofDays(20));

    Nights(EtlTrailBuilder builder) {
        trail = builder.clock(withZone(ZoneOffset.UTC)).open();
    }

    /** 200 partitions of two steps each, and a last step. On a bad night two fail in "write", and one is slow. */
    Run partitioned(boolean isBad) {
        Run run = start("meter_readings");
        Step load = run.startStep("load");
        Instant first = now;
        Exception error = null;
        for (int i = 0; i < 200; i++) {
            now = first.plusSeconds(i / 8 * 9L);
            Step worker = ((TrackedScope) load).startStep("worker:partition" + i, now, List.of(), "worker", null);
            Step read = worker.startStep("read");
            timed(read, TimedPhase.READ, 2);
            end(read, 2, null);
            Step write = worker.startStep("write");
            Exception failure = isBad && (i == 117 || i == 180) ? new IllegalStateException("the disk is full") : null;
            write.read(500);
            write.inserted(failure == null ? 500 : 120);
            if (failure != null) {
                write.record("M-" + i).rejected("E9", "the meter is unknown");
            }
            int seconds = isBad && i == 163 ? 70 : 5 + i % 3;
            timed(write, TimedPhase.WRITE, seconds - 1);
            timed(write, TimedPhase.COMMIT, 1);
            end(write, seconds, failure);
            end(worker, 0, failure);
            error = error == null ? failure : error;
        }
        now = first.plusSeconds(255);
        end(load, 0, error);
        end(run.startStep("publish"), 20, null);
        return end(run, 0, error);
    }

    /** The one warning is in the middle of them. */
    Run chatty(int events) {
        Run run = start("crawl");
        Step step = run.startStep("fetch");
        for (int i = 1; i <= events; i++) {
            step.info("fetched page " + i);
            if (i == events / 2) {
                step.warning("100% of the Quota_A is used");
            }
        }
        end(step, 60, null);
        return end(run, 0, null);
    }

    Run failedInTwoSteps() {
        Run run = start("import_prices");
        Step prices = run.startStep("prices");
        prices.record("P-12").rejected("E7", "two things are wrong:\nthe price is missing\nthe currency is unknown");
        now = now.plusSeconds(40);
        ((TrackedScope) prices).fail(LONG_REASON);
        Exception timeout =
                new IllegalStateException("no stock after three attempts", new IOException("the service timed out"));
        end(run.startStep("stock"), 90, timeout);
        return end(run, 0, timeout);
    }

    /** It extracts 100,000 rows in that time, and then takes a minute to index them. */
    Run extracting(int seconds) {
        Run run = start("extract_sales");
        Step extract = run.startStep("extract");
        extract.inserted(100_000);
        end(extract, seconds, null);
        end(run.startStep("index"), 60, null);
        return end(run, 0, null);
    }

    /** The same job, under way for so long by the real clock. */
    Step stillExtracting(Duration time) {
        now = Instant.now().minus(time);
        return trail.job("extract_sales").start().startStep("extract");
    }

    /** Loads three payments from a file into a real table. */
    Run payments(Path folder, int trailerCount) throws IOException {
        Path file = Files.writeString(folder.resolve("payments.csv"), "a,1200.50\nb,0.10\nc,-3.00\n");
        Db bank = Db.sqlite(folder.resolve("bank.db"));
        bank.execute("CREATE TABLE IF NOT EXISTS payment (id text, amount text)");
        JdbcTemplate jdbc = new JdbcTemplate(trail.observe(new DriverManagerDataSource(bank.url())));
        Run run = start("payments");
        Step step = run.startStep("load");
        step.input(file);
        step.read(3);
        for (String line : Files.readAllLines(file)) {
            String[] fields = line.split(",", -1);
            var record = step.record(fields[0]).amount("amount", new BigDecimal(fields[1]));
            if (fields[1].startsWith("-")) {
                record.rejected("NEGATIVE", "A payment cannot be negative.");
            } else {
                jdbc.update("INSERT INTO payment VALUES (?, ?)", fields[0], fields[1]);
                record.inserted();
            }
        }
        step.expect("trailer count", trailerCount, 3);
        step.expect("header count", trailerCount, 3);
        timed(step, TimedPhase.READ, 1);
        timed(step, TimedPhase.PROCESS, 2);
        timed(step, TimedPhase.WRITE, 9);
        end(step, 12, null);
        return end(run, 0, null);
    }

    Run start(String job) {
        now = now.plus(Duration.ofDays(1));
        return trail.job(job).start();
    }

    <S extends Scope> S end(S scope, int afterSeconds, Exception error) {
        now = now.plusSeconds(afterSeconds);
        ((TrackedScope) scope).end(error == null ? Status.SUCCEEDED : Status.FAILED, error, "", now);
        return scope;
    }

    private static void timed(Step step, TimedPhase phase, int seconds) {
        ((StepScope) step).addTime(phase, Duration.ofSeconds(seconds).toNanos());
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public void close() {
        trail.close();
    }
}
