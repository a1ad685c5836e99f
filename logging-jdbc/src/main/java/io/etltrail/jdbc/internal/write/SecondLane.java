package io.etltrail.jdbc.internal.write;

import io.etltrail.internal.Jvm;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * While there is a backlog, copies half of each batch into PostgreSQL on a second connection, since one server process
 * can use only one core. Its rows commit first. If the batch then fails they come again, COPY trips over their primary
 * key, and the careful way skips them; so this lane needs no cursor.
 */
final class SecondLane {

    private static final int WORTH_IT_FROM = 8_000;
    private static final long IDLE_SECONDS = 1;
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MINUTES.toNanos(1);

    private final Database database;
    private final BooleanSupplier connectionIsFree;
    private final LinkedBlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private boolean running;
    private long usableFrom = System.nanoTime();

    private record Task(List<StepRows> rows, CompletableFuture<Boolean> stored) {}

    SecondLane(Database database, BooleanSupplier connectionIsFree) {
        this.database = database;
        this.connectionIsFree = connectionIsFree;
    }

    void copy(Session main, List<StepRows> all) {
        List<StepRows> mine = new ArrayList<>();
        List<StepRows> theirs = new ArrayList<>();
        for (StepRows step : all) {
            // Rows must not outlive a step that this transaction has added and may yet roll back.
            int half = step.stepIsCommitted() ? step.rows().size() / 2 : 0;
            theirs.add(step.part(0, half));
            mine.add(step.part(half, step.rows().size()));
        }
        if (StepRows.count(theirs) * 2 < WORTH_IT_FROM
                || System.nanoTime() - usableFrom < 0
                || !connectionIsFree.getAsBoolean()) {
            PostgresCopy.copy(main, all);
            return;
        }
        CompletableFuture<Boolean> stored = submit(theirs);
        try {
            PostgresCopy.copy(main, mine);
        } finally {
            if (!stored.join()) {
                usableFrom = System.nanoTime() + PAUSE_AFTER_FAILURE;
            }
        }
        if (!stored.join()) {
            PostgresCopy.copy(main, theirs); // The server may allow us only one connection.
        }
    }

    private synchronized CompletableFuture<Boolean> submit(List<StepRows> rows) {
        Task task = new Task(rows, new CompletableFuture<>());
        tasks.add(task);
        if (!running) {
            running = true;
            Jvm.startDaemon("etltrail-second-lane", this::work);
        }
        return task.stored();
    }

    private void work() {
        Task task = null;
        try (Session session = database.connect(Database.Access.LOG)) {
            // The main connection's commit comes later and is durable, which makes these durable too.
            session.execute("SET synchronous_commit = off; SET lock_timeout = '2s'");
            while ((task = tasks.poll(IDLE_SECONDS, TimeUnit.SECONDS)) != null) {
                PostgresCopy.copy(session, task.rows());
                task.stored().complete(true);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            // The main connection takes the rows, and reports the fault if it has it too.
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
