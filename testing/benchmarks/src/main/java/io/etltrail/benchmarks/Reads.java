package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;

/** The dashboard's pages, on a store of ten times the usual records and on one a tenth of that size. */
final class Reads {

    private static final int RECORDS_A_RUN = 100;
    private static final int REPEATS = 41;

    /** In seconds. A run starts every minute from then on, so both stores have these days whole. */
    private static final long FIRST_START = 1_700_000_000;

    private static final String FIVE_DAYS = "&since=2023-11-16&until=2023-11-20";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The command serve, on a store with that many runs. */
    private record Served(Child process, int port, int runs) implements AutoCloseable {

        static Served on(Product product, Path folder, int runs) {
            Db db = filled(product, folder, runs);
            int port = LocalServer.freePort();
            Child process = new Child(
                    folder,
                    List.of(
                            "env",
                            "ETLTRAIL_JDBC_USERNAME=" + db.user(),
                            "ETLTRAIL_JDBC_PASSWORD=" + db.password(),
                            Features.ETLTRAIL,
                            "serve",
                            "--url",
                            db.url(),
                            "--port",
                            Integer.toString(port)));
            return new Served(process.awaitOutput("Serving"), port, runs);
        }

        long time(LongFunction<String> page) throws IOException, InterruptedException {
            URI address = URI.create("http://127.0.0.1:" + port + "/"
                    + page.apply(1 + ThreadLocalRandom.current().nextInt(runs)));
            long start = System.nanoTime();
            if (HTTP.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    != 200) {
                throw new IOException(address + " was not found.");
            }
            return System.nanoTime() - start;
        }

        @Override
        public void close() {
            process.close();
        }
    }

    private Reads() {}

    static void run(Product product) throws Exception {
        int runs = Benchmarks.RECORDS * 10 / RECORDS_A_RUN;
        Race.inFolder(
                (smallFolder, none) -> Race.inFolder(
                        (largeFolder, unused) -> {
                            try (Served small = Served.on(product, smallFolder, runs / 10);
                                    Served large = Served.on(product, largeFolder, runs)) {
                                System.out.printf(
                                        Locale.ROOT,
                                        "Pages on %s: a tenth, then %,d runs with %,d records%n",
                                        product.id(),
                                        runs,
                                        runs * (long) RECORDS_A_RUN);
                                for (Map.Entry<String, LongFunction<String>> page : pages().entrySet()) {
                                    compare(page.getKey(), page.getValue(), small, large);
                                }
                            }
                            return 0;
                        },
                        none),
                new Workload(0));
    }

    /** Each is asked about a run that is drawn at random. */
    private static Map<String, LongFunction<String>> pages() {
        Map<String, LongFunction<String>> pages = new LinkedHashMap<>();
        pages.put("a key's history", run -> "record?key=" + run * 7_919 % 1_000_003 + "-7");
        pages.put("a key with a blank", run -> "record?key=" + run * 7_919 % 1_000_003 + "-7+");
        pages.put("near keys", run -> "record?key=" + run * 7_919 % 1_000_003 + "-");
        pages.put("the list of runs", run -> "runs");
        pages.put("a later page of it", run -> "runs?after=" + (FIRST_START + run * 60) * 1_000 + "_" + run);
        pages.put("successful runs", run -> "runs?status=succeeded");
        pages.put("unsuccessful runs", run -> "runs?status=unsuccessful");
        pages.put("a job's failed runs", run -> "runs?status=failed&job=job" + run % 20 + FIVE_DAYS);
        pages.put("runs by a parameter", run -> "runs?parameter=file%3D" + run + ".csv");
        pages.put("one run", run -> "run?id=" + run);
        pages.put("its steps", run -> "steps?run=" + run);
        pages.put("its events", run -> "events?run=" + run);
        pages.put("its failed records", run -> "rejects?run=" + run);
        pages.put("their export", run -> "rejects.csv?run=" + run);
        pages.put("a comparison", run -> "compare?first=" + Math.max(1, run - 20) + "&second=" + run);
        pages.put("one job", run -> "job?name=job" + run % 20);
        pages.put("a job over five days", run -> "job?name=job" + run % 20 + FIVE_DAYS);
        pages.put("the list of jobs", run -> "");
        pages.put("/metrics", run -> "metrics");
        return pages;
    }

