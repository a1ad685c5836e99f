package io.etltrail;

/**
 * A part of a run: a row of {@code ProcessLogDetail}. Writes that are reported to the step itself count as committed;
 * report those of an open transaction to a {@link #chunk()}.
 */
public interface Step extends Scope, Rows {

    /**
     * Adds rows that were read. If the step also reports writes, each row must have an outcome by its end. The rest
     * are counted as lost, or as in doubt if the step failed.
     */
    void read(long rows);

    /** Starts a chunk: the writes of one transaction. */
    Chunk chunk();

    Run run();
}
