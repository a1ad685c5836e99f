package io.etltrail;

/** What an event may carry. It always has its start time, end time and data code. */
public enum EventProperty {
    COMPUTER,
    OPERATOR,
    SOURCE_NAME,
    SOURCE_ID,
    EXECUTION_ID,
    MESSAGE_TEXT,
    DATA_BYTES
}
