package io.etltrail.query.internal.notice;

import io.etltrail.EtlTrailException;
import io.etltrail.Notice;
import io.etltrail.NoticeListener;
import io.etltrail.internal.Jvm;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends notices to a listener. It is called on a separate thread, so that a call can time out. */
public record ListenerReceiver(String application, String listenerName, NoticeListener listener) implements Receiver {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @Override
    public String id() {
        return Incidents.id("listener " + application + "\n" + listenerName);
    }

    @Override
    public String name() {
        return "the listener '" + listenerName + "'";
    }

    @Override
    public void send(Notice notice) throws InterruptedException, ExecutionException {
        FutureTask<Boolean> call = new FutureTask<>(() -> {
            listener.onNotice(notice);
            return true;
        });
        Jvm.startDaemon("etltrail-listener", call);
        try {
            call.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            call.cancel(true);
            throw new EtlTrailException("It took over " + TIMEOUT.toSeconds() + " s.");
        }
    }
}
