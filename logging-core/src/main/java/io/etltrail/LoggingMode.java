package io.etltrail;

/** Whether a job, flow or step logs events. Its master or detail row and its records are logged in any case. */
public enum LoggingMode {
    ENABLED,
    DISABLED,
    /** As the container that holds it. This is the mode of one for which nothing is set. */
    USE_PARENT_SETTING
}
