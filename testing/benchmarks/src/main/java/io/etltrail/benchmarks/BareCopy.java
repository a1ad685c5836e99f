package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import org.postgresql.PGConnection;

/** The limit on PostgreSQL: COPY into our table of successes, of rows that were sorted and encoded before the clock starts. */
final class BareCopy {
    private static final int BATCH = 500_000;

    private BareCopy() {}

    static long nanos(Path folder, Workload records) throws Exception {
        Db db = Product.POSTGRESQL.newDatabase(folder);
        try (EtlTrail trail = EtlTrail.builder()
                .home(folder)
                .jdbc(db.url(), db.user(), db.password())
                .open()) {
            trail.flush();
        }
        byte[] rows = encode(records);
        try (Connection connection = db.connect()) {
            long start = System.nanoTime();
            long copied = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(
                            "COPY etl_success_log (detail_id, slot, generation, record_position, elapsed_ms, ended_ms,"
                                    + " outcome_code, record_key) FROM STDIN (FORMAT binary)",
                            new ByteArrayInputStream(rows));
            Race.require(copied, records.size());
            return System.nanoTime() - start;
        } finally {
            IntoDatabase.drop(db);
        }
    }

    private static byte[] encode(Workload records) throws IOException {
        String[] keys = records.keys.clone();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeBytes("PGCOPY\n\377\r\n\0");
        out.writeLong(0);
        for (int i = 0; i < keys.length; i++) {
            if (i % BATCH == 0) {
                Arrays.sort(keys, i, Math.min(keys.length, i + BATCH));
            }
            out.writeShort(8);
            for (int number : new int[] {1, i + 1, i / BATCH + 1, i + 1, 0}) {
                out.writeInt(Integer.BYTES);
                out.writeInt(number);
            }
            out.writeInt(Long.BYTES);
            out.writeLong(System.currentTimeMillis());
            out.writeInt(Short.BYTES);
            out.writeShort(1);
            out.writeInt(keys[i].length());
            out.writeBytes(keys[i]);
        }
        out.writeShort(-1);
        return bytes.toByteArray();
    }
}
