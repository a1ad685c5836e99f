package io.etltrail.benchmarks;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.Step;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** The most heap that is in use after a full collection, from the first record until PostgreSQL has the last. */
final class Heap {

    private Heap() {}

    static void run() throws Exception {
        for (int records : List.of(Benchmarks.RECORDS, Benchmarks.RECORDS * 10)) {
            long start = System.nanoTime();
            long most = Race.inFolder((folder, none) -> mostInUse(folder, records), Workload.NONE);
            System.out.printf(
                    Locale.ROOT,
                    "Most heap in use for %,d records: %.1f MB, in %.1f s%n",
                    records,
                    most / 1e6,
                    (System.nanoTime() - start) / 1e9);
        }
    }

    private static long mostInUse(Path folder, int records) throws Exception {
        Db db = Product.POSTGRESQL.newDatabase(folder);
        CompletableFuture<Void> job = CompletableFuture.runAsync(() -> {
            try (EtlTrail trail = EtlTrail.builder()
                    .home(folder)
                    .jdbc(db.url(), db.user(), db.password())
                    .open()) {
                trail.run("benchmark", run -> run.step("load", step -> log(step, records)));
            }
        });
        long most = 0;
        while (!job.isDone()) {
            Thread.sleep(400);
            System.gc();
            most = Math.max(most, inUseAfterCollection());
        }
        job.join();
        Race.require(db.number("SELECT COUNT(*) FROM etl_records"), records);
        IntoDatabase.drop(db);
        return most;
    }

    private static long inUseAfterCollection() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    /** It keeps no keys, so the heap is the log's. */
    private static void log(Step step, int records) {
        try (Chunk chunk = step.chunk()) {
            for (int i = 1; i <= records; i++) {
                chunk.record(Long.toHexString(ThreadLocalRandom.current().nextLong()))
                        .written();
                if (i % Workload.CHUNK == 0 || i == records) {
                    chunk.commit(() -> {});
                }
            }
        }
    }
}
