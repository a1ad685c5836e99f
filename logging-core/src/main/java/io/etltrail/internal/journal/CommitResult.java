package io.etltrail.internal.journal;

/**
 * How the transaction of some {@link PendingWrites} ended.
 *
 * @param pendingAt the position of the frame that contains them, or their last part
 */
public record CommitResult(long pendingAt, Kind kind, long atMs) {

    /** How a transaction ended. */
    public enum Kind {
        COMMITTED,
        /** Rolled back, and nothing is logged, because its records may be tried again. */
        VOID,
        IN_DOUBT,
        /** Rolled back for good, which is its records' outcome. */
        ROLLED_BACK
    }
}
