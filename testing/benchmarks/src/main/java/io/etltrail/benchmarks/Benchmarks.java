package io.etltrail.benchmarks;

import io.etltrail.testing.Product;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs the parts that the arguments name, or all. -Drounds=N and -Drecords=N change their size. */
public final class Benchmarks {

    static final int RECORDS = Integer.getInteger("records", 1_000_000);

    static final Logger NOTICES = Logger.getLogger("io.etltrail");

    private interface Part {
        void run() throws Exception;
    }

    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        NOTICES.setLevel(Level.WARNING);
        System.setProperty("logback.configurationFile", "quiet-logback.xml");
        Map<String, Part> parts = new LinkedHashMap<>();
        parts.put("postgresql", () -> IntoDatabase.run(Product.POSTGRESQL));
        parts.put("mariadb", () -> IntoDatabase.run(Product.MARIADB));
        parts.put("mysql", () -> IntoDatabase.run(Product.MYSQL));
        parts.put("embedded", () -> IntoDatabase.run(Product.SQLITE));
        parts.put("nights", () -> Nights.run(Product.POSTGRESQL));
        parts.put("nights-mariadb", () -> Nights.run(Product.MARIADB));
        parts.put("nights-mysql", () -> Nights.run(Product.MYSQL));
        parts.put("nights-embedded", () -> Nights.run(Product.SQLITE));
        parts.put("caller", IntoFiles::callersTime);
        parts.put("csv", IntoFiles::csv);
        parts.put("jsonl", IntoFiles::jsonLines);
        parts.put("job", WholeJobs::everyRecord);
        parts.put("quick-job", WholeJobs::quick);
        parts.put("tuned-job", WholeJobs::tuned);
        parts.put("rejects-only", WholeJobs::rejectsOnly);
        parts.put("small-chunks", WholeJobs::smallChunks);
        parts.put("small-job", WholeJobs::small);
        parts.put("watching", Watching::run);
        parts.put("pages", () -> Reads.run(Product.SQLITE));
        parts.put("pages-postgresql", () -> Reads.run(Product.POSTGRESQL));
        parts.put("failures", Failures::run);
        parts.put("features", Features::run);
        parts.put("job-features", JobFeatures::run);
        parts.put("heap", Heap::run);
        for (String name : arguments.length == 0 ? List.copyOf(parts.keySet()) : List.of(arguments)) {
            Part part = parts.get(name);
            if (part == null) {
                throw new IllegalArgumentException(
                        "There is no part '" + name + "'. There are " + parts.keySet() + ".");
            }
            part.run();
        }
    }
}
