package io.etltrail;

/** What happened to one record in one step of one run. */
public enum Outcome {
    /** Committed, by an operation that is not known. */
    WRITTEN(Count.WRITTEN),
    INSERTED(Count.INSERTED),
    UPDATED(Count.UPDATED),
    DELETED(Count.DELETED),
    /** Left out on purpose. */
    FILTERED(Count.FILTERED),
    /** Its own last attempt threw. */
    REJECTED(Count.REJECTED),
    /** Undone with its chunk, through no fault of its own. */
    ROLLED_BACK(Count.ROLLED_BACK),
    /** Read, but the job went on without writing, filtering or rejecting it. */
    LOST(Count.LOST),
    /** May or may not be in the target: its commit has no known result. */
    IN_DOUBT(Count.IN_DOUBT);

    private final Count count;

    Outcome(Count count) {
        this.count = count;
    }

    /** The count that a record with this outcome adds to. */
    public Count count() {
        return count;
    }

    public boolean isWritten() {
        return this == WRITTEN || this == INSERTED || this == UPDATED || this == DELETED;
    }

    public boolean isFailure() {
        return !isWritten() && this != FILTERED;
    }
}
