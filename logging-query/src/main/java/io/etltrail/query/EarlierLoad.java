package io.etltrail.query;

/**
 * A file that a run has read although its job had already loaded the same contents.
 *
 * @param loadedBy the latest earlier run that loaded those contents successfully
 */
public record EarlierLoad(int detailId, String source, RunInfo loadedBy) {}
