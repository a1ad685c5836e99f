package io.etltrail.query;

import java.time.Instant;

/**
 * Why a watermark does not advance although its runs succeed.
 *
 * @param since when the first of those runs held it
 * @param runId the latest run that held it
 * @param reason what that run gave as the reason
 */
public record WatermarkHold(Instant since, String runId, String reason) {}
