package io.etltrail;

/** Where a record was rejected. */
public enum Phase {
    READ,
    PROCESS,
    WRITE
}
