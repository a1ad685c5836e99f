package io.etltrail.console.internal;

import io.etltrail.Count;
import io.etltrail.Status;
import io.etltrail.query.Progress;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import org.jspecify.annotations.Nullable;

/** The status, times and counts of a run or step, formatted for a page. */
record Figures(Progress progress) {

    static @Nullable Figures of(@Nullable Progress progress) {
        return progress == null ? null : new Figures(progress);
    }

    Status status() {
        return progress.status();
    }

    /** The CSS class that colours it. */
    String tone() {
        return toneOf(progress.status());
    }

    static String toneOf(Status status) {
        return switch (status) {
            case SUCCEEDED -> "good";
            case RUNNING -> "busy";
            case FAILED, ABANDONED -> "bad";
            case UNRESPONSIVE, COMPLETED_WITH_ERRORS -> "warn";
            case STOPPED -> "idle";
        };
    }

    @Nullable
    Moment started() {
        return Moment.of(progress.startedAt());
    }

    String elapsed() {
        return Phrases.elapsed(progress);
    }

    String rows() {
        return Display.number(progress.rows());
    }

    String read() {
        return Display.number(progress.counts().get(Count.READ));
    }

    String written() {
        return Display.number(progress.counts().get(Count.WRITTEN));
    }

    String inserted() {
        return Display.number(progress.counts().get(Count.INSERTED));
    }

    String updated() {
        return Display.number(progress.counts().get(Count.UPDATED));
    }

    String deleted() {
        return Display.number(progress.counts().get(Count.DELETED));
    }

    /** Rejected, rolled back, lost and in doubt together, or null for none. */
    @Nullable
    String failures() {
        long failures = progress.counts().failures();
        return failures == 0 ? null : Display.number(failures);
    }

    @Nullable
    String cause() {
        return progress.rootCause();
    }
}
