package io.etltrail;

import java.util.Locale;

/** The things that a step counts. */
public enum Count {
    READ,
    /** Includes the inserted, updated and deleted. */
    WRITTEN,
    INSERTED,
    UPDATED,
    DELETED,
    FILTERED,
    REJECTED,
    ROLLED_BACK,
    LOST,
    IN_DOUBT,
    READ_SKIPS,
    PROCESS_SKIPS,
    WRITE_SKIPS,
    COMMITS,
    ROLLBACKS;

    /** Whether it counts rows, which runs total, and not skips or transactions. */
    public boolean isRows() {
        return compareTo(IN_DOUBT) <= 0;
    }

    /** Its column in the views, such as {@code rows_read} or {@code commits}. */
    public String column() {
        return (isRows() ? "rows_" : "") + name().toLowerCase(Locale.ROOT);
    }
}
