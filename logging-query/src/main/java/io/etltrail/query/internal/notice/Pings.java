package io.etltrail.query.internal.notice;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.internal.Notices;
import io.etltrail.internal.notice.NoticeOptions;
import io.etltrail.spi.RunEntry;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Calls an outside monitor after each success of this process. It needs no store, and each monitor has its own queue. */
final class Pings {
    private static final int ATTEMPTS = 3;
    private static final int MOST_WAITING = 1_000;

    private final NoticeOptions options;
    private final Map<URI, ThreadPoolExecutor> monitors = new ConcurrentHashMap<>();

    Pings(NoticeOptions options) {
        this.options = options;
    }

    /** The common monitor is not pinged for a child run, whose success says nothing about the job that launched it. */
    void runEnded(RunEntry run) {
        String job = run.source().jobName();
        URI url = options.pingsByJob.getOrDefault(job, run.parentRunId() == null ? options.ping : null);
        if (url != null && run.state().status() == Status.SUCCEEDED) {
            monitors.computeIfAbsent(url, unused -> newQueue()).execute(() -> ping(job, new SecretUrl(url)));
        }
    }

    /** A full queue drops new pings. Nothing is lost, because the waiting pings say the same. */
    private static ThreadPoolExecutor newQueue() {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(MOST_WAITING),
                work -> {
                    Thread thread = new Thread(work, "etltrail-ping");
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
    }

    private static void ping(String job, SecretUrl url) {
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    url.call(HttpRequest.newBuilder());
                    return;
                } catch (EtlTrailException e) {
                    if (attempt == ATTEMPTS) {
                        Notices.warn("The ping for the job '" + job + "' has failed: " + e.getMessage());
                        return;
                    }
                }
                Thread.sleep(500L * attempt * attempt);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Waits for the queued pings until a deadline of {@link System#nanoTime}. A run can still succeed afterwards,
     * during a graceful shutdown. Its ping then gets a new queue, and the next call of this method waits for that.
     */
    void close(long deadline) throws InterruptedException {
        List<ThreadPoolExecutor> closing = List.copyOf(monitors.values());
        monitors.values().removeAll(closing);
        closing.forEach(ThreadPoolExecutor::shutdown);
        for (ThreadPoolExecutor monitor : closing) {
            if (!monitor.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                Notices.warn("A ping took too long, and was given up.");
                monitor.shutdownNow();
            }
        }
    }
}
