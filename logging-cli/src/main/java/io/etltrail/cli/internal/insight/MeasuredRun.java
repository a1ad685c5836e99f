package io.etltrail.cli.internal.insight;

import io.etltrail.Count;
import io.etltrail.Status;
import io.etltrail.jdbc.internal.read.Progress;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A run beside the job's successes before it.
 *
 * @param unusual each way in which it stands out, such as "slow"
 */
public record MeasuredRun(
        RunInfo run, @Nullable Long usualMs, @Nullable Long usualRows, List<String> unusual) {

    public static final String SLOW = "slow";
    public static final String FAST = "fast";
    public static final String MANY_ROWS = "many rows";
    public static final String FEW_ROWS = "few rows";
    public static final String MANY_REJECTS = "many rejects";

    private static final long FLOOR_MS = 1_000;
    private static final long FLOOR_ROWS = 10;

    public static MeasuredRun of(Runs runs, RunInfo run) {
        return against(run, runs.successesBefore(run, Baseline.RUNS));
    }

    /** Measures runs of one job, which follow each other and are given newest first, with one query for them all. */
    public static List<MeasuredRun> all(Runs runs, List<RunInfo> newestFirst) {
        if (newestFirst.isEmpty()) {
            return List.of();
        }
        List<RunInfo> earlier =
                new ArrayList<>(runs.successesBefore(newestFirst.get(newestFirst.size() - 1), Baseline.RUNS));
        MeasuredRun[] measured = new MeasuredRun[newestFirst.size()];
        for (int i = measured.length - 1; i >= 0; i--) {
            RunInfo run = newestFirst.get(i);
            measured[i] = against(run, earlier);
            if (run.progress().status() == Status.SUCCEEDED) {
                earlier.add(0, run);
                earlier = new ArrayList<>(earlier.subList(0, Math.min(earlier.size(), Baseline.RUNS)));
            }
        }
        return List.of(measured);
    }

    private static MeasuredRun against(RunInfo run, List<RunInfo> successes) {
        Progress progress = run.progress();
        Optional<Baseline> time = baseline(successes, Progress::elapsedMs);
        Optional<Baseline> size = baseline(successes, Progress::rows);
        // It is no news that a run which broke off, or which resumed another, was short.
        boolean whole = run.restartOf() == null
                && (progress.status() == Status.SUCCEEDED || progress.status() == Status.COMPLETED_WITH_ERRORS);
        List<String> unusual = new ArrayList<>();
        mark(unusual, time, progress.msSoFar(), FLOOR_MS, SLOW, whole ? FAST : null);
        mark(unusual, size, progress.rows(), FLOOR_ROWS, MANY_ROWS, whole ? FEW_ROWS : null);
        Function<Progress, @Nullable Long> rejected = each -> each.counts().orZero(Count.REJECTED);
        mark(unusual, baseline(successes, rejected), rejected.apply(progress), FLOOR_ROWS, MANY_REJECTS, null);
        return new MeasuredRun(
                run,
                time.map(Baseline::usual).orElse(null),
                size.map(Baseline::usual).orElse(null),
                List.copyOf(unusual));
    }

    private static void mark(
            List<String> unusual,
            Optional<Baseline> baseline,
            @Nullable Long value,
            long floor,
            String above,
            @Nullable String below) {
        if (baseline.isPresent() && value != null) {
            if (baseline.get().isFarAbove(value, floor)) {
                unusual.add(above);
            } else if (below != null && baseline.get().isFarBelow(value, floor)) {
                unusual.add(below);
            }
        }
    }

    private static Optional<Baseline> baseline(List<RunInfo> successes, Function<Progress, @Nullable Long> measure) {
        return Baseline.of(successes.stream()
                .filter(run -> run.restartOf() == null)
                .map(run -> measure.apply(run.progress()))
                .filter(Objects::nonNull)
                .toList());
    }
}
