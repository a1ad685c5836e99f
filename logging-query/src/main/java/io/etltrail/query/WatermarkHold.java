package io.etltrail.query;

import java.time.Instant;

/**
 * Why a watermark stays where it is although its runs succeed.
 *
 * @param since when the first of these runs held it
 * @param runId the last of them
 * @param reason what that run gave as the reason
 */
public record WatermarkHold(Instant since, String runId, String reason) {}
