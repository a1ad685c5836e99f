package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.Finding;
import io.etltrail.internal.setup.LogFactory;
import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.testing.Product;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rows that a database refuses: ours, and the job's. */
class RefusalTest extends OnEachDatabase {

    @Test
    void aRefusedRowIsSetAsideListedAndSentAgain() {
        builder().open().close();
        db.execute(
                product == Product.SQLITE
                        ? "CREATE TRIGGER picky BEFORE INSERT ON etl_success_log WHEN NEW.record_key = '37' BEGIN SELECT RAISE(ABORT, 'picky'); END"
                        : "ALTER TABLE " + db.successTable() + " ADD CONSTRAINT picky CHECK (record_key <> '37')");

        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        try (Chunk chunk = step.chunk()) {
                            for (int key = 1; key <= 300; key++) {
                                chunk.record(key).written();
                            }
                            chunk.commit(() -> {});
                        }
                    }));
            trail.flush();

            assertThat(trail.diagnose())
                    .filteredOn(finding -> finding.mend() != null)
                    .extracting(Finding::state)
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains("the key '37'", "picky");
        }
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(299);
        assertThat(db.rows("SELECT status, log_complete FROM etl_runs")).containsExactly("SUCCEEDED|0");
        assertThat(resend()).isZero();

        db.execute(
                product == Product.SQLITE
                        ? "DROP TRIGGER picky"
                        : "ALTER TABLE " + db.successTable() + " DROP CONSTRAINT picky");

        assertThat(resend()).isOne();
        assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isEqualTo(300);
        assertThat(db.rows("SELECT log_complete FROM etl_runs")).containsExactly("1");
    }

    @Test
    void theRowInADriversErrorIsNotLogged() throws Exception {
        db.execute(
                "CREATE TABLE target (name varchar(20) PRIMARY KEY, age int CHECK (age > 0), note varchar(12))",
                "INSERT INTO target VALUES ('private', 1, '')");
        List<List<String>> rows = List.of(
                List.of("private", "1", ""),
                List.of("private2", "-1", ""),
                List.of("x", "private", ""),
                List.of("y", "1", "private and long"));

        try (EtlTrail trail = builder().open();
                Connection connection = db.connect()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        for (List<String> row : rows) {
                            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO target VALUES (?, "
                                    + (product == Product.POSTGRESQL ? "CAST(? AS int)" : "?") + ", ?)")) {
                                for (int i = 0; i < row.size(); i++) {
                                    insert.setString(i + 1, row.get(i));
                                }
                                insert.addBatch();
                                insert.executeBatch();
                            } catch (SQLException e) {
                                step.record("k").rejected(e);
                            }
                        }
                    }));
        }

        assertThat(db.rows("SELECT error_message FROM etl_records"))
                .hasSize(product == Product.SQLITE ? 2 : 4)
                .allSatisfy(
                        message -> assertThat(message).contains("vendor code").doesNotContain("private"));
    }

    private long resend() {
        try (DatabaseLog store = (DatabaseLog) LogFactory.store(storeSettings())) {
            return store.resend();
        }
    }
}
