package io.etltrail.internal.delivery;

import io.etltrail.internal.journal.EntryCodec;
import io.etltrail.internal.journal.LogCursor;
import io.etltrail.spi.Batch;
import io.etltrail.spi.GapEntry;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts a log's permanent losses. A log that has lost entries is sent again what the journal still has, and the rest
 * is lost for good.
 */
final class Redelivery {

    private long delivered;
    private long missing;
    private long until;
    private boolean sawGap;
    private final AtomicLong lost = new AtomicLong();

    /** Starts a redelivery: the log had reached this cursor, and now reports an earlier one. */
    void start(long cursor) {
        missing += delivered;
        delivered = 0;
        until = Math.max(until, cursor);
    }

    /** Ends a batch at the log's earlier cursor, so that redelivered entries are counted separately from new ones. */
    long limit(long cursor, long end) {
        long reached = LogCursor.position(until);
        return reached > LogCursor.position(cursor) ? Math.min(reached, end) : end;
    }

    void delivered(Batch batch) {
        long entries = EntryCodec.count(batch.entries());
        delivered += entries;
        if (until == 0) {
            return;
        }
        missing = Math.max(0, missing - entries);
        sawGap |= batch.entries().stream().anyMatch(GapEntry.class::isInstance);
        if (LogCursor.position(batch.to()) >= LogCursor.position(until)) {
            // Without a gap, the entries that were not sent again are still in the log, as after a restore from backup.
            lost.addAndGet(sawGap ? missing : 0);
            delivered += sawGap ? 0 : missing;
            missing = 0;
            until = 0;
            sawGap = false;
        }
    }

    /**
     * How many records and events are lost. It is an upper bound, as the log may have kept some that the journal no
     * longer has.
     */
    long lost() {
        return lost.get();
    }
}
