package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.testing.Product;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Large batches, of which a second connection commits one half before the other. */
class SecondLaneTest extends OnEachDatabase {

    private static final int RECORDS = 45_000;

    @Test
    void whatItHasCommittedOfABatchThatFailsIsStoredOnce() {
        assumeTrue(product != Product.SQLITE && product != Product.SQLSERVER, "It has no second lane.");
        builder().open().close();
        // Not a refusal, so the batch is tried again and again. The highest key is in the main connection's half.
        db.execute(
                product == Product.POSTGRESQL
                        ? "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
                                + " IF NEW.record_key = '9999' THEN RAISE disk_full; END IF; RETURN NEW; END $$;"
                                + " CREATE TRIGGER down BEFORE INSERT ON etl_record_log FOR EACH ROW EXECUTE FUNCTION fail()"
                        : "CREATE TRIGGER down BEFORE INSERT ON etl_record_log FOR EACH ROW"
                                + " IF NEW.record_key = '9999' THEN SIGNAL SQLSTATE 'HY000'; END IF");

        try (EtlTrail trail = builder().open()) {
            trail.run(
                    "job",
                    run -> run.step("load", step -> {
                        trail.flush();
                        try (Chunk chunk = step.chunk()) {
                            for (int key = 1; key <= RECORDS; key++) {
                                chunk.record(key).written();
                            }
                            chunk.commit(() -> {});
                        }
                        Awaitility.await()
                                .atMost(Duration.ofSeconds(30))
                                .until(() -> trail.health().logs().get(0).fault() != null);
                        assertThat(db.number("SELECT COUNT(*) FROM etl_records"))
                                .isBetween(RECORDS / 3L, RECORDS / 2L);
                        db.execute("DROP TRIGGER down" + (product == Product.POSTGRESQL ? " ON etl_record_log" : ""));
                        Awaitility.await()
                                .atMost(Duration.ofSeconds(30))
                                .until(() -> trail.health().logs().get(0).fault() == null);
                    }));
        }

        assertThat(db.rows("SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"))
                .containsExactly(RECORDS + "|" + RECORDS);
        assertThat(db.rows("SELECT log_complete FROM etl_runs")).containsExactly("1");
    }
}
