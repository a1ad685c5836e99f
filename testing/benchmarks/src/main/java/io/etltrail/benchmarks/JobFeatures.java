package io.etltrail.benchmarks;

import com.sun.net.httpserver.HttpServer;
import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.query.FailureFilter;
import io.etltrail.repair.Attempt;
import io.etltrail.repair.Attempts;
import io.etltrail.repair.Repair;
import io.etltrail.testing.Db;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs the CSV job with its optional features, and then works on its failures through each interface. It does all that at
 * a tenth of the usual size and at the usual size, on the embedded store.
 */
final class JobFeatures {

    private final Map<String, List<Long>> times = new LinkedHashMap<>();
    private final String receiver;

    private JobFeatures(String receiver) {
        this.receiver = receiver;
    }

    static void run() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        try {
            JobFeatures features =
                    new JobFeatures("http://127.0.0.1:" + server.getAddress().getPort());
            features.measure(new Workload(Benchmarks.RECORDS / 10));
            features.measure(new Workload(Benchmarks.RECORDS));
            features.print();
        } finally {
            server.stop(0);
        }
    }

    private void measure(Workload work) throws Exception {
        job("the job", work);
        job("with keep-failed", work, "records.keep-failed=true");
        job(
                "with totals and expectations",
                work,
                "records.totals=amount",
                "expect.min-rows=1",
                "expect.max-reject-percent=5",
                "expect.new-input=true");
        job(
                "with capture, a ping and OpenLineage",
                work,
                "capture=info",
                "notify.ping=" + receiver + "/ping",
                "logs.lineage.type=openlineage",
                "logs.lineage.url=" + receiver);
        job("with a CSV log", work, "logs.file.type=text", "logs.file.content=records");
        Race.inFolder(
                (folder, records) -> {
                    WholeJobs.withSettings(folder, records, "records.keep-failed=true", "records.totals=amount");
                    workOnFailures(folder.resolve(".etltrail"), records);
                    return 0;
                },
                work);
    }

    private void job(String name, Workload work, String... settings) throws Exception {
        add(name, Race.inFolder((folder, records) -> WholeJobs.withSettings(folder, records, settings), work));
    }

    private void workOnFailures(Path home, Workload work) throws IOException, InterruptedException {
        Db db = Db.embedded(home);
        for (String view : List.of("etl_tables", "etl_sources", "etl_totals")) {
            long start = System.nanoTime();
            db.rows("SELECT * FROM " + view);
            add("SQL: " + view, System.nanoTime() - start);
        }
        try (Reads.Served served = Reads.Served.on(db, home, 1)) {
            served.time(run -> "runs"); // It warms up.
            for (String page : List.of("run?id=1", "rejects?run=1", "reject-file?run=1", "rejects.xlsx?run=1")) {
                add("web: " + page, served.time(run -> page));
            }
        }
        for (String command : List.of(
                "rejects 1 --by-cause", "rejects --unresolved", "rejects 1 --file r.csv", "rejects 1 --file r.xlsx")) {
            add("etltrail " + command, Features.command(home, command));
        }
        int failed = 0;
        while (!work.fails[failed]) {
            failed++;
        }
        add("etltrail resolve KEY", Features.command(home, "resolve " + work.keys[failed] + " --note cancelled"));
        add("API: a repair of all rejects", repair(home));
        add("etltrail erase KEY", Features.command(home, "erase " + work.keys[work.size() / 2]));
    }

    private static long repair(Path home) throws IOException {
        long nanos;
        try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
            trail.flush();
            long start = System.nanoTime();
            Repair<String> repair = Repair.of(trail, FailureFilter.ofJob("load").withStep("load"), String.class)
                    .withLines((line, number) -> line);
            trail.run(
                    "repair",
                    run -> run.step("load", step -> {
                        try (Attempts<String> attempts = repair.start(step);
                                Chunk chunk = step.chunk()) {
                            for (Attempt<String> each = attempts.next(); each != null; each = attempts.next()) {
                                each.record(chunk).inserted();
                            }
                            chunk.commit(() -> {});
                        }
                    }));
            trail.flush();
            nanos = System.nanoTime() - start;
        }
        Db db = Db.embedded(home);
        Race.require(
                db.number("SELECT COUNT(*) FROM etl_records WHERE job_name = 'repair' AND outcome = 'INSERTED'"),
                db.number("SELECT COUNT(*) - 1 FROM etl_records WHERE outcome = 'REJECTED'"));
        return nanos;
    }

    private void add(String name, long nanos) {
        times.computeIfAbsent(name, none -> new ArrayList<>()).add(nanos);
    }

    private void print() {
        System.out.printf(
                Locale.ROOT, "A job's features, at %,d records and at ten times that%n", Benchmarks.RECORDS / 10);
        times.forEach((name, nanos) -> System.out.printf(
                Locale.ROOT, "  %-40s %8.3f s %8.3f s%n", name, nanos.get(0) / 1e9, nanos.get(1) / 1e9));
    }
}
