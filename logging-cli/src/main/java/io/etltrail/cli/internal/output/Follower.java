package io.etltrail.cli.internal.output;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.cli.internal.insight.MeasuredRun;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import io.etltrail.jdbc.internal.read.StepInfo;
import java.util.List;
import java.util.function.Consumer;

/** Tells how a run is getting on, a line at a time, which suits a scheduler's log as well as a terminal. */
public final class Follower {

    private static final long POLL_MS = 1_000;
    private static final int POLLS_IN_SILENCE = 30;
    private static final int STEPS_NAMED = 3;

    private Follower() {}

    /** Returns the run once it has ended or become unresponsive. */
    public static RunInfo follow(Runs runs, RunInfo start, Consumer<String> lines) {
        RunInfo run = start;
        String told = "";
        for (int silent = 0; run.progress().status() == Status.RUNNING; silent++) {
            String news = openSteps(runs, run) + run.progress().counts();
            if (!news.equals(told) || silent >= POLLS_IN_SILENCE) {
                lines.accept(
                        Words.elapsed(run.progress()) + "  " + news + "; " + Words.estimate(MeasuredRun.of(runs, run)));
                told = news;
                silent = 0;
            }
            try {
                Thread.sleep(POLL_MS);
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
                break;
            }
            run = runs.byMasterId(run.masterId())
                    .orElseThrow(() -> new EtlTrailException("Run " + start.masterId() + " has been deleted."));
        }
        return run;
    }

    private static String openSteps(Runs runs, RunInfo run) {
        List<String> open = runs.steps(run).stream()
                .filter(step -> step.progress().status() == Status.RUNNING)
                .map(StepInfo::name)
                .toList();
        if (open.size() > STEPS_NAMED) {
            return open.get(0) + " and " + (open.size() - 1) + " more: ";
        }
        return open.isEmpty() ? "" : String.join(", ", open) + ": ";
    }
}
