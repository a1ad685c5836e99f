package io.etltrail;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of this process's logging at one moment. Taking it touches no database.
 *
 * @param journalFault why the last append to the journal failed, or null if it worked
 * @param lostEntries how many records and other entries could not be journaled, and so are in no log
 * @param deletions one description, with its consequence, for each file or database that was deleted, replaced or
 *     dropped while this process was logging to it
 */
public record Health(List<Log> logs, @Nullable String journalFault, long lostEntries, List<String> deletions) {

    /** A state with no deletions. */
    public Health(List<Log> logs, @Nullable String journalFault, long lostEntries) {
        this(logs, journalFault, lostEntries, List.of());
    }

    /**
     * The state of one log.
     *
     * @param fault why the last write to it failed, or why a dead process's journal cannot be delivered to it;
     *     otherwise null
     * @param lag the time since it was last up to date; zero if it is up to date now
     * @param dropped how many entries it will never get, or has lost and cannot get again
     */
    public record Log(
            String name, String destination, @Nullable String fault, Duration lag, long dropped) {}

    /** Whether the journal and every log work, and nothing has been lost or deleted. */
    public boolean isSound() {
        return journalFault == null
                && lostEntries == 0
                && deletions.isEmpty()
                && logs.stream().allMatch(log -> log.fault() == null && log.dropped() == 0);
    }
}
