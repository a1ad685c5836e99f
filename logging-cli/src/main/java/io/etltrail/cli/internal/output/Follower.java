package io.etltrail.cli.internal.output;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.query.LogReader;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Phrases;
import java.util.List;
import java.util.function.Consumer;

/** Prints a run's progress one line at a time, which suits a scheduler's log as well as a terminal. */
public final class Follower {

    private static final long POLL_MS = 1_000;
    private static final int POLLS_IN_SILENCE = 30;
    private static final int STEPS_NAMED = 3;

    private Follower() {}

    /** Returns the run once it has ended or become unresponsive. */
    public static RunInfo follow(LogReader log, RunInfo start, Consumer<String> lines) {
        RunInfo run = start;
        String told = "";
        for (int silent = 0; run.progress().status() == Status.RUNNING; silent++) {
            String news = openSteps(log, run) + run.progress().counts();
            if (!news.equals(told) || silent >= POLLS_IN_SILENCE) {
                lines.accept(Phrases.elapsed(run.progress()) + "  " + news + "; "
                        + Phrases.estimate(run, log.estimate(run).orElse(null)));
                told = news;
                silent = 0;
            }
            try {
                Thread.sleep(POLL_MS);
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
                break;
            }
            run = log.findRun(run.runId())
                    .orElseThrow(() -> new EtlTrailException("Run " + start.masterId() + " has been deleted."));
        }
        return run;
    }

    private static String openSteps(LogReader log, RunInfo run) {
        List<String> open = log.steps(run).stream()
                .filter(step -> step.progress().status() == Status.RUNNING)
                .map(StepInfo::name)
                .toList();
        if (open.size() > STEPS_NAMED) {
            return open.get(0) + " and " + (open.size() - 1) + " more: ";
        }
        return open.isEmpty() ? "" : String.join(", ", open) + ": ";
    }
}
