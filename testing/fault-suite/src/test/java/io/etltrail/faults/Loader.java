package io.etltrail.faults;

import io.etltrail.Chunk;
import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.Health;
import io.etltrail.RecordLog;
import io.etltrail.Step;
import io.etltrail.batch.EtlTrailListener;
import io.etltrail.spi.Batch;
import io.etltrail.spi.LogProvider;
import io.etltrail.testing.Child;
import io.etltrail.testing.Db;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * The job that the faults happen to, in a process of its own. It says on standard output what it has done, so that a
 * test knows which calls had returned.
 */
final class Loader {

    private static EtlTrail open;

    private final List<String> options = new ArrayList<>(List.of("-Xmx128m"));

    Loader(String job, int records) {
        with("job", job).with("records", records);
    }

    Loader with(String option, Object value) {
        options.add("-D" + option + "=" + value);
        return this;
    }

    Loader withHeap(int megabytes) {
        options.add("-Xmx" + megabytes + "m");
        return this;
    }

    Loader loggingTo(Db store) {
        return with("url", store.url()).with("user", store.user()).with("login", store.password());
    }

    /** It inserts each key into the table target. */
    Loader writingTo(Db target) {
        return with("target", target.url()).with("target.user", target.user()).with("target.login", target.password());
    }

    List<String> command(Path folder) {
        List<String> all = new ArrayList<>(options);
        all.add(Scale.LONG ? "-XX:+TieredCompilation" : "-XX:TieredStopAtLevel=1");
        return Child.javaCommand(folder, all, Loader.class);
    }

    Child start(Path folder) {
        return new Child(folder, command(folder));
    }

    public static void main(String[] arguments) throws Exception {
        String job = System.getProperty("job");
        int records = Integer.getInteger("records");
        if (Boolean.getBoolean("graceful")) {
            Thread main = Thread.currentThread();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                while (main.isAlive()) {
                    LockSupport.parkNanos(1_000_000);
                }
            }));
        }
        try (Connection target = target();
                EtlTrail trail = settings().open()) {
            System.out.println("opened");
            open = trail;
            if (Boolean.getBoolean("batch")) {
                System.out.println(
                        "status " + asBatchJob(trail, job, records, target).getStatus());
            } else {
                trail.run(job, run -> run.step("load", step -> load(step, job, records, target)));
            }
            pauseAt("end");
            System.out.println("done, lost " + trail.health().lostEntries());
        }
    }

    private static EtlTrailBuilder settings() {
        EtlTrailBuilder builder = EtlTrail.builder()
                .home(Path.of(System.getProperty("home", "home")))
                .strict(Boolean.getBoolean("strict"))
                .records(records -> records.key(String.class, key -> key));
        if (System.getProperty("quota") != null) {
            builder.quota(Long.getLong("quota"));
        }
        if (System.getProperty("url") != null) {
            builder.jdbc(System.getProperty("url"), System.getProperty("user"), System.getProperty("login"));
        }
        if (Boolean.getBoolean("files")) {
            builder.log("csv", "text", Map.of("content", "records", "roll-size", "200 KB"))
                    .log("ssis", "text", Map.of("layout", "ssis")).log("xml", "xml", Map.of()).log(
                    "json", "jsonl", Map.of("roll-size", "1 MB"));
        }
        if (System.getProperty("provider.sleeps") != null) {
            builder.log("sleepy", new Sleepy(Long.getLong("provider.sleeps")));
        }
        return builder;
    }

    private static Connection target() throws Exception {
        String url = System.getProperty("target");
        return url == null
                ? null
                : new Db(null, url, System.getProperty("target.user"), System.getProperty("target.login")).connect();
    }

    private static void load(Step step, String job, int records, Connection target) throws Exception {
        int size = Integer.getInteger("chunk", 1_000);
        int attributes = Integer.getInteger("attributes", 0);
        if (target != null) {
            target.setAutoCommit(false);
        }
        try (Chunk chunk = step.chunk();
                PreparedStatement insert =
                        target == null ? null : target.prepareStatement("INSERT INTO target VALUES (?)")) {
            for (int i = 1; i <= records; i++) {
                String key = job + "-" + i;
                if (i % 100 == 7) {
                    chunk.record(key).rejected("E7", "a seven");
                } else {
                    if (insert != null) {
                        insert.setString(1, key);
                        insert.addBatch();
                    }
                    widened(chunk.record(key), attributes).inserted();
                }
                if (i % size == 0 || i == records) {
                    if (insert != null) {
                        insert.executeBatch();
                    }
                    pauseAt("chunk");
                    chunk.commit(target == null ? () -> pauseAt("commit") : target::commit);
                    step.event("OnChunk", key);
                    System.out.println("logged " + key + ".");
                    pauseAt(i);
                }
            }
        }
    }

    /** Each value is a string of its own, as one from a file would be. */
    static RecordLog widened(RecordLog record, int attributes) {
        for (int i = 0; i < attributes; i++) {
            record.attribute("a" + i, "7".repeat(4_000));
        }
        return record;
    }

    private static JobExecution asBatchJob(EtlTrail trail, String name, int records, Connection target)
            throws Exception {
        DataSource dataSource = target == null ? null : trail.observe(new SingleConnectionDataSource(target, true));
        JobRepository repository = new ResourcelessJobRepository();
        AtomicInteger read = new AtomicInteger();
        Job job = new JobBuilder(name, repository)
                .start(new StepBuilder("load", repository)
                        .<String, String>chunk(Integer.getInteger("chunk", 1_000))
                        .transactionManager(
                                target == null
                                        ? new ResourcelessTransactionManager()
                                        : new DataSourceTransactionManager(dataSource))
                        .reader(() -> {
                            pauseAt(read.get());
                            return read.incrementAndGet() > records ? null : name + "-" + read.get();
                        })
                        .writer(keys -> {
                            if (target != null) {
                                new JdbcTemplate(dataSource)
                                        .batchUpdate(
                                                "INSERT INTO target VALUES (?)",
                                                keys.getItems().stream()
                                                        .map(key -> new Object[] {key})
                                                        .toList());
                            }
                            System.out.println("writing");
                        })
                        .build())
                .build();
        JobParameters none = new JobParameters();
        JobExecution execution =
                repository.createJobExecution(repository.createJobInstance(name, none), none, new ExecutionContext());
        new EtlTrailListener(trail).attach(job).execute(execution);
        return execution;
    }

    /** It goes on with an empty line. Each "h" before that makes it flush and print its health. */
    private static void pauseAt(Object place) throws Exception {
        if (List.of(System.getProperty("pause", "").split(",")).contains(place.toString())) {
            System.out.println("paused at " + place + ".");
            while (System.in.read() == 'h' && System.in.read() == '\n') {
                open.flush();
                Health health = open.health();
                System.out.println("health is " + (health.isSound() ? "sound: " : "not sound: ") + health + ".");
            }
        }
    }

    /** Takes its time over each batch. */
    private record Sleepy(long ms) implements LogProvider {

        @Override
        public String destination() {
            return "a sleepy log";
        }

        @Override
        public void write(Batch batch) {
            for (long end = System.nanoTime() + ms * 1_000_000; System.nanoTime() < end; ) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }
    }
}