    private static void compare(String name, LongFunction<String> page, Served small, Served large) throws Exception {
        List<Long> smallTimes = new ArrayList<>();
        List<Long> largeTimes = new ArrayList<>();
        for (int i = 0; i < REPEATS; i++) {
            smallTimes.add(small.time(page));
            largeTimes.add(large.time(page));
        }
        double before = Race.median(smallTimes) / 1e6;
        double after = Race.median(largeTimes) / 1e6;
        System.out.printf(
                Locale.ROOT,
                "  %-20s %7.1f ms, then %7.1f ms  => %.2fx the time%n",
                name,
                before,
                after,
                after / before);
    }

    /** By plain SQL, as logging that many runs would take long. Each has one step, with one reject, and about one in a hundred fails. */
    private static Db filled(Product product, Path folder, int runs) {
        Db db = product.newDatabase(folder);
        EtlTrail.builder()
                .home(folder)
                .jdbc(db.url(), db.user(), db.password())
                .open()
                .close();
        String at = product == Product.SQLITE
                ? "strftime('%Y-%m-%d %H:%M:%f', " + FIRST_START + " + n * 60, 'unixepoch')"
                : "to_timestamp(" + FIRST_START + " + n * 60)";
        String id = "'01a00000-0000-7000-8000-' || (100000000000 + n)";
        db.execute(
                "CREATE TABLE numbers AS WITH RECURSIVE up(n) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM up WHERE n < "
                        + Math.max(runs, RECORDS_A_RUN) + ") SELECT n FROM up",
                "INSERT INTO ProcessLogMaster (process_log_master_id, process_master_name, datetime_start, complete, success) SELECT n, 'job' || (n % 20), "
                        + at + ", 1, 1 FROM numbers",
                "INSERT INTO ProcessLogDetail (process_log_detail_id, process_log_master_id, process_detail_name, complete, success) SELECT n, n, 'load', 1, 1 FROM numbers",
                "INSERT INTO etl_run_log (master_id, run_id, journal_id, job_name, status, started_at, ended_at, details_after)"
                        + " SELECT n, " + id + ", " + id + ", 'job' || (n % 20), 'SUCCEEDED', " + at + ", " + at
                        + ", n - 1 FROM numbers",
                "INSERT INTO etl_step_log (detail_id, master_id, step_id, journal_id, step_name, status, started_at, ended_at, rows_rejected)"
                        + " SELECT n, n, " + id + ", " + id + ", 'load', 'SUCCEEDED', " + at + ", " + at
                        + ", 1 FROM numbers",
                "UPDATE etl_run_log SET elapsed_ms = 900 + master_id % 200, rows_read = 100, rows_written = 99, rows_rejected = 1,"
                        + " parameters = '{\"file\":\"' || master_id || '.csv\"}'",
                "UPDATE etl_run_log SET status = 'FAILED' WHERE master_id % 101 = 0",
                "UPDATE ProcessLogMaster SET success = 0 WHERE process_log_master_id % 101 = 0",
                "INSERT INTO etl_event_log (master_id, event, data_code, started_at, ended_at)"
                        + " SELECT master_id, 'OnWarning', 0, started_at, started_at FROM etl_run_log",
                "DROP INDEX etl_record_log_by_key",
                "INSERT INTO etl_record_log (detail_id, slot, outcome, record_position, record_key, started_at, ended_at)"
                        + " SELECT detail_id, CASE WHEN n = 7 THEN " + Schema.slotOfFailure(7)
                        + " ELSE n END, CASE WHEN n = 7 THEN 'REJECTED' ELSE 'WRITTEN' END, n, (CAST(detail_id AS bigint) * 7919 % 1000003) || '-' || n,"
                        + " started_at, started_at FROM etl_step_log CROSS JOIN (SELECT n FROM numbers WHERE n <= "
                        + RECORDS_A_RUN + " LIMIT 1000) few",
                "CREATE INDEX etl_record_log_by_key ON etl_record_log (record_key, detail_id)",
                product == Product.SQLITE ? "SELECT 1" : "VACUUM ANALYZE");
        return db;
    }
}
