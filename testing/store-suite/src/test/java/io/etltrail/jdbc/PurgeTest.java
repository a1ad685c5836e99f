package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.etltrail.Chunk;
import io.etltrail.Erasure;
import io.etltrail.EtlTrail;
import io.etltrail.Retention;
import io.etltrail.Run;
import io.etltrail.Watermark;
import io.etltrail.Work;
import io.etltrail.jdbc.internal.manage.Purge;
import io.etltrail.testing.Product;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PurgeTest extends OnEachDatabase {

    private static final Retention AGES = new Retention(Duration.ofDays(10), Duration.ofDays(20), Duration.ofDays(30));

    @Test
    void eachKindOfRowHasItsOwnAge() {
        for (int days : List.of(35, 25, 15, 5)) {
            runDaysAgo(days, "job", run -> load(run, 3));
        }

        assertThat(PurgeTest.this.<Purge.Total>session(
                        session -> new Purge(session, AGES, false, total -> true).dryRun()))
                .isEqualTo(new Purge.Total(1, 9, 2));
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(16);
        assertThat(purge(false)).isEqualTo(new Purge.Total(1, 9, 2));

        assertThat(
                        db.rows(
                                "SELECT master_id, outcome, COUNT(*) FROM etl_records GROUP BY master_id, outcome ORDER BY 1, 2"))
                .containsExactly("3|REJECTED|1", "4|REJECTED|1", "4|WRITTEN|3");
        assertThat(db.rows("SELECT master_id, rows_written, records_purged FROM etl_runs ORDER BY 1"))
                .containsExactly("2|3|1", "3|3|1", "4|3|0");
        assertThat(db.rows(
                        "SELECT 1 FROM etl_event_log WHERE master_id = 1 UNION ALL SELECT 1 FROM etl_step_log WHERE master_id = 1"
                                + " UNION ALL SELECT 1 FROM ProcessLogDetail WHERE process_log_master_id = 1"))
                .isEmpty();
        assertThat(purge(false)).isEqualTo(new Purge.Total(0, 0, 0));
    }

    @Test
    void someThingsAreNeverPurged() {
        runDaysAgo(99, "delta", run -> run.window(Watermark.of("ids", 0, 0), () -> 7L));
        runDaysAgo(98, "delta", run -> load(run, 1));
        runDaysAgo(97, "with a procedure", run -> {
            run.step("failing", step -> step.fail(new IllegalStateException()));
        });
        db.execute(
                "INSERT INTO ProcessLogDetail (process_log_master_id, process_detail_name) VALUES (3, 'theirs')",
                "INSERT INTO ProcessLogMaster (process_master_name, datetime_start, complete, success) VALUES ('theirs', '2019-01-01 00:00:00', 1, 0)");
        try (EtlTrail trail = builder().clock(daysAgo(96)).open();
                Run open = trail.job("open").start()) {
            load(open, 1);
            trail.flush();

            purge(false);
            assertThat(db.rows("SELECT job_name FROM etl_runs ORDER BY master_id"))
                    .containsExactly("delta", "with a procedure", "theirs", "open");
            purge(true);
            assertThat(db.rows("SELECT job_name FROM etl_runs ORDER BY master_id"))
                    .containsExactly("delta", "open");
        }
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(4);
        assertThat(db.rows("SELECT mark_value FROM etl_watermark")).containsExactly("7");
    }

    @Test
    void aPurgeThatIsCutShortGoesOnAsASchedule() {
        int oneTransaction = product == Product.SQLITE ? 50_000 : 2_000;
        int successes = oneTransaction * 2 + 500;
        runDaysAgo(40, "job", run -> load(run, successes));
        runDaysAgo(1, "job", run -> {});

        Purge.Total first = session(session -> new Purge(session, AGES, false, total -> false).run());
        // PostgreSQL truncates the whole partition.
        assertThat(first).isEqualTo(new Purge.Total(0, product == Product.POSTGRESQL ? successes : oneTransaction, 0));
        assertThat(runs().get(1).recordsPurged()).isTrue();

        try (EtlTrail unused = builder().retention(AGES).open()) {
            await().atMost(Duration.ofSeconds(60)).until(() -> runs().size() == 1);
        }
        assertThat(db.number("SELECT COUNT(*) FROM " + db.successTable())).isZero();
    }

    @Test
    void erasingTakesOneKeyFromEveryRun() {
        for (int days : List.of(2, 1)) {
            runDaysAgo(
                    days,
                    "job",
                    run -> run.step(
                            "load",
                            step -> List.of("ann", "Ann", "ann ")
                                    .forEach(key -> step.record(key).written())));
        }

        assertThat(Loads.erase(db, folder, Erasure.ofKey("ann").dryRun())).isEqualTo(2);
        assertThat(Loads.erase(db, folder, Erasure.ofKey("ann"))).isEqualTo(2);

        assertThat(db.rows("SELECT record_key FROM etl_records"))
                .containsExactlyInAnyOrder("Ann", "Ann", "ann ", "ann ");
    }

    private Purge.Total purge(boolean alsoSqlRows) {
        return session(session -> new Purge(session, AGES, alsoSqlRows, total -> true).run());
    }

    private void runDaysAgo(int days, String job, Work<Run, RuntimeException> work) {
        try (EtlTrail trail = builder().clock(daysAgo(days)).open()) {
            trail.run(job, work);
        }
    }

    private static Clock daysAgo(int days) {
        return Clock.offset(Clock.systemUTC(), Duration.ofDays(-days));
    }

    private static void load(Run run, int records) {
        run.step("load", step -> {
            try (Chunk chunk = step.chunk()) {
                for (int i = 0; i < records; i++) {
                    chunk.record(i).written();
                }
                chunk.record("bad").rejected("E1", "bad");
                chunk.commit(() -> {});
            }
        });
    }
}
