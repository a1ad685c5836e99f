package io.etltrail.internal.notice;

import io.etltrail.Counts;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.StoreSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends notices and pings in the background. No method throws. */
public interface Notifier {
    /** A run of this process has ended. It returns at once. */
    void runEnded(RunEntry run, Counts totals);

    /**
     * Reports that this process is about to halt, so the runs that it has marked as ABANDONED will get no other end.
     */
    void processEnds(@Nullable UUID journal);

    /** Sends what is still to be sent, and waits at most that long for it. */
    void close(Duration patience);

    /** Found through {@link java.util.ServiceLoader}. */
    interface Factory {
        /**
         * Starts a notifier. Events that it passes to {@code journal} reach the store later, even if the store is down
         * now.
         */
        Notifier start(Context context, Consumer<EventEntry> journal);
    }

    /** What a notifier works with. */
    record Context(NoticeOptions options, StoreSettings store, String application, Clock clock, Redactor redactor) {}
}
