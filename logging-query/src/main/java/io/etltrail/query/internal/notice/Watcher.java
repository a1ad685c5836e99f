package io.etltrail.query.internal.notice;

import io.etltrail.Counts;
import io.etltrail.EtlTrailException;
import io.etltrail.Notice;
import io.etltrail.internal.Notices;
import io.etltrail.internal.notice.Notifier;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.query.internal.store.OwnMasterIds;
import io.etltrail.query.internal.store.Queries;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Polls the store, and sends one receiver the notices about all jobs. Any number of processes may do so for the same
 * receiver.
 */
public final class Watcher {
    private static final int MOST_REMEMBERED = 1_000;
    private static final int FAILED_POLLS_UNTIL_DOWN = 3;

    /**
     * Once a round has taken this long and a notice has failed, it stops sending, so that the next poll is not delayed.
     */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private record OwnRun(Source source, Notice notice) {}

    private final Notifier.Context context;
    private final ReadSessions sessions;
    private final Receiver receiver;
    private final Consumer<EventEntry> journal;
    private final Instant startedAt;
    private final IncidentSearch search;

    /** The failures of this process that had not reached the store at the last poll. */
    private final Queue<OwnRun> own = new LinkedBlockingQueue<>(MOST_REMEMBERED);

    /** The ids of the notices that were sent, but may not be marked as sent in the store yet. */
    private final Set<String> told = ConcurrentHashMap.newKeySet();

    private final Object tellingDirectly = new Object();
    private volatile @Nullable String dashboardUrl;
    private volatile boolean isWaitingForStore;
    private volatile boolean receiverIsFailing;
    private volatile boolean stopped;
    private boolean isRegistered;
    private int failedPolls;

    public Watcher(Notifier.Context context, ReadSessions sessions, Receiver receiver, Consumer<EventEntry> journal) {
        this.context = context;
        this.sessions = sessions;
        this.receiver = receiver;
        this.journal = journal;
        startedAt = context.clock().instant();
        search = new IncidentSearch(told);
        dashboardUrl = context.options().dashboardUrl;
    }

    Receiver receiver() {
        return receiver;
    }

    boolean isWaitingForStore() {
        return isWaitingForStore;
    }

    void stop() {
        stopped = true;
    }

    void processEnds(@Nullable UUID journal) {
        search.processEnds(journal);
    }

    /**
     * Remembers a failed run of this process. If the queue is full, the run is reported once it has reached the store.
     */
    void runEnded(RunEntry run, Counts totals) {
        Incidents.ofOwnRun(run, totals).ifPresent(notice -> own.offer(new OwnRun(run.source(), notice)));
    }

    /** Polls for incidents and sends the notices that are due. It never throws, and returns how long the poll took. */
    public Duration round() {
        long start = System.nanoTime();
        try {
            List<Outbox.Unsent> unsent = inStore(this::poll);
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            failedPolls = 0;
            send(unsent);
            return took;
        } catch (RuntimeException e) {
            search.forgetSuspicions();
            if (++failedPolls == FAILED_POLLS_UNTIL_DOWN && !stopped) {
                Notices.warn("The store cannot be watched for " + receiver.name() + ": "
                        + context.redactor().rootCause(e));
            }
            if (failedPolls >= FAILED_POLLS_UNTIL_DOWN) {
                tellOwnDirectly();
            }
            return Duration.ZERO;
        }
    }

    void lastRound() {
        round();
        tellOwnDirectly();
    }

    private List<Outbox.Unsent> poll(Session session) {
        ReceiverTable receivers = new ReceiverTable(session, receiver.id());
        Instant since = receivers
                .since()
                .filter(found -> isRegistered)
                .orElseGet(() -> receivers.register(startedAt, context.options()));
        isRegistered = true;
        Queries queries = Queries.on(session, context.clock(), new OwnMasterIds());
        // Read these before the search, so that the search is sure to see them.
        List<OwnRun> arrived = own.stream()
                .filter(run -> queries.runs()
                        .byId(run.notice().runId())
                        .filter(stored -> stored.progress().endedAt() != null)
                        .isPresent())
                .toList();
        Outbox outbox = outbox(session);
        search.run(
                session,
                queries,
                outbox,
                since,
                arrived.stream().map(run -> run.notice().id()).toList());
        own.removeAll(arrived);
        List<Outbox.Unsent> unsent = outbox.unsent();
        if (!unsent.isEmpty() && context.options().dashboardUrl == null) {
            dashboardUrl = receivers.dashboardUrl().orElse(null);
        }
        return unsent;
    }

    /** A job's notices are sent in order, so one that has to wait blocks the later notices of that job. */
    private void send(List<Outbox.Unsent> unsent) {
        long start = System.nanoTime();
        Set<String> waitingJobs = new HashSet<>();
        for (Outbox.Unsent each : unsent) {
            if (stopped
                    || (receiverIsFailing
                            && !waitingJobs.isEmpty()
                            && System.nanoTime() - start > PATIENCE.toNanos())) {
                return;
            }
            String job = each.notice().job();
            if (waitingJobs.contains(job) || !each.isDue() || !send(each)) {
                waitingJobs.add(job);
            }
        }
    }

    /** Returns true if the notice was sent or given up, so that the job's next notice may follow. */
    private boolean send(Outbox.Unsent unsent) {
        Notice notice = unsent.notice();
        if (!inStore(session -> outbox(session).claim(unsent))) {
            return false;
        }
        if (unsent.isTooOld()) {
            Notices.warn("A notice could not be sent to " + receiver.name() + " for a week, and is dropped: "
                    + notice.summary());
            return inStore(session -> outbox(session).finish(unsent, false));
        }
        if (told.contains(notice.id()) || tell(notice)) {
            inStore(session -> outbox(session).finish(unsent, true));
            told.remove(notice.id());
            return true;
        }
        inStore(session -> outbox(session).postpone(unsent, context.options().interval));
        return false;
    }

    /**
     * Sends the notices about this process's runs without using the store. Each leaves an event in the journal, which
     * reaches the store with the run and keeps other watchers from sending the notice again.
     */
    void tellOwnDirectly() {
        synchronized (tellingDirectly) {
            for (OwnRun run = own.peek(); run != null && !stopped; run = own.peek()) {
                if (!tell(run.notice())) {
                    return;
                }
                journal.accept(RunSearch.toldEvent(
                        run.source(),
                        run.notice(),
                        receiver.id(),
                        context.clock().instant()));
                own.remove(run);
            }
        }
    }

    private boolean tell(Notice notice) {
        try {
            receiver.send(Incidents.withLink(notice, dashboardUrl));
            told.add(notice.id());
            receiverIsFailing = false;
            return true;
        } catch (Exception e) {
            if (!receiverIsFailing) {
                Notices.warn("A notice could not be sent to " + receiver.name() + ", and will be tried again: "
                        + (e instanceof EtlTrailException
                                ? e.getMessage()
                                : context.redactor().rootCause(e)));
            }
            receiverIsFailing = true;
            return false;
        }
    }

    private Outbox outbox(Session session) {
        return new Outbox(session, receiver.id());
    }

    private <T> T inStore(Function<Session, T> work) {
        isWaitingForStore = true;
        try {
            return sessions.read(work);
        } finally {
            isWaitingForStore = false;
        }
    }
}
