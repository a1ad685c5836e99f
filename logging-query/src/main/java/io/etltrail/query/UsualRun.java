package io.etltrail.query;

/**
 * The run that another run is compared with: the one of median duration among the job's successes before it.
 *
 * @param among how many successes the median was taken from, at most 20
 */
public record UsualRun(RunInfo run, int among) {}
