package io.etltrail;

/** The state of a run or a step. */
public enum Status {
    /** It has not ended. */
    RUNNING,
    /** It has not ended, and its process has sent no heartbeat. Worked out when reading, never stored. */
    UNRESPONSIVE,
    /** It ran to its end. Rejects that the job was told to tolerate are allowed. */
    SUCCEEDED,
    /** It threw. */
    FAILED,
    /** Its process died. */
    ABANDONED,
    /** It ran to its end, over a failed step or records that are lost or in doubt. */
    COMPLETED_WITH_ERRORS,
    /** It was cancelled. */
    STOPPED;

    public boolean hasEnded() {
        return this != RUNNING && this != UNRESPONSIVE;
    }

    /** The DataCode of SSIS: 0 success, 1 failure, 2 completed, 3 cancelled. */
    public int dataCode() {
        return switch (this) {
            case RUNNING, UNRESPONSIVE, SUCCEEDED -> 0;
            case FAILED, ABANDONED -> 1;
            case COMPLETED_WITH_ERRORS -> 2;
            case STOPPED -> 3;
        };
    }
}
