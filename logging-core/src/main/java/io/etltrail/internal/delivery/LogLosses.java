package io.etltrail.internal.delivery;

import io.etltrail.internal.Notices;

/** Detects that a log has lost stored entries because it was deleted, replaced or dropped, and reports that once. */
final class LogLosses {

    private static final String CONSEQUENCE = "It gets again what this process's journal still has. All else that it"
            + " had is lost, and a run that lacks a part shows as incomplete.";

    private final NamedLog log;
    private final JournalPump pump;
    private final DeletionNotes deletions;
    private volatile int timesReplaced;
    private volatile int timesReplacedAtResume;
    private long reportedAsLost;

    LogLosses(NamedLog log, JournalPump pump, DeletionNotes deletions) {
        this.log = log;
        this.pump = pump;
        this.deletions = deletions;
    }

    /** Any thread may call it. */
    synchronized void lookForReplacement() {
        int times = log.provider().timesReplaced();
        if (times != timesReplaced) {
            timesReplaced = times;
            deletions.tellLoss("the file of " + log + " was deleted or replaced", CONSEQUENCE);
        }
    }

    /** Whether the pump's cursor is still that of a file that is gone. */
    boolean isCursorStale() {
        return timesReplaced != timesReplacedAtResume;
    }

    /** Makes the pump continue from the log's own cursor. Returns true if that cursor has gone back. */
    boolean resume() throws Exception {
        lookForReplacement();
        int times = timesReplaced;
        if (times != timesReplacedAtResume) {
            pump.forgetCursor();
        }
        boolean wentBack = pump.resume();
        if (wentBack) {
            lookForReplacement();
            if (!isCursorStale()) {
                deletions.tellLoss(log + " was dropped, emptied or restored from a backup", CONSEQUENCE);
            }
        }
        timesReplacedAtResume = times;
        return wentBack;
    }

    void reportLostEntries() {
        long more = pump.lostByLog() - reportedAsLost;
        if (more > 0) {
            reportedAsLost += more;
            Notices.warn(more + " records and events of this process are lost from " + log
                    + ", because the journal no longer had them.");
        }
    }
}
