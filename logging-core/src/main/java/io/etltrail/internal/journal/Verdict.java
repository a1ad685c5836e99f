package io.etltrail.internal.journal;

/**
 * What became of held writes.
 *
 * @param heldAt the position of the frame that holds them
 */
public record Verdict(long heldAt, Kind kind, long atMs) {

    /** A rollback only voids the writes, since their records may be tried again. */
    public enum Kind {
        COMMITTED,
        VOID,
        IN_DOUBT
    }
}
