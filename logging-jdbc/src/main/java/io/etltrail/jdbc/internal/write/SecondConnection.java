package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Jvm;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * While there is a backlog, loads half of each batch on a second connection, because a server uses only one core for
 * each connection.
 *
 * <p>Its rows commit first, in their steps' next slots. They become visible only when the batch commits and so takes
 * those slots. If the batch fails, the step's next batch deletes them. So this connection needs no cursor.
 */
final class SecondConnection {

    /**
     * The second connection's share of the rows. It is a little under half, because the main connection appends at the
     * very end of the primary key, which is quicker.
     */
    static final double SHARE = 0.48;

    private static final String SET_UP = "${onSecondConnection}";
    /**
     * The fewest rows for the second connection. With smaller batches the log is keeping up, and it would only take a
     * core from the job.
     */
    private static final int WORTH_IT_FROM = 20_000;

    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final long IDLE_SECONDS = 1;
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MINUTES.toNanos(1);

    private final Database database;
    private final BooleanSupplier connectionIsFree;
    private final LinkedBlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private boolean running;
    private long usableFrom = System.nanoTime();

    private record Task(List<SlottedRow> rows, CompletableFuture<Boolean> stored) {}

    SecondConnection(Database database, BooleanSupplier connectionIsFree) {
        this.database = database;
        this.connectionIsFree = connectionIsFree;
    }

    /**
     * Loads both lists. The second list goes through the second connection if that is possible and worthwhile, and
     * otherwise through the main one.
     */
    void load(Session main, List<SlottedRow> forMain, List<SlottedRow> forSecond) {
        if (forSecond.size() < WORTH_IT_FROM
                || main.expand(SET_UP).isBlank()
                || System.nanoTime() - usableFrom < 0
                || !connectionIsFree.getAsBoolean()) {
            RecordTables.load(
                    main, Stream.concat(forSecond.stream(), forMain.stream()).toList());
            return;
        }
        CompletableFuture<Boolean> stored = submit(forSecond);
        try {
            RecordTables.load(main, forMain);
        } finally {
            if (!stored.join()) {
                usableFrom = System.nanoTime() + PAUSE_AFTER_FAILURE;
            }
        }
        if (!stored.join()) {
            RecordTables.load(main, forSecond); // The server may allow us only one connection.
        }
    }

    private synchronized CompletableFuture<Boolean> submit(List<SlottedRow> rows) {
        Task task = new Task(rows, new CompletableFuture<>());
        tasks.add(task);
        if (!running) {
            running = true;
            Jvm.startDaemon("etltrail-second-connection", this::work);
        }
        return task.stored();
    }

    private void work() {
        Task task = null;
        try (Session session = database.connect(Database.Access.LOG)) {
            while ((task = tasks.poll(IDLE_SECONDS, TimeUnit.SECONDS)) != null) {
                List<SlottedRow> rows = task.rows();
                // The main connection waits for this one, and may occupy a pooler's last free connection meanwhile.
                session.transactionUnlessBusy(PATIENCE, () -> {
                    session.execute(SET_UP);
                    RecordTables.load(session, rows);
                });
                task.stored().complete(true);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            // The main connection loads the rows instead, and reports the error if it fails too.
        } finally {
            end(task);
        }
    }

    private synchronized void end(@Nullable Task interrupted) {
        running = false;
        for (Task task = interrupted != null ? interrupted : tasks.poll(); task != null; task = tasks.poll()) {
            task.stored().complete(false);
        }
    }
}
