package io.etltrail;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How and when a failed record was resolved, so that it needs no more work.
 *
 * @param runId the run that loaded, filtered or repaired it, which may have been purged since; null if a person did it
 * @param masterId that run's master id
 * @param operator who resolved it by hand
 * @param note what that person gave as the reason
 */
public record Resolution(
        How how,
        Instant at,
        @Nullable String runId,
        @Nullable Integer masterId,
        @Nullable String operator,
        @Nullable String note) {

    /** What has resolved a failure. */
    public enum How {
        /** A later run, or a later record of the same run, has written it. */
        LOADED,
        /** Its step has read it again, and left it out on purpose. */
        FILTERED,
        /** A repair run has written or filtered it. */
        REPAIRED,
        BY_HAND
    }
}
