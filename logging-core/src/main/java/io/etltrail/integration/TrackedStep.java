package io.etltrail.integration;

import io.etltrail.Counts;
import io.etltrail.Step;
import java.nio.file.Path;
import java.util.List;

/** One execution of a framework's step. {@link Integration#track} follows its records. */
public interface TrackedStep extends TrackedScope, Step {

    @Override
    TrackedRun run();

    /** For a partition, the name of its worker step. For any other step, its own. */
    String nameWithoutPartition();

    /**
     * Declares that the reader continues from a saved position. Expectations then add the rows of earlier attempts to
     * this step's.
     */
    void resumesAtSavedPlace();

    /**
     * Declares that the reader starts at the first row again. For expectations, this step's rows then replace those of
     * earlier attempts.
     */
    void startsOver();

    /**
     * Declares that the reader saves no position, but that its source may leave out the rows that earlier attempts have
     * loaded.
     */
    void mayStartOver();

    /**
     * Declares that this step manages the partitions of the worker step. Their expectations are checked together, even
     * if there are no partitions.
     */
    void managesPartitionsOf(String worker);

    /**
     * Adds the counts of a partition that was logged by another process, so that this manager step's expectations
     * include them.
     */
    void partitionEndedElsewhere(String worker, String name, Counts counts);

    /** Whether {@link io.etltrail.ExpectSettings#newInput} applies to this step. */
    boolean wantsNewInput();

    /**
     * Checks that the step's files have not been loaded before. Call it with those files before the step opens them,
     * and with an empty list before each write.
     *
     * @throws io.etltrail.BreachException if the settings refuse one of them, or a file that was added before
     */
    void requireNewInput(List<Path> files);

    /** Adds final counts that the framework has taken itself, for records that the tracker could not follow. */
    void count(Counts more);

    /**
     * Records a file that the step reads, and has its checksum computed. Returns the source name to use in the origins
     * of its records.
     */
    String addInput(Path file);

    /**
     * Records an input that is not a file. Returns the source name to use in the origins of its records, which is the
     * address without its secrets.
     */
    String addInput(String address);

    /** Whether the settings keep the input of its failed records, so that a file's lines are worth collecting. */
    boolean keepsFailedInputs();

    /** The variables whose changes the settings ask to log. Report each change with {@link #variable}. */
    List<String> watchedVariables();
}
