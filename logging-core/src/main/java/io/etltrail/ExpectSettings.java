package io.etltrail;

/** The conditions that a run or step must meet. A step inherits all but {@link #minRows} from the level above it. */
public interface ExpectSettings {

    /**
     * The minimum number of rows that the run or step must read, including the steps in it and the earlier attempts
     * that it resumes. If it is set for all jobs, a run that does not count its reads is exempt.
     */
    ExpectSettings minRows(long rows);

    /** The greatest share of a step's rows that may be rejected, from 0 to 100. Partitions count together. */
    ExpectSettings maxRejectPercent(double percent);

    /** Applies {@link #maxRejectPercent} only to steps with at least this many rows. The default is 1. */
    ExpectSettings percentFromRows(long rows);

    /** Whether each file that a step reads must differ from every file that a successful run of the job has loaded. */
    ExpectSettings newInput(boolean required);

    /** What happens on a breach. The default is {@link OnBreach#FLAG}. It also applies to {@link Scope#expect}. */
    ExpectSettings onBreach(OnBreach action);
}
