package io.etltrail.benchmarks;

import io.etltrail.benchmarks.job.CsvJob;
import io.etltrail.benchmarks.quickjob.QuickJob;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Spring Boot job in a JVM of its own, from start to exit, with the starter on its class path and without. */
final class WholeJobs {

    private static final String NOT_THE_JOBS =
            ".*(logging-(cli|console)|test-support|testcontainers|docker|junit|log4j-core|log4j-layout|disruptor|mysql|mariadb|mssql|protobuf|picocli|jna|jte|commons-c(ompress|odec)).*";
    private static final String THE_STARTERS =
            ".*(logging-(core|jdbc|query|providers|spring|micrometer)|sqlite|fastcsv).*";

    /** The URL's options are for the job's own connections. */
    private record Job(Class<?> main, String urlOptions, int chunk, boolean onServer, boolean everyRecord) {
        Job(int chunk, boolean onServer, boolean everyRecord) {
            this(CsvJob.class, "", chunk, onServer, everyRecord);
        }
    }

    private WholeJobs() {}

    static void everyRecord() throws Exception {
        race("A job from CSV to PostgreSQL, every record logged there", new Job(1_000, true, true))
                .run(Benchmarks.RECORDS);
    }

    static void quick() throws Exception {
        race("A quick job: one column and no index", new Job(QuickJob.class, "", 1_000, true, true))
                .run(Benchmarks.RECORDS);
    }

    static void tuned() throws Exception {
        race(
                        "The quick job with rewritten batches",
                        new Job(QuickJob.class, "?reWriteBatchedInserts=true", 1_000, true, true))
                .run(Benchmarks.RECORDS);
    }

    static void rejectsOnly() throws Exception {
        race("The job with runs, steps and rejects only", new Job(1_000, true, false))
                .run(Benchmarks.RECORDS);
    }

    static void smallChunks() throws Exception {
        race("The job with rejects only, at chunk size 10", new Job(10, true, false))
                .run(Benchmarks.RECORDS);
    }

    static void small() throws Exception {
        race("A small job on H2 and the embedded store", new Job(10, false, true))
                .timesRounds(3)
                .run(100);
    }

    /** The CSV job on H2, with every record in the embedded store. Returns its time from start to exit. */
    static long withSettings(Path folder, Workload records, String... settings) throws IOException {
        return run(new Job(1_000, false, true), true, folder, records, settings);
    }

    private static Race race(String title, Job job) {
        return new Race(title, (folder, records) -> run(job, true, folder, records))
                .against("without the starter", (folder, records) -> run(job, false, folder, records));
    }

    private static long run(Job job, boolean logged, Path folder, Workload records, String... settings)
            throws IOException {
        long rejects = 0;
        if (job.main() == QuickJob.class) {
            Files.write(folder.resolve("in.csv"), List.of(records.keys));
        } else {
            rejects = writeCsv(folder.resolve("in.csv"), records);
        }
        Db db = job.onServer() ? Product.POSTGRESQL.newDatabase(folder) : Db.embedded(folder.resolve(".etltrail"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath(logged),
                job.main().getName(),
                "--chunk=" + job.chunk(),
                "--spring.batch.jdbc.initialize-schema=always"));
        if (job.onServer()) {
            for (String prefix : List.of("--spring.datasource.", "--etltrail.jdbc.")) {
                command.addAll(List.of(
                        prefix + "url=" + db.url() + (prefix.contains("spring") ? job.urlOptions() : ""),
                        prefix + "username=" + db.user(),
                        prefix + "password=" + db.password()));
            }
        }
        if (job.everyRecord()) {
            command.add("--etltrail.records.key=id");
        }
        Stream.of(settings).forEach(setting -> command.add("--etltrail." + setting));
        long start = System.nanoTime();
        try (Child child = new Child(folder, command)) {
            if (child.awaitExit(Duration.ofHours(1)) != 0) {
                throw new IOException(child.output());
            }
        }
        long nanos = System.nanoTime() - start;
        if (logged) {
            Race.require(db.number("SELECT COUNT(*) FROM etl_records"), job.everyRecord() ? records.size() : rejects);
        }
        if (job.onServer()) {
            Race.require(db.number("SELECT COUNT(*) FROM target"), records.size() - rejects);
            IntoDatabase.drop(db);
        }
        return nanos;
    }

    private static String classPath(boolean withStarter) {
        return Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator))
                .filter(entry -> {
                    String name = new File(entry).getName();
                    return !name.matches(NOT_THE_JOBS) && (withStarter || !name.matches(THE_STARTERS));
                })
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static long writeCsv(Path file, Workload records) throws IOException {
        long rejects = 0;
        try (BufferedWriter csv = Files.newBufferedWriter(file)) {
            for (int i = 0; i < records.size(); i++) {
                csv.write(records.keys[i] + ",Customer " + i + "," + (records.fails[i] ? "" : "NZ") + "," + i % 1_000
                        + "\n");
                rejects += records.fails[i] ? 1 : 0;
            }
        }
        return rejects;
    }
}
