package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.SchemaMode;
import io.etltrail.jdbc.internal.read.Records;
import io.etltrail.jdbc.internal.read.RunFilter;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToIntBiFunction;

/** What an operator asks, of a store of ten times the usual records and of one a tenth of that size. */
final class Reads {

    private static final int RECORDS_A_RUN = 100;
    private static final int REPEATS = 101;

    private Reads() {}

    static void run() throws Exception {
        int large = Benchmarks.RECORDS * 10 / RECORDS_A_RUN;
        for (Product product : List.of(Product.SQLITE, Product.POSTGRESQL)) {
            Race.inFolder(
                    (smallFolder, none) -> Race.inFolder(
                            (largeFolder, unused) -> {
                                try (Session small = filled(product, smallFolder, large / 10);
                                        Session big = filled(product, largeFolder, large)) {
                                    System.out.printf(
                                            Locale.ROOT,
                                            "Reads on %s: %,d runs and %,d records, against a tenth%n",
                                            product.id(),
                                            large,
                                            large * (long) RECORDS_A_RUN);
                                    questions().forEach((name, question) -> compare(name, question, small, big, large));
                                }
                                return 0;
                            },
                            none),
                    new Workload(0));
        }
    }

    /** Each is asked about a run's number, and returns how many rows it found. */
    private static Map<String, ToIntBiFunction<Session, Integer>> questions() {
        Map<String, ToIntBiFunction<Session, Integer>> questions = new LinkedHashMap<>();
        questions.put(
                "a key's history",
                (session, run) -> new Records(session)
                        .history(Long.toString(run * 7_919L % 1_000_003) + "-7", null, 50)
                        .size());
        questions.put(
                "the list of runs",
                (session, run) ->
                        new Runs(session).list(RunFilter.ofJob(null), 50).size());
        questions.put(
                "one job's runs",
                (session, run) -> new Runs(session)
                        .list(RunFilter.ofJob("job" + run % 20), 50)
                        .size());
        questions.put("one run's page", (session, run) -> {
            Runs runs = new Runs(session);
            RunInfo info = runs.resolve(run.toString(), null);
            List<Object> rows = new ArrayList<>(runs.warnings(info, 10));
            rows.addAll(runs.children(info));
            rows.addAll(runs.restarts(info));
            runs.steps(info).forEach(step -> new Records(session).failures(step, rows::add));
            return rows.size();
        });
        return questions;
    }

    private static void compare(
            String name, ToIntBiFunction<Session, Integer> question, Session small, Session big, int runs) {
        List<Long> smallTimes = new ArrayList<>();
        List<Long> bigTimes = new ArrayList<>();
        for (int i = 0; i < REPEATS; i++) {
            smallTimes.add(time(question, small, runs / 10));
            bigTimes.add(time(question, big, runs));
        }
        double before = Race.median(smallTimes) / 1e6;
        double after = Race.median(bigTimes) / 1e6;
        System.out.printf(
                Locale.ROOT,
                "  %-20s %7.2f ms, then %7.2f ms  => %.2fx the time%n",
                name,
                before,
                after,
                after / before);
    }

    private static long time(ToIntBiFunction<Session, Integer> question, Session session, int runs) {
        long start = System.nanoTime();
        if (question.applyAsInt(session, 1 + ThreadLocalRandom.current().nextInt(runs)) == 0) {
            throw new IllegalStateException("The query found nothing.");
        }
        return System.nanoTime() - start;
    }

    /** By plain SQL, as logging that many runs would take long. Each has one step, with one reject. */
    private static Session filled(Product product, Path folder, int runs) {
        Db db = product.newDatabase(folder);
        EtlTrail.builder()
                .home(folder)
                .jdbc(db.url(), db.user(), db.password())
                .open()
                .close();
        String at = product == Product.SQLITE
                ? "strftime('%Y-%m-%d %H:%M:%f', 1700000000 + n * 60, 'unixepoch')"
                : "to_timestamp(1700000000 + n * 60)";
        String id = "'01a00000-0000-7000-8000-' || (100000000000 + n)";
        db.execute(
                "CREATE TABLE numbers AS WITH RECURSIVE up(n) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM up WHERE n < "
                        + Math.max(runs, RECORDS_A_RUN) + ") SELECT n FROM up",
                "INSERT INTO ProcessLogMaster (process_log_master_id, process_master_name, complete, success) SELECT n, 'job' || (n % 20), 1, 1 FROM numbers",
                "INSERT INTO ProcessLogDetail (process_log_detail_id, process_log_master_id, process_detail_name, complete, success) SELECT n, n, 'load', 1, 1 FROM numbers",
                "INSERT INTO etl_run_log (master_id, run_id, journal_id, job_name, status, started_at, ended_at, details_after)"
                        + " SELECT n, " + id + ", " + id + ", 'job' || (n % 20), 'SUCCEEDED', " + at + ", " + at
                        + ", n - 1 FROM numbers",
                "INSERT INTO etl_step_log (detail_id, master_id, step_id, journal_id, step_name, status, started_at, rows_rejected)"
                        + " SELECT n, n, " + id + ", " + id + ", 'load', 'SUCCEEDED', " + at + ", 1 FROM numbers",
                "DROP INDEX etl_record_log_by_key",
                "INSERT INTO etl_record_log (detail_id, outcome, record_position, record_key, started_at, ended_at)"
                        + " SELECT detail_id, CASE WHEN n = 7 THEN 'REJECTED' ELSE 'WRITTEN' END, n, (CAST(detail_id AS bigint) * 7919 % 1000003) || '-' || n,"
                        + " started_at, started_at FROM etl_step_log CROSS JOIN (SELECT n FROM numbers WHERE n <= "
                        + RECORDS_A_RUN + " LIMIT 1000) few",
                "CREATE INDEX etl_record_log_by_key ON etl_record_log (record_key)",
                product == Product.SQLITE ? "SELECT 1" : "VACUUM ANALYZE");
        return new Database(new StoreSettings(folder, db.url(), db.user(), db.password(), null, SchemaMode.CREATE))
                .open(Database.Access.READ);
    }
}
