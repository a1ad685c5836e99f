package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etltrail.jdbc.internal.write.DatabaseLog;
import io.etltrail.spi.Batch;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Large batches, of which a second connection commits one half before the other. */
class SecondConnectionTest extends OnEachDatabase {

    private static final int RECORDS = 45_000;

    @Test
    void whatItHasCommittedOfABatchThatFailsDoesNotShowAndIsStoredOnce() {
        assumeTrue(isMysql(), "It has no second connection.");
        Loads load = new Loads();
        try (DatabaseLog store = Loads.store(db, folder)) {
            load.deliver(store, load.start());
            // The table is out of order for all but the second connection, which its short wait for locks gives away.
            Triggers.failWhen(db, "etl_record_log", "INSERT", "@@innodb_lock_wait_timeout <> 2");
            Batch rest = load.rest(RECORDS);

            assertThatThrownBy(() -> load.deliver(store, rest)).hasRootCauseInstanceOf(SQLException.class);
            assertThat(db.number("SELECT COUNT(*) FROM etl_record_log")).isBetween(RECORDS / 3L, RECORDS / 2L);
            assertThat(db.number("SELECT COUNT(*) FROM etl_records")).isZero();

            Triggers.drop(db, "etl_record_log", "INSERT");
            load.deliver(store, rest);
        }

        assertThat(db.rows("SELECT COUNT(*), COUNT(DISTINCT record_key) FROM etl_records"))
                .containsExactly(RECORDS + "|" + RECORDS);
        assertThat(db.rows("SELECT log_complete FROM etl_runs")).containsExactly("1");
    }
}
