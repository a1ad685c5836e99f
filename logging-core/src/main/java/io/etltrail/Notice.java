package io.etltrail;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A notification about a job, such as that it has failed or is late.
 *
 * @param id identifies the notice, and is the same in every process and in every attempt to send it
 * @param runId the run that it is about, or else the job's latest; null for a job that has never run
 * @param at when it happened
 * @param link the dashboard's page of the run, or else of the job; null if no dashboard is known
 * @param resolves for a RECOVERED notice, the ids of the earlier notices whose problem is over
 */
public record Notice(
        String id,
        Kind kind,
        String job,
        @Nullable String runId,
        Instant at,
        String cause,
        Counts counts,
        @Nullable String link,
        List<String> resolves) {

    /** What has happened. */
    public enum Kind {
        /** A run has failed, or completed with errors. */
        FAILED("has failed"),
        /** A run has breached an expectation. */
        BREACHED("has breached an expectation"),
        /** A run has lost its heartbeat, or was abandoned. */
        DIED("has died"),
        /** A run has not failed, but a part of its log is missing. */
        LOG_INCOMPLETE("has lost a part of its log"),
        /** No success has come by a deadline, or within the expected interval. */
        LATE("is late"),
        /** A run is far over its usual time. */
        STUCK("is stuck"),
        /** The problem that earlier notices reported is over. */
        RECOVERED("has recovered");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    /** One line, as for the subject of a mail. */
    public String summary() {
        return "The job '" + onOneLine(job) + "' " + kind.words + ".";
    }

    /** The summary, the cause, the counts and the link, a line each. */
    public String text() {
        return summary() + "\n" + (kind == Kind.RECOVERED ? "" : "Cause: ") + onOneLine(cause)
                + (runId == null ? "" : "\n" + (kind == Kind.LATE ? "Latest run " : "Run ") + runId + ": " + counts)
                + (link == null ? "" : "\n" + link);
    }

    private static String onOneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    }
}
