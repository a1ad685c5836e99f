package io.etltrail.benchmarks;

import static io.etltrail.benchmarks.FilledStore.FIRST_START;
import static io.etltrail.benchmarks.FilledStore.JOBS;
import static io.etltrail.benchmarks.FilledStore.RECORDS_A_RUN;
import static io.etltrail.benchmarks.FilledStore.REJECTED;
import static io.etltrail.benchmarks.FilledStore.keyPrefix;

import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.Product;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;

/** The dashboard's pages, on a store of ten times the usual records and on one a tenth of that size. */
final class Reads {

    private static final int REPEATS = 41;

    /** Both stores have these days whole. */
    private static final String FIVE_DAYS = "&since=2023-11-16&until=2023-11-20";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The command serve, on a store with that many runs. */
    record Served(Child process, int port, int runs) implements AutoCloseable {

        static Served on(Product product, Path folder, int runs) {
            return on(FilledStore.of(product, folder, runs), folder, runs);
        }

        static Served on(Db db, Path folder, int runs) {
            int port = LocalServer.freePort();
            Child process = new Child(
                    folder,
                    List.of(
                            "env",
                            "ETLTRAIL_JDBC_USERNAME=" + db.user(),
                            "ETLTRAIL_JDBC_PASSWORD=" + db.password(),
                            Features.ETLTRAIL,
                            "serve",
                            "--url",
                            db.url(),
                            "--port",
                            Integer.toString(port)));
            return new Served(process.awaitOutput("Serving"), port, runs);
        }

        long time(LongFunction<String> page) throws IOException, InterruptedException {
            URI address = URI.create("http://127.0.0.1:" + port + "/"
                    + page.apply(1 + ThreadLocalRandom.current().nextInt(runs)));
            long start = System.nanoTime();
            if (HTTP.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    != 200) {
                throw new IOException(address + " was not found.");
            }
            return System.nanoTime() - start;
        }

        @Override
        public void close() {
            process.close();
        }
    }

    private Reads() {}

    static void run(Product product) throws Exception {
        int runs = Benchmarks.RECORDS * 10 / RECORDS_A_RUN;
        Race.inFolder(
                (smallFolder, none) -> Race.inFolder(
                        (largeFolder, unused) -> {
                            try (Served small = Served.on(product, smallFolder, runs / 10);
                                    Served large = Served.on(product, largeFolder, runs)) {
                                System.out.printf(
                                        Locale.ROOT,
                                        "Pages on %s: a tenth, then %,d runs with %,d records%n",
                                        product.id(),
                                        runs,
                                        runs * (long) RECORDS_A_RUN);
                                for (Map.Entry<String, LongFunction<String>> page : pages().entrySet()) {
                                    compare(page.getKey(), page.getValue(), small, large);
                                }
                            }
                            return 0;
                        },
                        none),
                new Workload(0));
    }

    /** Each is asked about a run that is drawn at random. */
    private static Map<String, LongFunction<String>> pages() {
        Map<String, LongFunction<String>> pages = new LinkedHashMap<>();
        pages.put("a written key", run -> "record?key=" + keyPrefix(run) + "-" + RECORDS_A_RUN);
        pages.put("a rejected key", run -> "record?key=" + keyPrefix(run) + "-" + REJECTED);
        pages.put("a key with a blank", run -> "record?key=" + keyPrefix(run) + "-" + REJECTED + "+");
        pages.put("near keys", run -> "record?key=" + keyPrefix(run) + "-");
        pages.put("the list of runs", run -> "runs");
        pages.put("a later page of it", run -> "runs?after=" + (FIRST_START + run * 60) * 1_000 + "_" + run);
        pages.put("successful runs", run -> "runs?status=succeeded");
        pages.put("unsuccessful runs", run -> "runs?status=unsuccessful");
        pages.put("a job's failed runs", run -> "runs?status=failed&job=job" + run % JOBS + FIVE_DAYS);
        pages.put("runs by a parameter", run -> "runs?parameter=file%3D" + run + ".csv");
        pages.put("one run", run -> "run?id=" + run);
        pages.put("its steps", run -> "steps?run=" + run);
        pages.put("its events", run -> "events?run=" + run);
        pages.put("its failed records", run -> "rejects?run=" + run);
        pages.put("their export", run -> "rejects.csv?run=" + run);
        pages.put("their reject file", run -> "reject-file?run=" + run);
        pages.put("their workbook", run -> "rejects.xlsx?run=" + run);
        pages.put("a comparison", run -> "compare?first=" + Math.max(1, run - JOBS) + "&second=" + run);
        pages.put("one job", run -> "job?name=job" + run % JOBS);
        pages.put("a job over five days", run -> "job?name=job" + run % JOBS + FIVE_DAYS);
        pages.put("the list of jobs", run -> "");
        pages.put("/metrics", run -> "metrics");
        return pages;
    }

    private static void compare(String name, LongFunction<String> page, Served small, Served large) throws Exception {
        List<Long> smallTimes = new ArrayList<>();
        List<Long> largeTimes = new ArrayList<>();
        for (int i = 0; i < REPEATS; i++) {
            smallTimes.add(small.time(page));
            largeTimes.add(large.time(page));
        }
        double before = Race.median(smallTimes) / 1e6;
        double after = Race.median(largeTimes) / 1e6;
        System.out.printf(
                Locale.ROOT,
                "  %-20s %7.1f ms, then %7.1f ms  => %.2fx the time%n",
                name,
                before,
                after,
                after / before);
    }
}
