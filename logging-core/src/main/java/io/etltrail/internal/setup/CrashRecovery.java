package io.etltrail.internal.setup;

import io.etltrail.integration.Recovery;
import io.etltrail.integration.TransactionListener.End;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Notices;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.scope.TrailRuntime;
import io.etltrail.internal.store.CrashStore;
import io.etltrail.spi.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers an integration's questions about dead processes from the store, and keeps its waits short. */
final class CrashRecovery implements Recovery {

    private static final Duration FOR_ANSWER = Duration.ofSeconds(8);
    private static final Duration FOR_OTHER_DELIVERER = Duration.ofSeconds(5);
    private static final Duration AT_CLOSE = Duration.ofSeconds(3);

    private final TrailRuntime runtime;

    private final Set<Task> tasks = ConcurrentHashMap.newKeySet();

    /**
     * One background task. Its time limits count from its start, so several callers that wait for it are delayed only
     * once in total.
     */
    private static final class Task {
        final long startedAt = System.nanoTime();
        final CountDownLatch answered = new CountDownLatch(1);
        final CountDownLatch done = new CountDownLatch(1);

        void await(Duration limit) {
            try {
                if (answered.await(Math.min(left(FOR_ANSWER), left(limit)), TimeUnit.NANOSECONDS)) {
                    var unused = done.await(left(limit), TimeUnit.NANOSECONDS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        boolean isUnanswered() {
            return answered.getCount() > 0 && left(FOR_ANSWER) <= 0;
        }

        long left(Duration limit) {
            return limit.toNanos() - (System.nanoTime() - startedAt);
        }
    }

    CrashRecovery(TrailRuntime runtime) {
        this.runtime = runtime;
    }

    @Override
    public boolean isEnabled() {
        return runtime.options().recovers();
    }

    @Override
    public Work inBackground(Runnable work) {
        if (runtime.isClosed()
                || runtime.sink().journalId() == null
                || tasks.stream().anyMatch(Task::isUnanswered)) {
            return limit -> {};
        }
        Task task = new Task();
        tasks.add(task);
        Jvm.startDaemon("etltrail-recovery", () -> perform(task, work));
        return task::await;
    }

    /** Lets the work that is under way journal its corrections. */
    void beforeClose() {
        long closingAt = System.nanoTime();
        tasks.forEach(task -> task.await(AT_CLOSE.plusNanos(closingAt - task.startedAt)));
    }

    private void perform(Task task, Runnable work) {
        try {
            store().ping();
            task.answered.countDown();
            runtime.sink().awaitDeadJournals();
            work.run();
        } catch (RuntimeException | Error e) {
            if (task.answered.getCount() == 0) { // Delivery reports a store that is down.
                Notices.warn("What a dead process left could not be put right, and is tried again at the next start: "
                        + runtime.options().redactor().rootCause(e));
            }
        } finally {
            tasks.remove(task);
            task.answered.countDown();
            task.done.countDown();
        }
    }

    @Override
    public @Nullable Death deathOf(UUID runId) {
        for (long start = System.nanoTime(); ; LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100))) {
            // Listed before the store is asked, since a journal may be delivered and deleted just after the answer.
            List<UUID> beingDelivered = deadJournalsInHome();
            CrashStore.RunLife life = store().lifeOf(runId).orElse(null);
            if (life != null && life.isOver()) {
                return new Death(life.stepStarts(), life.abandonedAt());
            }
            boolean mayArrive = life == null
                    ? !beingDelivered.isEmpty()
                    : life.awaitedJournals().stream().anyMatch(beingDelivered::contains);
            if (!mayArrive || System.nanoTime() - start > FOR_OTHER_DELIVERER.toNanos()) {
                return null;
            }
        }
    }

    /**
     * The journals of dead processes that have not fully reached the store, as when another process has just begun to
     * deliver them.
     */
    private List<UUID> deadJournalsInHome() {
        try {
            return JournalFolder.list(runtime.options().notes().home()).stream()
                    .filter(this::isDeadAndForStore)
                    .map(JournalFolder::idOf)
                    .toList();
        } catch (IOException | UncheckedIOException unreadable) {
            return List.of();
        }
    }

    private boolean isDeadAndForStore(Path journal) {
        try {
            JournalFolder.Dead dead = JournalFolder.lookIfDead(journal);
            return dead != null
                    && dead.waiting().stream()
                            .anyMatch(log ->
                                    log.destination().equals(runtime.store().destination()));
        } catch (IOException unreadable) {
            return false;
        }
    }

    @Override
    public void settleChunks(String job, Function<String, End> endOf) {
        store().chunksInDoubt(Text.fit(job, Text.NAME_LIMIT)).forEach((step, chunk) -> {
            End end = endOf.apply(chunk);
            if (end != End.UNKNOWN) {
                store().settle(step, end == End.COMMITTED, this::journal);
            }
        });
    }

    private void journal(List<Entry> corrections) {
        try {
            runtime.sink().append(Frame.of(corrections));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private CrashStore store() {
        return runtime.store().crashes();
    }
}
