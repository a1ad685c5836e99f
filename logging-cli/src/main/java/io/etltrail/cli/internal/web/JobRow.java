package io.etltrail.cli.internal.web;

import io.etltrail.cli.internal.insight.JobHealth;
import io.etltrail.cli.internal.output.Display;
import io.etltrail.cli.internal.output.Words;
import org.jspecify.annotations.Nullable;

/** A job on a page. */
record JobRow(JobHealth health) {

    RunRow latest() {
        return RunRow.of(health.latest());
    }

    /** Why it needs attention, or null. */
    @Nullable
    String problem() {
        return Words.problem(health);
    }

    /** The latest run's own status, unless it is only that no run has come. */
    String verdict() {
        return (health.verdict() == JobHealth.Verdict.OVERDUE
                        ? health.verdict()
                        : latest().figures().status())
                .toString();
    }

    String verdictTone() {
        return health.verdict() == JobHealth.Verdict.OVERDUE
                ? "warn"
                : latest().figures().tone();
    }

    @Nullable
    Moment lastSuccess() {
        return Moment.of(health.lastSuccess());
    }

    @Nullable
    String interval() {
        return health.interval() == null ? null : Words.span(health.interval());
    }

    String usualTime() {
        return Display.duration(health.latest().usualMs());
    }

    String usualRows() {
        return Display.number(health.latest().usualRows());
    }

    Chart history() {
        return Chart.of(health.recent(), Chart.DURATION, null);
    }
}
