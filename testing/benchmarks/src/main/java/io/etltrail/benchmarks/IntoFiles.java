package io.etltrail.benchmarks;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.util.Unbox;

/**
 * Records into files, and the time on the caller's thread. The peers have their fastest forms, with large buffers and no
 * escaping. The clock stops when the file is on the disk: we force each batch, and their file is forced once at the end.
 * We also fill the embedded store meanwhile.
 */
final class IntoFiles {

    private static final String TIME = "%d{ISO8601_PERIOD}{UTC}Z";
    private static final String PEERS_FILE = "logs/peer.log";
    private static final String RUN = UUID.randomUUID().toString();
    private static final String STEP = UUID.randomUUID().toString();

    private record Layout(String pattern, String written, String rejected) {}

    private static final Layout CSV = new Layout(
            RUN + ",benchmark," + STEP + ",load,%m," + TIME + "," + TIME + "%n",
            "{},{},WRITTEN,,,,",
            "{},{},REJECTED,PROCESS,{},{},");

    private static final Layout JSON = new Layout(
            "{\"type\":\"record\",\"run_id\":\"" + RUN + "\",\"job_name\":\"benchmark\",\"step_id\":\"" + STEP
                    + "\",\"step_name\":\"load\",%m,\"started_at\":\"" + TIME + "\",\"ended_at\":\"" + TIME + "\"}%n",
            "\"position\":{},\"record_key\":\"{}\",\"outcome\":\"WRITTEN\"",
            "\"position\":{},\"record_key\":\"{}\",\"outcome\":\"REJECTED\",\"phase\":\"PROCESS\",\"error_code\":\"{}\",\"error_message\":\"{}\"");

    private IntoFiles() {}

    static void csv() throws Exception {
        race("Records into CSV", "text", CSV);
    }

    static void jsonLines() throws Exception {
        race("Records into JSON Lines", "jsonl", JSON);
    }

    /** Few enough to fit into the async logger's ring, so that it never has to wait. */
    static void callersTime() throws Exception {
        new Race("Time on the caller's thread", (folder, records) -> {
                    try (EtlTrail trail = EtlTrail.builder().home(folder).open()) {
                        trail.flush();
                        long start = System.nanoTime();
                        records.logTo(trail);
                        return System.nanoTime() - start;
                    }
                })
                .against("Log4j2 async logger", (folder, records) -> {
                    try (Log4j log4j = new Log4j(appender(folder, CSV), true)) {
                        long start = System.nanoTime();
                        log(log4j.logger(), CSV, records);
                        return System.nanoTime() - start;
                    }
                })
                .timesRounds(10)
                .run(Math.min(Benchmarks.RECORDS, 250_000));
    }

    private static void race(String title, String type, Layout layout) throws Exception {
        Race race = new Race(
                title,
                (folder, records) ->
                        ours(EtlTrail.builder().log("file", type, Map.of("content", "records")), folder, records));
        for (boolean async : List.of(false, true)) {
            race.against("Log4j2 RandomAccessFile, " + (async ? "async" : "sync"), (folder, records) -> {
                long start;
                try (Log4j log4j = new Log4j(appender(folder, layout), async)) {
                    start = System.nanoTime();
                    log(log4j.logger(), layout, records);
                }
                return forced(start, folder, records);
            });
            race.against("Logback FileAppender, " + (async ? "async" : "sync"), (folder, records) -> {
                long start;
                String pattern = layout.pattern().replace(TIME, "%d{yyyy-MM-dd'T'HH:mm:ss.SSS,UTC}Z");
                try (Logback logback = new Logback(folder.resolve(PEERS_FILE), pattern, async)) {
                    start = System.nanoTime();
                    for (int i = 0; i < records.size(); i++) {
                        if (records.fails[i]) {
                            logback.logger()
                                    .info(layout.rejected(), i + 1, records.keys[i], Workload.CODE, Workload.MESSAGE);
                        } else {
                            logback.logger().info(layout.written(), i + 1, records.keys[i]);
                        }
                    }
                }
                return forced(start, folder, records);
            });
        }
        race.timesRounds(3).run(Benchmarks.RECORDS);
    }

    private static long forced(long start, Path folder, Workload records) throws IOException {
        try (FileChannel file = FileChannel.open(folder.resolve(PEERS_FILE), StandardOpenOption.WRITE)) {
            file.force(false);
        }
        return counted(System.nanoTime() - start, folder, records);
    }

    private static long ours(EtlTrailBuilder builder, Path folder, Workload records) throws IOException {
        long nanos;
        try (EtlTrail trail = builder.home(folder).open()) {
            trail.flush();
            long start = System.nanoTime();
            records.logTo(trail);
            while (!trail.health().logs().get(1).lag().isZero()) {
                LockSupport.parkNanos(1_000_000);
            }
            nanos = System.nanoTime() - start;
        }
        return counted(nanos, folder, records);
    }

    private static long counted(long nanos, Path folder, Workload records) throws IOException {
        long rows = 0;
        try (Stream<Path> files = Files.list(folder.resolve("logs"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (Stream<String> lines = Files.lines(file)) {
                    rows += lines.filter(line -> line.contains("benchmark")).count();
                }
            }
        }
        Race.require(rows, records.size());
        return nanos;
    }

    private static String appender(Path folder, Layout layout) {
        return "<RandomAccessFile name='out' immediateFlush='false' fileName='" + folder.resolve(PEERS_FILE)
                + "'><PatternLayout alwaysWriteExceptions='false' pattern='" + layout.pattern()
                + "'/></RandomAccessFile>";
    }

    private static void log(Logger logger, Layout layout, Workload records) {
        for (int i = 0; i < records.size(); i++) {
            if (records.fails[i]) {
                logger.info(layout.rejected(), Unbox.box(i + 1), records.keys[i], Workload.CODE, Workload.MESSAGE);
            } else {
                logger.info(layout.written(), Unbox.box(i + 1), records.keys[i]);
            }
        }
    }
}
