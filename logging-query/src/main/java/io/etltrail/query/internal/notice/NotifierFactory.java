package io.etltrail.query.internal.notice;

import io.etltrail.Counts;
import io.etltrail.internal.notice.NoticeOptions;
import io.etltrail.internal.notice.Notifier;
import io.etltrail.jdbc.internal.sql.Database;
import io.etltrail.jdbc.internal.sql.ReadSessions;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RunEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts a thread for each receiver, so that a slow receiver does not delay the others. */
public final class NotifierFactory implements Notifier.Factory {
    @Override
    public Notifier start(Notifier.Context context, Consumer<EventEntry> journal) {
        NoticeOptions options = context.options();
        List<Receiver> receivers = new ArrayList<>();
        if (options.webhook != null) {
            receivers.add(new Webhook(options.webhook));
        }
        options.listeners.forEach(
                (name, listener) -> receivers.add(new ListenerReceiver(context.application(), name, listener)));
        ReadSessions sessions = ReadSessions.of(context.store(), Database.Access.MANAGE);
        List<WatcherThread> watchers = receivers.stream()
                .map(receiver -> new WatcherThread(new Watcher(context, sessions, receiver, journal), options.interval))
                .toList();
        watchers.forEach(WatcherThread::start);
        return new Started(watchers, new Pings(options), sessions);
    }

    private record Started(List<WatcherThread> watchers, Pings pings, ReadSessions sessions) implements Notifier {
        @Override
        public void runEnded(RunEntry run, Counts totals) {
            watchers.forEach(each -> each.watcher().runEnded(run, totals));
            pings.runEnded(run);
        }

        @Override
        public void processEnds(@Nullable UUID journal) {
            watchers.forEach(each -> each.watcher().processEnds(journal));
        }

        @Override
        public void close(Duration patience) {
            long start = System.nanoTime();
            // Clear the interrupt for now, because a cancelled job must still send its notice.
            boolean wasInterrupted = Thread.interrupted();
            watchers.forEach(WatcherThread::beginLastRound);
            try {
                for (WatcherThread watcher : watchers) {
                    watcher.awaitStore(start + patience.toNanos() / 2);
                }
                for (WatcherThread watcher : watchers) {
                    watcher.awaitEnd(start + patience.toNanos());
                }
                pings.close(start + patience.toNanos());
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
            sessions.close();
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
