package io.etltrail.console.internal;

import io.etltrail.query.JobHealth;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job on a page, with the last heartbeat of the run that explains its state, if that is unresponsive. */
record JobView(
        JobHealth info, @Nullable RunView latest, @Nullable Moment lastHeartbeat) {

    static List<JobView> of(LogReader log, List<JobHealth> jobs) {
        Map<Integer, Instant> heartbeats = log.lastHeartbeats(
                jobs.stream().flatMap(job -> Stream.ofNullable(job.run())).toList());
        return jobs.stream()
                .map(job -> {
                    MeasuredRun latest = job.latest();
                    RunInfo run = job.run();
                    return new JobView(
                            job,
                            latest == null ? null : RunView.of(latest),
                            run == null ? null : Moment.of(heartbeats.get(run.masterId())));
                })
                .toList();
    }

    String name() {
        return info.job();
    }

    String jobLink() {
        return QueryString.link("job", "name", info.job());
    }

    /** Why it needs attention, or null. */
    @Nullable
    String problem() {
        return info.problem();
    }

    /** Why it is overdue, whether or not it has a more urgent problem, or null. */
    @Nullable
    String overdue() {
        return info.problemOf(JobHealth.State.OVERDUE)
                .map(JobHealth.Problem::text)
                .orElse(null);
    }

    boolean isAlsoOverdue() {
        return overdue() != null && info.state() != JobHealth.State.OVERDUE;
    }

    /** Whether it needs attention for a reason that neither its latest run's status nor being overdue shows. */
    boolean hasHiddenTrouble() {
        return !info.isOk()
                && info.state() != JobHealth.State.OVERDUE
                && (latest == null || !label().equals(latest.info().status().name()));
    }

    /** The run that explains its state. */
    @Nullable
    RunView explaining() {
        RunInfo run = info.run();
        return run == null ? null : RunView.of(run);
    }

    /** The status to show: that of the explaining run, unless the job's state says more, as OVERDUE does. */
    String label() {
        RunInfo run = info.run();
        if (saysMoreThanItsRun()) {
            return info.state().toString();
        }
        return run == null ? "NOT RUN YET" : run.status().toString();
    }

    String stateTone() {
        RunView run = explaining();
        if (saysMoreThanItsRun()) {
            return "warn";
        }
        return run == null ? "idle" : run.figures().tone();
    }

    private boolean saysMoreThanItsRun() {
        return !info.isOk() && info.state() != JobHealth.State.FAILED;
    }

    @Nullable
    Moment lastSuccess() {
        return Moment.of(info.lastSuccess());
    }

    @Nullable
    String interval() {
        return info.interval() == null ? null : Display.span(info.interval());
    }

    @Nullable
    String due() {
        return info.due();
    }

    /**
     * The next deadline. It is also null for a job with an expected interval that has never succeeded, whose deadline
     * would be counted from 1970.
     */
    @Nullable
    Moment deadline() {
        Instant deadline = info.deadline();
        boolean isForAllTime = deadline != null
                && info.interval() != null
                && deadline.isBefore(Instant.EPOCH.plus(info.interval().multipliedBy(2)));
        return isForAllTime ? null : Moment.of(deadline);
    }

    String usualTime() {
        MeasuredRun measured = info.latest();
        return Display.duration(measured == null ? null : measured.usualMs());
    }

    String usualRows() {
        MeasuredRun measured = info.latest();
        return Display.number(measured == null ? null : measured.usualRows());
    }

    @Nullable
    Chart history() {
        return info.recent().isEmpty() ? null : Chart.sparkline(info.recent());
    }
}
