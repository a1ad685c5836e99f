package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Generations;
import io.etltrail.jdbc.internal.sql.Schema;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;

/**
 * Fills a store on SQLite or PostgreSQL by plain SQL, as logging that many runs would take long. A run has one step, which
 * reads a file and writes a table. Its seventh record is rejected, and in half of the runs the job's next run loads it.
 * About one run in a hundred fails.
 */
final class FilledStore {

    static final int RECORDS_A_RUN = 100;
    static final int JOBS = 20;
    static final int REJECTED = 7;

    /** In seconds. A run starts every minute from then on. */
    static final long FIRST_START = 1_700_000_000;

    private static final int SUCCESSES_A_RUN = RECORDS_A_RUN - 1;
    private static final int RUNS_A_GENERATION = 5_000;

    private FilledStore() {}

    /** A key is this, a hyphen and the record's position. The keys of a generation lie all over the range. */
    static long keyPrefix(long run) {
        return run * 7_919 % 1_000_003;
    }

    private static String key(String run, String position) {
        return "(CAST(" + run + " AS bigint) * 7919 % 1000003) || '-' || " + position;
    }

    static Db of(Product product, Path folder, int runs) {
        Db db = product.newDatabase(folder);
        Database store;
        try (EtlTrail trail = EtlTrail.builder()
                .home(folder)
                .jdbc(db.url(), db.user(), db.password())
                .open()) {
            store = new Database(trail.storeSettings());
        }
        db.execute(numbers("numbers", runs), numbers("positions", RECORDS_A_RUN));
        addRuns(product, db);
        addFailures(product, db);
        for (int first = 1; first <= runs; first += RUNS_A_GENERATION) {
            // The product numbers the generations, and adds PostgreSQL's partitions.
            int generation;
            try (Session session = store.open(Database.Access.MANAGE)) {
                Generations generations = new Generations(session);
                generations.makeRoom((long) RUNS_A_GENERATION * SUCCESSES_A_RUN);
                generation = generations.current();
            }
            addSuccesses(db, generation, " t.detail_id BETWEEN " + first + " AND " + (first + RUNS_A_GENERATION - 1));
        }
        if (product == Product.POSTGRESQL) {
            db.execute("VACUUM ANALYZE");
        }
        return db;
    }

    private static String numbers(String table, int last) {
        return "CREATE TABLE " + table + " AS WITH RECURSIVE up(n) AS (SELECT CAST(1 AS bigint)"
                + " UNION ALL SELECT n + 1 FROM up WHERE n < " + last + ") SELECT n FROM up";
    }

    private static void addRuns(Product product, Db db) {
        String at = product == Product.SQLITE
                ? "strftime('%Y-%m-%d %H:%M:%f', " + FIRST_START + " + n * 60, 'unixepoch')"
                : "to_timestamp(" + FIRST_START + " + n * 60) AT TIME ZONE 'UTC'";
        String id = "'01a00000-0000-7000-8000-' || (100000000000 + n)";
        String job = "'job' || (n % " + JOBS + ")";
        String countColumns = "elapsed_ms, rows_read, rows_written, rows_rejected";
        String counts = "900 + n % 200, " + RECORDS_A_RUN + ", " + SUCCESSES_A_RUN + ", 1";
        db.execute(
                "INSERT INTO ProcessLogMaster (process_log_master_id, process_master_name, datetime_start, complete, success)"
                        + " SELECT n, " + job + ", " + at + ", 1, CASE WHEN n % 101 = 0 THEN 0 ELSE 1 END FROM numbers",
                "INSERT INTO ProcessLogDetail (process_log_detail_id, process_log_master_id, process_detail_name, complete, success)"
                        + " SELECT n, n, 'load', 1, 1 FROM numbers",
                "INSERT INTO etl_run_log (master_id, run_id, journal_id, job_name, status, started_at, ended_at, details_after,"
                        + " parameters, " + countColumns + ") SELECT n, " + id + ", " + id + ", " + job
                        + ", CASE WHEN n % 101 = 0 THEN 'FAILED' ELSE 'SUCCEEDED' END, " + at + ", " + at
                        + ", n - 1, '{\"file\":\"' || n || '.csv\"}', " + counts + " FROM numbers",
                "INSERT INTO etl_step_log (detail_id, master_id, step_id, journal_id, step_name, status, started_at, ended_at,"
                        + " last_slot, " + countColumns + ") SELECT n, n, " + id + ", " + id + ", 'load', 'SUCCEEDED', "
                        + at + ", " + at + ", " + SUCCESSES_A_RUN + ", " + counts + " FROM numbers",
                "INSERT INTO etl_source_log (detail_id, source_ref, source_name, size_bytes, sha256, rows_read)"
                        + " SELECT n, n, n || '.csv', 4000, 'c0ffee' || n, " + RECORDS_A_RUN + " FROM numbers",
                "INSERT INTO etl_table_log (detail_id, table_ref, database_name, table_name, rows_written, was_read, statements,"
                        + " elapsed_ms) SELECT n, 1, 'shop', 'orders', " + SUCCESSES_A_RUN + ", 0, 1, 500 FROM numbers",
                "INSERT INTO etl_event_log (master_id, event, data_code, started_at, ended_at)"
                        + " SELECT master_id, 'OnWarning', 0, started_at, started_at FROM etl_run_log");
    }

    private static void addFailures(Product product, Db db) {
        db.execute(
                "INSERT INTO etl_record_log (detail_id, slot, outcome, record_position, record_key, started_at, ended_at,"
                        + " source_ref, source_line) SELECT detail_id, " + Schema.slotOfFailure(REJECTED)
                        + ", 'REJECTED', "
                        + REJECTED + ", " + key("detail_id", Integer.toString(REJECTED))
                        + ", started_at, started_at, detail_id, " + REJECTED + " FROM etl_step_log",
                "INSERT INTO etl_failed_key (detail_id, record_position, record_key, ended_at)"
                        + " SELECT detail_id, record_position, record_key, ended_at FROM etl_record_log",
                "INSERT INTO etl_kept_input (detail_id, record_position, form, type_name, content)"
                        + " SELECT detail_id, record_position, 'JSON', 'Order', CAST('{\"id\":7}' AS "
                        + (product == Product.SQLITE ? "blob" : "bytea") + ") FROM etl_record_log");
    }

    private static void addSuccesses(Db db, int generation, String steps) {
        String key = "CASE WHEN n = 1 AND t.detail_id / " + JOBS + " % 2 = 1 THEN "
                + key("t.detail_id - " + JOBS, Integer.toString(REJECTED)) + " ELSE " + key("t.detail_id", "n")
                + " END";
        db.execute(
                "INSERT INTO etl_success_log (detail_id, slot, generation, record_position, outcome_code, record_key, ended_ms,"
                        + " elapsed_ms, source_ref, source_line) SELECT t.detail_id, CASE WHEN n < " + REJECTED
                        + " THEN n ELSE n - 1 END, " + generation + ", n, 1, " + key + ", (" + FIRST_START
                        + " + CAST(t.detail_id AS bigint) * 60) * 1000, 0, t.detail_id, n"
                        + " FROM etl_step_log t CROSS JOIN positions WHERE n <> " + REJECTED + " AND" + steps
                        + " ORDER BY t.detail_id, n",
                "INSERT INTO etl_step_generation (detail_id, generation, successes) SELECT t.detail_id, " + generation
                        + ", t.last_slot FROM etl_step_log t WHERE" + steps);
    }
}
