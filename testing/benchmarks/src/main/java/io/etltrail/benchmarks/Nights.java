package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.Retention;
import io.etltrail.SchemaMode;
import io.etltrail.jdbc.internal.manage.StoreAdmin;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import io.etltrail.testing.Servers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * One load after another into one store, each with a process's worth of start and end, and then a look at the full store.
 * The server has its default cache, and a checkpoint between the nights.
 */
final class Nights {
    private static final int NIGHTS = Integer.getInteger("nights", 30);
    private static final int COMPARED = 3;
    private static final int SMALL_RUNS = 10_000;
    private static final int KEPT_NIGHTS = Math.max(1, NIGHTS / 6);

    /** How one night's records are made and logged. */
    enum Shape {
        RANDOM,
        ASCENDING,
        SAME,
        SMALL_RUNS
    }

    private final Db db;
    private final Path folder;
    private final Shape shape;
    private final Workload first = new Workload(Benchmarks.RECORDS);

    private Nights(Product product, Path folder, Shape shape) {
        this.folder = folder;
        this.shape = shape;
        db = product.newDatabase(folder);
    }

    /** -Dshapes=random,same narrows the shapes. */
    static void run(Product product) throws Exception {
        for (Shape shape : Shape.values()) {
            String name = shape.name().toLowerCase(Locale.ROOT);
            if (System.getProperty("shapes", name).contains(name)) {
                System.out.printf(
                        Locale.ROOT,
                        "%d nights into %s, %s (%,d records a night)%n",
                        NIGHTS,
                        product.id(),
                        name,
                        Benchmarks.RECORDS);
                inEmptyStore(product, shape); // It warms up.
                Race.inFolder((folder, none) -> new Nights(product, folder, shape).all(), Workload.NONE);
            }
        }
    }

    private static long inEmptyStore(Product product, Shape shape) throws Exception {
        return Race.inFolder(
                (folder, none) -> {
                    Nights empty = new Nights(product, folder, shape);
                    long nanos = empty.night(1);
                    IntoDatabase.drop(empty.db);
                    return nanos;
                },
                Workload.NONE);
    }

    /** The last nights take turns with first nights in other stores, since the machine's speed drifts. */
    private long all() throws Exception {
        List<Long> firstNights = new ArrayList<>();
        List<Long> times = new ArrayList<>();
        long wal = 0;
        for (int night = 1; night <= NIGHTS; night++) {
            if (night > NIGHTS - COMPARED) {
                firstNights.add(inEmptyStore(db.product(), shape));
            }
            long before = walBytes();
            times.add(night(night));
            wal = walBytes() - before;
        }
        long records = (long) NIGHTS * Benchmarks.RECORDS;
        long firstNight = Race.median(firstNights);
        long last = Race.median(times.subList(NIGHTS - firstNights.size(), NIGHTS));
        System.out.println("  each night, in ms: "
                + times.stream().map(nanos -> nanos / 1_000_000).toList());
        System.out.printf(
                Locale.ROOT,
                "  => the last nights take %.2f s, %.2f times the %.2f s in an empty store%n",
                last / 1e9,
                (double) last / firstNight,
                firstNight / 1e9);
        long bytes = diskBytes();
        System.out.printf(Locale.ROOT, "  disk for a record: %d bytes%n", bytes / records);
        if (wal > 0) {
            System.out.printf(
                    Locale.ROOT, "  WAL for a record on the last night: %d bytes%n", wal / Benchmarks.RECORDS);
        }
        timeQueries();
        long purged = db.product() == Product.POSTGRESQL ? timePurge(bytes) : 0;
        Race.require(db.number("SELECT COUNT(*) FROM etl_records"), records - purged);
        IntoDatabase.drop(db);
        return last;
    }

    /** The other databases delete row by row, which the part "features" times. */
    private long timePurge(long bytes) {
        long start = System.nanoTime();
        long purged = new StoreAdmin(
                        new StoreSettings(folder, db.url(), db.user(), db.password(), null, SchemaMode.CREATE))
                .purge(
                        new Retention(Duration.ofDays(KEPT_NIGHTS).minusHours(12), null, null),
                        false,
                        false,
                        total -> {})
                .records();
        System.out.printf(
                Locale.ROOT,
                "  purging %,d successes: %.1f s, from %,d MB to %,d MB%n",
                purged,
                (System.nanoTime() - start) / 1e9,
                bytes >> 20,
                diskBytes() >> 20);
        return purged;
    }

    private long night(int night) {
        Workload records = keysOf(night);
        Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofDays(night - NIGHTS));
        System.gc();
        try (EtlTrail trail = EtlTrail.builder()
                .home(folder)
                .clock(clock)
                .jdbc(db.url(), db.user(), db.password())
                .open()) {
            trail.flush();
            long start = System.nanoTime();
            records.logTo(trail, shape == Shape.SMALL_RUNS ? SMALL_RUNS : 1);
            trail.flush();
            return System.nanoTime() - start;
        } finally {
            if (db.product() == Product.POSTGRESQL) {
                Servers.shared(Product.POSTGRESQL).admin().execute("CHECKPOINT");
            }
        }
    }

    private Workload keysOf(int night) {
        if (shape == Shape.ASCENDING) {
            return new Workload(
                    first.size(), i -> Long.toString(1_000_000_000_000_000L + (long) night * first.size() + i));
        }
        if (shape == Shape.SAME) {
            return new Workload(first.size(), i -> first.keys[i]);
        }
        return night == 1 ? first : new Workload(first.size());
    }

    /** Plain SQL as users write it, with no ANALYZE before. */
    private void timeQueries() throws SQLException {
        String[] keys = keysOf(1).keys;
        String records = "SELECT COUNT(*), MAX(ended_at) FROM etl_records WHERE ";
        try (Connection connection = db.connect()) {
            time(
                    connection,
                    "a key's history",
                    41,
                    i -> "SELECT * FROM etl_records WHERE record_key = '" + keys[i * (keys.length / 41)] + "'");
            time(connection, "a run's rejects", 5, i -> records + "outcome = 'REJECTED' AND master_id = " + (i + 1));
            time(connection, "a run's records", 5, i -> records + "master_id = " + (i + 1));
        }
    }

    private static void time(Connection connection, String what, int times, IntFunction<String> query)
            throws SQLException {
        List<Long> nanos = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            long start = System.nanoTime();
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(query.apply(i))) {
                while (rows.next()) {
                    rows.getString(1);
                }
            }
            nanos.add(System.nanoTime() - start);
        }
        System.out.printf(Locale.ROOT, "  %s in SQL: %.1f ms%n", what, Race.median(nanos) / 1e6);
    }

    private long walBytes() {
        return db.product() == Product.POSTGRESQL ? db.number("SELECT pg_current_wal_insert_lsn() - '0/0'") : 0;
    }

    private long diskBytes() {
        return db.number(
                switch (db.product()) {
                    case POSTGRESQL -> "SELECT pg_database_size(current_database())";
                    case SQLITE -> "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
                    default ->
                        "SELECT SUM(file_size) FROM information_schema.innodb_"
                                + (db.product() == Product.MARIADB ? "sys_" : "")
                                + "tablespaces WHERE name LIKE CONCAT(DATABASE(), '/%')";
                });
    }
}
