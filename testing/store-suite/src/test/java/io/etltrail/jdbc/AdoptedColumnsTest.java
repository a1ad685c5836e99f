package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.etltrail.EtlTrail;
import io.etltrail.Finding;
import io.etltrail.Run;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.jdbc.internal.manage.StoreCheckup;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.testing.Product;
import io.etltrail.testing.WrappingDriver;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The user's own tables, with columns that we do not fill or that are narrower than ours. */
class AdoptedColumnsTest extends OnEachDatabase {

    @Test
    void doctorNamesThemBeforeTheFirstJobAndValuesAreMadeToFit() {
        Classics.createTables(
                db,
                ddl -> ddl.replace("master_name varchar(100)", "master_name varchar(20)")
                        .replace("rows_inserted int", "rows_inserted smallint")
                        .replaceAll("error_description [^ ]+\\)", "error_description varchar(50))"));

        assertThat(columnFindings())
                .allMatch(state -> state.contains("is narrower"))
                .map(state -> state.split(" ", 2)[0])
                .containsExactlyInAnyOrder(
                        "ProcessLogMaster.process_master_name",
                        "ProcessLogMaster.error_description",
                        "ProcessLogMaster.rows_inserted",
                        "ProcessLogDetail.error_description",
                        "ProcessLogDetail.rows_inserted");

        try (EtlTrail trail = builder().open()) {
            Run run = trail.job("n".repeat(60)).start();
            run.step("load", step -> step.inserted(40_000));
            run.fail(new IllegalStateException("e".repeat(100)));
        }

        assertThat(db.row("SELECT process_master_name, rows_inserted, error_description FROM ProcessLogMaster"))
                .isEqualTo("n".repeat(12) + "...[cut]|null|IllegalStateException: " + "e".repeat(19) + "...[cut]");
        assertThat(db.row("SELECT job_name, rows_inserted, error_message, log_complete FROM etl_runs"))
                .isEqualTo("n".repeat(60) + "|40000|IllegalStateException: " + "e".repeat(100) + "|1");
    }

    @Test
    void doctorNamesTheColumnsThatNeedAValue() {
        assumeFalse(isBabelfish(), "its results call every column nullable");
        Classics.createTables(
                db,
                ddl -> ddl.replace("rows_updated int", "rows_updated int NOT NULL DEFAULT 0")
                        .replace(
                                "master_name varchar(100) NOT NULL",
                                "master_name varchar(100) NOT NULL, tenant int NOT NULL, site int NOT NULL DEFAULT 1"));

        assertThat(columnFindings())
                .allMatch(state -> state.contains("is NOT NULL"))
                .map(state -> state.split(" ", 2)[0])
                .containsExactly(
                        "ProcessLogMaster.tenant", "ProcessLogMaster.rows_updated", "ProcessLogDetail.rows_updated");
    }

    @Test
    void doctorFindsNothingInOurOwnTablesOrInTheUsualOnes() {
        Classics.createTables(db);
        Loads.withAllLogs(builder()).open().close();

        assertThat(columnFindings()).isEmpty();
    }

    @Test
    void aRequiredColumnCostsFewLocksAndIdsAndLosesNothing() throws Exception {
        List<String> tables = List.of("ProcessLogMaster", "ADF_LogsRecording", "sysssislog");
        Loads.withAllLogs(builder()).open().close();
        tables.forEach(table -> db.execute("ALTER TABLE " + table + " ADD tenant varchar(9) NOT NULL"));
        if (isMysql()) {
            // Our sessions are not strict, so the server fills such a column itself. A user's trigger is strict.
            db.execute("CREATE TABLE audit (n int, tenant varchar(9) NOT NULL)");
            tables.forEach(table -> db.execute("CREATE TRIGGER audit_" + table + " BEFORE INSERT ON " + table
                    + " FOR EACH ROW INSERT INTO audit (n) VALUES (1)"));
        }
        boolean countsLocks = product == Product.POSTGRESQL;
        assertThat(columnFindings())
                .map(state -> state.split("\\.tenant is NOT NULL", 2)[0])
                .containsExactlyElementsOf(tables);
        AtomicLong mostLocks = new AtomicLong();

        try (WrappingDriver counting = WrappingDriver.register(real -> countingLocks(real, mostLocks));
                EtlTrail trail = Loads.withAllLogs(Loads.builder(countsLocks ? counting.before(db) : db, folder))
                        .open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        for (int chunk = 0; chunk < 10; chunk++) {
                            Loads.chunk(step, 500);
                            trail.flush();
                        }
                    }));
        }

        assertThat(db.number("SELECT COUNT(*) FROM etl_refused")).isGreaterThan(10_000);
        if (countsLocks) {
            assertThat(mostLocks.get()).isBetween(1L, 60L);
            assertThat(
                            db.rows(
                                    "SELECT last_value FROM pg_sequences WHERE sequencename ~ '^(processlog|adf|sysssis)' AND last_value > 0"))
                    .hasSize(3)
                    .allSatisfy(id -> assertThat(Long.parseLong(id)).isLessThan(20));
        }

        tables.forEach(table -> db.execute("ALTER TABLE " + table + " DROP COLUMN tenant"));
        if (isMysql()) {
            db.execute("ALTER TABLE audit DROP COLUMN tenant");
        }
        for (String log : List.of("store", "adf", "sysssislog")) {
            try (DatabaseLog again = (DatabaseLog) LogFactory.again(log, log, Map.of(), storeSettings())) {
                again.resend();
            }
        }

        assertThat(
                        db.row(
                                "SELECT status, log_complete, (SELECT COUNT(*) FROM etl_records), (SELECT COUNT(*) FROM ADF_LogsRecording),"
                                        + " (SELECT COUNT(*) FROM sysssislog WHERE event LIKE 'Package%'), (SELECT COUNT(*) FROM etl_refused) FROM etl_runs"))
                .isEqualTo("SUCCEEDED|1|5000|5000|2|0");
    }

    /** A transaction has the most locks just before its commit. */
    private static Connection countingLocks(Connection real, AtomicLong most) {
        return WrappingDriver.intercept(Connection.class, real, (method, arguments, call) -> {
            if (method.equals("commit")) {
                try (Statement statement = real.createStatement();
                        var locks =
                                statement.executeQuery("SELECT COUNT(*) FROM pg_locks WHERE pid = pg_backend_pid()")) {
                    locks.next();
                    most.accumulateAndGet(locks.getLong(1), Math::max);
                }
            }
            return call.proceed();
        });
    }

    private List<String> columnFindings() {
        List<Finding> findings = new ArrayList<>();
        new StoreCheckup(database(), findings::add).run(List.of());
        return findings.stream()
                .filter(finding -> finding.topic().equals("columns"))
                .map(Finding::state)
                .toList();
    }
}
