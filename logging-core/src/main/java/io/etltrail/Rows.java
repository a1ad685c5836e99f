package io.etltrail;

import org.jspecify.annotations.Nullable;

/**
 * Takes counts and record outcomes. Report a record one way or the other: an outcome counts itself. A count that is
 * never reported stays unknown.
 */
public interface Rows {

    /** Starts the one outcome of the record with this business key. */
    RecordLog record(@Nullable Object key);

    /** Adds rows that were written by an operation that is not known. */
    void written(long rows);

    void inserted(long rows);

    void updated(long rows);

    void deleted(long rows);

    void filtered(long rows);

    void rejected(long rows);
}
