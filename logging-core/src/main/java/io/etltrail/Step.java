package io.etltrail;

import java.nio.file.Path;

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

    /**
     * Records a file that the step is about to read, with its checksum. Rows that are read from now on are counted for
     * this file.
     *
     * @throws BreachException if {@link ExpectSettings#newInput} is required under {@link OnBreach#FAIL}, and the file
     *     has been loaded before
     */
    void input(Path file);

    /** The step's own counts and control totals so far, without those of the steps in it or of an open transaction. */
    Counts counts();

    /** Starts a chunk: the writes of one transaction. */
    Chunk chunk();

    Run run();
}
