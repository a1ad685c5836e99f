package io.etltrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.EtlTrail;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Times pages on a store of 10,000 runs and on one of 100,000. It takes minutes, so it needs {@code -Dscale=sqlite}. */
@EnabledIfSystemProperty(named = "scale", matches = "sqlite|postgresql|mariadb|mysql")
class ScaleTest {

    private static final int RECORDS_PER_RUN = Integer.getInteger("scale.records", 100);
    private static final String RUN_ID = "CONCAT('01a20000-0000-7000-8000-', 100000000000 + i)";
    private static final String OLD_RUN = "01a20000-0000-7000-8000-100000005000";
    private static final List<String> MUST_NOT_GROW =
            List.of("record?key=K4242", "record?key=always", "runs", "job?name=job3", "run?id=" + OLD_RUN);
    private static final List<String> MAY_GROW = List.of("", "metrics", "runs?after=" + OLD_RUN, "runs?show=open");

    final Product product =
            Product.valueOf(System.getProperty("scale", "sqlite").toUpperCase(Locale.ROOT));

    @Test
    void tenTimesTheLogTakesAtMostTwiceTheTime(@TempDir Path folder) throws Exception {
        SoftAssertions softly = new SoftAssertions();
        try (Served small = Served.on(filled(folder.resolve("small"), 10_000));
                Served large = Served.on(filled(folder.resolve("large"), 100_000))) {
            for (String page : MUST_NOT_GROW) {
                softly.assertThat(growth(small, large, page)).as(page).isLessThan(2);
            }
            for (String page : MAY_GROW) {
                growth(small, large, page);
            }
        }
        softly.assertAll();
    }

    /** Asks the two in turn, so that both feel the same load, and prints the medians. */
    private double growth(Served small, Served large, String page) throws Exception {
        double[][] ms = new double[2][21];
        for (int i = 0; i < 2 * ms[0].length; i++) {
            long start = System.nanoTime();
            assertThat((i % 2 == 0 ? small : large).get(page).statusCode()).isEqualTo(200);
            ms[i % 2][i / 2] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.stream(ms).forEach(Arrays::sort);
        System.out.printf(Locale.ROOT, "%s %6.1f ms %6.1f ms  /%s%n", product, ms[0][10], ms[1][10], page);
        return ms[1][10] / ms[0][10];
    }

    /** Twenty jobs. One key is in every run, each other in ten, and two records of each run are rejected. */
    private Db filled(Path home, int runs) throws Exception {
        Db db = product.newDatabase(Files.createDirectory(home));
        try (EtlTrail trail = EtlTrail.builder()
                .home(home)
                .jdbc(db.url(), db.user(), db.password())
                .open()) {
            trail.lastSuccess("makes the schema");
        }
        String time = switch (product) {
            case SQLITE -> "strftime('%Y-%m-%d %H:%M:%f', '2025-01-01', i || ' minutes')";
            case POSTGRESQL -> "TIMESTAMP '2025-01-01' + i * interval '1 minute'";
            default -> "TIMESTAMPADD(MINUTE, i, '2025-01-01')";
        };
        String times = time + ", " + time;
        String job = "CONCAT('job', i % 20)";
        String each = " FROM n WHERE i <= " + runs + " ORDER BY i";
        String common = "status, started_at, ended_at, elapsed_ms, rows_written, rows_rejected)";
        String values = "'SUCCEEDED', " + times + ", 1000 + i % 97, " + (RECORDS_PER_RUN - 2) + ", 2" + each;
        db.execute(
                "CREATE TABLE d (v int)",
                "INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE n (i int PRIMARY KEY)",
                "INSERT INTO n SELECT 1 + a.v + 10 * b.v + 100 * c.v + 1000 * e.v + 10000 * f.v FROM d a, d b, d c, d e, d f",
                "INSERT INTO ProcessLogMaster (process_log_master_id, process_master_name) SELECT i, " + job + each,
                "INSERT INTO ProcessLogDetail (process_log_detail_id, process_log_master_id, process_detail_name)"
                        + " SELECT i, i, 'load'" + each,
                "INSERT INTO etl_run_log (master_id, run_id, journal_id, job_name, details_after, " + common
                        + " SELECT i, " + RUN_ID + ", 'j', " + job + ", i - 1, " + values,
                "INSERT INTO etl_step_log (detail_id, master_id, step_id, journal_id, step_name, " + common
                        + " SELECT i, i, " + RUN_ID + ", 'j', 'load', " + values,
                "INSERT INTO etl_event_log (master_id, event, data_code, started_at, ended_at)"
                        + " SELECT i, 'OnPreExecute', 0, " + times + each,
                product == Product.SQLITE ? "PRAGMA cache_size = -1000000" : "SELECT 1",
                "INSERT INTO etl_record_log (detail_id, outcome, record_position, record_key, started_at, ended_at)"
                        + " SELECT master_id, CASE WHEN i <= 2 THEN 'REJECTED' ELSE 'WRITTEN' END, i, CASE WHEN i = 1"
                        + " THEN 'always' ELSE CONCAT('K', (master_id * " + RECORDS_PER_RUN + " + i) % "
                        + runs / 10 * RECORDS_PER_RUN + ") END, started_at, ended_at FROM etl_run_log CROSS JOIN n"
                        + " WHERE i <= " + RECORDS_PER_RUN,
                product == Product.POSTGRESQL ? "ANALYZE" : "SELECT 1");
        return db;
    }
}
