package io.etltrail.query.internal.analysis;

import io.etltrail.Count;
import io.etltrail.Status;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.MeasuredRun.Unusual;
import io.etltrail.query.Progress;
import io.etltrail.query.RunInfo;
import io.etltrail.query.UsualRun;
import io.etltrail.query.internal.store.RunQueries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Measures runs against the job's successes before them. */
public final class RunMeasures {
    private static final long FLOOR_MS = 1_000;
    private static final long FLOOR_ROWS = 10;

    private RunMeasures() {}

    /** The runs must be consecutive runs of one job, newest first, so that one query finds the history of all. */
    public static List<MeasuredRun> of(RunQueries runs, List<RunInfo> newestFirst) {
        if (newestFirst.isEmpty()) {
            return List.of();
        }
        List<RunInfo> earlier =
                new ArrayList<>(runs.successesBefore(newestFirst.get(newestFirst.size() - 1), Baseline.RUNS));
        MeasuredRun[] measured = new MeasuredRun[newestFirst.size()];
        for (int i = measured.length - 1; i >= 0; i--) {
            RunInfo run = newestFirst.get(i);
            measured[i] = against(run, earlier);
            if (run.status() == Status.SUCCEEDED) {
                earlier.add(0, run);
                earlier.subList(Math.min(earlier.size(), Baseline.RUNS), earlier.size())
                        .clear();
            }
        }
        return List.of(measured);
    }

    /**
     * Of an even number of successes it takes the quicker of the middle two, so that one slow run of two does not
     * become the usual run.
     */
    public static Optional<UsualRun> usualRun(RunQueries runs, RunInfo run) {
        List<RunInfo> byTime = runs.successesBefore(run, Baseline.RUNS).stream()
                .filter(each -> each.restartOf() == null && each.progress().elapsedMs() != null)
                .sorted(Comparator.comparingLong(each -> each.progress().msSoFarOrZero()))
                .toList();
        return byTime.isEmpty()
                ? Optional.empty()
                : Optional.of(new UsualRun(byTime.get((byTime.size() - 1) / 2), byTime.size()));
    }

    private static MeasuredRun against(RunInfo run, List<RunInfo> successes) {
        Progress progress = run.progress();
        Optional<Baseline> time = baseline(successes, Progress::elapsedMs);
        Optional<Baseline> size = baseline(successes, Progress::rows);
        // A run that failed early or is a restart is expected to be short, so it is not marked as fast or small.
        boolean whole = run.restartOf() == null
                && (run.status() == Status.SUCCEEDED || run.status() == Status.COMPLETED_WITH_ERRORS);
        List<Unusual> unusual = new ArrayList<>();
        mark(unusual, time, progress.msSoFar(), FLOOR_MS, Unusual.SLOW, whole ? Unusual.FAST : null);
        mark(unusual, size, progress.rows(), FLOOR_ROWS, Unusual.MANY_ROWS, whole ? Unusual.FEW_ROWS : null);
        Function<Progress, @Nullable Long> rejected = each -> each.counts().orZero(Count.REJECTED);
        mark(unusual, baseline(successes, rejected), rejected.apply(progress), FLOOR_ROWS, Unusual.MANY_REJECTS, null);
        return new MeasuredRun(
                run,
                time.map(Baseline::usual).orElse(null),
                size.map(Baseline::usual).orElse(null),
                List.copyOf(unusual));
    }

    private static void mark(
            List<Unusual> unusual,
            Optional<Baseline> baseline,
            @Nullable Long value,
            long floor,
            Unusual above,
            @Nullable Unusual below) {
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
