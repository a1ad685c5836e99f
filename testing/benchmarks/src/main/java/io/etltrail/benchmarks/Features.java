package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.SchemaMode;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.stream.IntStream;

/** The features that have no peer, each at a usual size and at ten times that. */
final class Features {

    static final String ETLTRAIL = Path.of("../../etltrail").toAbsolutePath().toString();

    private Features() {}

    static void run() throws Exception {
        System.out.println("Features, at two sizes");
        int records = Benchmarks.RECORDS / 20;
        atTwoSizes("single record calls, on the caller", records, (folder, work) -> singleCalls(folder, work, 1));
        atTwoSizes("the same from eight threads", records, (folder, work) -> singleCalls(folder, work, 8));
        atTwoSizes("steps in a run, until in SQLite", 1_000, (folder, work) -> steps(Product.SQLITE, folder, work));
        atTwoSizes(
                "steps in a run, until in PostgreSQL",
                1_000,
                (folder, work) -> steps(Product.POSTGRESQL, folder, work));
        atTwoSizes("etltrail replay, records", records * 2, (folder, work) -> {
            // With no schema the store takes nothing, and the warnings that say so are not wanted here.
            Benchmarks.NOTICES.setLevel(Level.OFF);
            try (EtlTrail trail = EtlTrail.builder()
                    .home(folder)
                    .schemaMode(SchemaMode.VALIDATE)
                    .open()) {
                work.logTo(trail);
            }
            Benchmarks.NOTICES.setLevel(Level.WARNING);
            return command(folder, "replay --redirect");
        });
        atTwoSizes("etltrail purge, records", records * 2, (folder, work) -> {
            fill(folder, work);
            return command(folder, "purge --runs 0d");
        });
        Race.inFolder(
                (folder, work) -> {
                    fill(folder, work);
                    for (String command : List.of(
                            "runs",
                            "show 1",
                            "record " + work.keys[0],
                            "rejects 1 --csv",
                            "trend benchmark",
                            "doctor")) {
                        long nanos = Race.median(
                                List.of(command(folder, command), command(folder, command), command(folder, command)));
                        System.out.printf(
                                Locale.ROOT, "  etltrail %-29s %7.0f ms from start to exit%n", command, nanos / 1e6);
                    }
                    return 0;
                },
                new Workload(records));
    }

    private static void atTwoSizes(String name, int size, Race.Trial trial) throws Exception {
        Race.inFolder(trial, new Workload(size));
        double usual = (double) Race.inFolder(trial, new Workload(size));
        double large = (double) Race.inFolder(trial, new Workload(size * 10));
        System.out.printf(
                Locale.ROOT,
                "  %-38s %,9d in %7.3f s; ten times as many in %7.3f s (%,.0f ns each)%n",
                name,
                size,
                usual / 1e9,
                large / 1e9,
                large / size / 10);
    }

    private static long singleCalls(Path folder, Workload work, int threads) {
        try (EtlTrail trail = EtlTrail.builder().home(folder).open()) {
            trail.flush();
            long start = System.nanoTime();
            trail.run(
                    "benchmark",
                    run -> run.step(
                            "load",
                            step -> IntStream.range(0, threads)
                                    .mapToObj(thread -> CompletableFuture.runAsync(
                                            () -> {
                                                for (int i = thread; i < work.size(); i += threads) {
                                                    step.record(work.keys[i]).written();
                                                }
                                            },
                                            task -> new Thread(task).start()))
                                    .toList()
                                    .forEach(CompletableFuture::join)));
            return System.nanoTime() - start;
        }
    }

    private static long steps(Product product, Path folder, Workload work) {
        Db db = product.newDatabase(folder);
        try (EtlTrail trail = EtlTrail.builder()
                .home(folder)
                .jdbc(db.url(), db.user(), db.password())
                .open()) {
            trail.flush();
            long start = System.nanoTime();
            trail.run(
                    "benchmark",
                    run -> List.of(work.keys)
                            .forEach(key ->
                                    run.step(key, step -> step.record(key).inserted())));
            trail.flush();
            return System.nanoTime() - start;
        }
    }

    /** The second run is the job's last success, which a purge keeps. */
    private static void fill(Path folder, Workload work) {
        try (EtlTrail trail = EtlTrail.builder().home(folder).open()) {
            work.logTo(trail);
            new Workload(1).logTo(trail);
        }
    }

    static long command(Path home, String arguments) {
        List<String> command = new ArrayList<>(List.of(ETLTRAIL));
        command.addAll(List.of(arguments.split(" ")));
        command.addAll(List.of("--home", home.toString()));
        long start = System.nanoTime();
        try (Child child = new Child(home, command)) {
            if (child.awaitExit(Duration.ofHours(1)) != 0) {
                throw new IllegalStateException(child.output());
            }
        }
        return System.nanoTime() - start;
    }
}
