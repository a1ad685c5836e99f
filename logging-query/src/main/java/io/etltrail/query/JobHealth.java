package io.etltrail.query;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The health of a job. The {@code check} command, the dashboard and the meters all use this judgement.
 *
 * @param problems why it needs attention, the most urgent first
 * @param failures its latest failed runs and all its dead runs, unless a successful run has started since they ended.
 *     The run that ended last comes first.
 * @param running its runs that are under way, newest first
 * @param recent its last 30 runs, newest first; none for a job that is declared and has never run
 * @param lastSuccess the latest end of a successful run
 * @param interval how often it is expected to succeed
 * @param due the cron expression of its deadlines, with their zone
 * @param deadline when its next success is due, or for an overdue job the first deadline that it missed
 */
public record JobHealth(
        String job,
        List<Problem> problems,
        List<RunInfo> failures,
        List<RunInfo> running,
        List<MeasuredRun> recent,
        @Nullable Instant lastSuccess,
        @Nullable Duration interval,
        @Nullable String due,
        @Nullable Instant deadline) {

    /** One reason why a job needs attention, as a sentence, with the run that it concerns. */
    public record Problem(State state, @Nullable RunInfo run, String text) {}

    /** The states of a job, from the most urgent to the least. */
    public enum State {
        /** A run has failed, was abandoned or completed with errors, and no success has started since. */
        FAILED,
        /** A run has lost its heartbeat, and no success has started since. */
        UNRESPONSIVE,
        /** A run is alive, but has taken far longer than usual. */
        STUCK,
        /** A run has failed or died, and one that started after that is under way. */
        RETRYING,
        /** The last success is too old, or a deadline has passed without a new one. */
        OVERDUE,
        OK
    }

    public State state() {
        return isOk() ? State.OK : problems.get(0).state();
    }

    /** Describes the most urgent problem, or returns null if the job is healthy. */
    public @Nullable String problem() {
        return isOk() ? null : problems.get(0).text();
    }

    /** Returns the problem with this state, even if {@link #state} reports a more urgent one. */
    public Optional<Problem> problemOf(State state) {
        return problems.stream().filter(each -> each.state() == state).findFirst();
    }

    /**
     * Returns the run that explains the state: the failed, dead or stuck run, or the retry. Otherwise it returns the
     * latest run, or null if the job has never run.
     */
    public @Nullable RunInfo run() {
        if (!isOk()) {
            return problems.get(0).run();
        }
        return recent.isEmpty() ? null : recent.get(0).run();
    }

    /** The run that started last, if there is one. */
    public @Nullable MeasuredRun latest() {
        return recent.isEmpty() ? null : recent.get(0);
    }

    public boolean isOk() {
        return problems.isEmpty();
    }
}
