package io.etltrail;

/**
 * What happens when an expectation is not met. In both cases the breach is logged as an error, and the run's watermarks
 * do not advance.
 */
public enum OnBreach {
    /** The job goes on, and ends COMPLETED_WITH_ERRORS. */
    FLAG,
    /** The step fails with a {@link BreachException}. */
    FAIL
}
