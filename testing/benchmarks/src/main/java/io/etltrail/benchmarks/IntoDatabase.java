package io.etltrail.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.etltrail.EtlTrail;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.message.StringMapMessage;
import org.jspecify.annotations.Nullable;

/**
 * Records into a database, until the last is committed. The peer's table has our columns and our index on
 * the key, and is spared our primary key.
 */
public final class IntoDatabase {

    private static @Nullable DataSource pool;

    private IntoDatabase() {}

    /** Log4j2's configuration calls this. */
    public static DataSource pool() {
        return Objects.requireNonNull(pool);
    }

    static void run(Product product) throws Exception {
        Race race = new Race("Records into " + product.id(), (folder, records) -> ours(product, folder, records));
        for (int buffer : List.of(1_000, 20_000)) {
            for (boolean async : List.of(false, true)) {
                race.against(
                        "Log4j2 JDBC, " + (async ? "async" : "sync") + ", buffer " + buffer,
                        (folder, records) -> peer(product, folder, records, buffer, async));
            }
        }
        if (product == Product.POSTGRESQL) {
            race.withLimit("bare COPY", BareCopy::nanos);
        }
        race.run(Benchmarks.RECORDS);
    }

    private static long ours(Product product, Path folder, Workload records) throws Exception {
        Db db = product.newDatabase(folder);
        try (EtlTrail trail = EtlTrail.builder()
                .home(folder)
                .jdbc(db.url(), db.user(), db.password())
                .open()) {
            trail.flush();
            long start = System.nanoTime();
            records.logTo(trail);
            trail.flush();
            long nanos = System.nanoTime() - start;
            Race.require(db.number("SELECT COUNT(*) FROM etl_records"), records.size());
            return nanos;
        } finally {
            drop(db);
        }
    }

    private static long peer(Product product, Path folder, Workload records, int buffer, boolean async)
            throws Exception {
        Db db = product.newDatabase(folder);
        String exact = switch (product) {
            case POSTGRESQL -> " COLLATE \"C\"";
            case MARIADB -> " CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin";
            case MYSQL -> " CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin";
            default -> "";
        };
        String time = product == Product.MARIADB || product == Product.MYSQL ? "datetime(3)" : "timestamp(3)";
        db.execute(
                "CREATE TABLE peer (detail_id int, outcome varchar(12), record_position bigint, record_key varchar(400)"
                        + exact + ", started_at " + time + ", ended_at " + time
                        + ", phase varchar(12), error_code varchar(100), error_message text, attributes text)",
                "CREATE INDEX peer_by_key ON peer (record_key)");
        try (HikariDataSource connections = new HikariDataSource()) {
            connections.setJdbcUrl(db.url()
                    + switch (product) {
                        case POSTGRESQL -> "?reWriteBatchedInserts=true";
                        case MYSQL -> "?rewriteBatchedStatements=true";
                        case SQLITE -> "&journal_mode=WAL&synchronous=NORMAL&cache_size=-128000";
                        default -> "";
                    });
            connections.setUsername(db.user());
            connections.setPassword(db.password());
            connections.setMaximumPoolSize(2);
            connections.setAutoCommit(false);
            pool = connections;
            long start;
            try (Log4j log4j = new Log4j(appender(buffer), async)) {
                start = System.nanoTime();
                log(log4j.logger(), records);
            }
            long nanos = System.nanoTime() - start;
            Race.require(db.number("SELECT COUNT(*) FROM peer"), records.size());
            return nanos;
        } finally {
            drop(db);
        }
    }

    private static String appender(int buffer) {
        StringBuilder columns = new StringBuilder("<ColumnMapping name='detail_id' literal='1'/>"
                + "<ColumnMapping name='record_position' pattern='%map{record_position}' columnType='java.lang.Long'/>"
                + "<ColumnMapping name='started_at' columnType='java.sql.Timestamp'/>"
                + "<ColumnMapping name='ended_at' columnType='java.sql.Timestamp'/>");
        for (String name : List.of("outcome", "record_key", "phase", "error_code", "error_message")) {
            columns.append("<ColumnMapping name='" + name + "' pattern='%map{" + name + "}'/>");
        }
        return "<JDBC name='out' tableName='peer' truncateStrings='false' bufferSize='" + buffer
                + "'><ConnectionFactory class='" + IntoDatabase.class.getName() + "' method='pool'/>" + columns
                + "</JDBC>";
    }

    private static void log(Logger logger, Workload records) {
        for (int i = 0; i < records.size(); i++) {
            StringMapMessage row = new StringMapMessage(8)
                    .with("record_position", Integer.toString(i + 1))
                    .with("record_key", records.keys[i])
                    .with("outcome", records.fails[i] ? "REJECTED" : "WRITTEN");
            if (records.fails[i]) {
                row.with("phase", "PROCESS").with("error_code", Workload.CODE).with("error_message", Workload.MESSAGE);
            }
            logger.info(row);
        }
    }

    /** So that no trial pays for writing out the one before. */
    static void drop(Db db) {
        if (db.product() != Product.SQLITE) {
            String name = db.url().replaceFirst(".*(etltrail_test_\\w+).*", "$1");
            Servers.shared(db.product())
                    .admin()
                    .execute("DROP DATABASE " + name + (db.product() == Product.POSTGRESQL ? " WITH (FORCE)" : ""));
        }
    }
}
