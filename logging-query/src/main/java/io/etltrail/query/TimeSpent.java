package io.etltrail.query;

import org.jspecify.annotations.Nullable;

/**
 * The phase and the table that account for most of a step's duration, or of its change between two runs. Each is null
 * if none stands out.
 */
public record TimeSpent(@Nullable Part phase, @Nullable Part table) {

    /** A phase or a table, with the time spent in it or the change in that time. */
    public record Part(String name, long ms) {}

    public boolean isUnexplained() {
        return phase == null && table == null;
    }
}
