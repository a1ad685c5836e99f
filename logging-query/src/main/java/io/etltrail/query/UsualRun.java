package io.etltrail.query;

/**
 * The run that stands for what is usual: the one of median duration among the job's successes before another run.
 *
 * @param among how many successes those are, at most 20
 */
public record UsualRun(RunInfo run, int among) {}
