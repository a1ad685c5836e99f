package io.etltrail.console.internal;

import io.etltrail.Status;
import io.etltrail.query.Comparison;
import io.etltrail.query.Comparison.StepPair;
import io.etltrail.query.LogReader;
import io.etltrail.query.Progress;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import io.etltrail.query.UsualRun;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two runs step by step. If no first run is given, the usual run of the second's job is taken. */
final class ComparePage {
    private static final int RUNS_OFFERED = 40;
    /** With more steps than this, only the most relevant are shown. */
    private static final int ALL_STEPS_UP_TO = 50;

    private static final int STEPS_OF_EACH_SORT = 12;

    record Row(
            String name,
            String indent,
            @Nullable Figures before,
            @Nullable Figures after,
            String change,
            boolean explains) {}

    record Choice(RunView other, boolean isUsual, boolean chosen) {}

    private ComparePage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunInfo second = log.run(query.require("second"));
        String chosen = query.get("first");
        String show = query.get("show");
        if (show != null && !show.equals("all")) {
            throw new BadAddressException("'show' takes only 'all'.");
        }
        Comparison comparison = chosen == null ? log.compareWithUsual(second) : log.compare(log.run(chosen), second);
        RunInfo first = comparison.first();
        UsualRun usual = log.usualRun(second).orElse(null);
        int all = comparison.steps().size();
        List<StepPair> pairs = show == null && all > ALL_STEPS_UP_TO ? mostTelling(comparison) : comparison.steps();
        List<Row> rows = pairs.stream()
                .map(pair -> new Row(
                        pair.name(),
                        StepRow.indentOf(pair.depth()),
                        Figures.of(pair.first()),
                        Figures.of(pair.second()),
                        Phrases.change(pair.changeMs()),
                        pair.equals(comparison.explanation())))
                .toList();
        return new PageModel("compare", "Run " + second.masterId() + " against run " + first.masterId())
                .data("first", RunView.of(first))
                .data("second", RunView.of(second))
                .data("changeMs", comparison.changeMs())
                .data("betweenStepsChangeMs", comparison.betweenStepsMs())
                .data("difference", Phrases.difference(comparison))
                .data("explanation", comparison.explanation())
                .data("steps", comparison.steps())
                .data("incomplete", Phrases.incomplete(log.gaps(first, second)).orElse(null))
                .with("run", RunView.of(second))
                .with("usual", usual == null ? null : Phrases.usual(usual))
                .with("choices", choices(log, first, second, usual == null ? null : usual.run()))
                .with("stepCount", pairs.size() < all ? Display.number((long) all) : null)
                .with(
                        "allLink",
                        QueryString.link("compare", "first", first.runId(), "second", second.runId(), "show", "all"))
                .withList("pairs", rows);
    }

    /**
     * The runs that can be chosen as the first: the usual run, the job's runs before the second, and the current choice
     * if it is not among those.
     */
    private static List<Choice> choices(LogReader log, RunInfo first, RunInfo second, @Nullable RunInfo usual) {
        List<RunInfo> runs = new ArrayList<>(Stream.ofNullable(usual).toList());
        RunFilter before = RunFilter.ofJob(second.job())
                .startedBetween(null, second.progress().startedAt());
        for (RunInfo run : Stream.concat(log.runs(before).first(RUNS_OFFERED).stream(), Stream.of(first))
                .toList()) {
            if (runs.stream().noneMatch(other -> other.masterId() == run.masterId())) {
                runs.add(run);
            }
        }
        return runs.stream()
                .map(run -> new Choice(RunView.of(run), run.equals(usual), run.masterId() == first.masterId()))
                .toList();
    }

    /**
     * Selects the step that explains the difference, the top-level steps, the failed steps and those that changed most,
     * each with the steps that contain it.
     */
    private static List<StepPair> mostTelling(Comparison comparison) {
        List<StepPair> pairs = comparison.steps();
        Set<Integer> kept = Stream.<Predicate<StepPair>>of(
                        pair -> pair.equals(comparison.explanation()),
                        pair -> pair.depth() == 0,
                        pair -> hasFailed(pair.first()) || hasFailed(pair.second()),
                        pair -> pair.changeMs() != 0)
                .flatMap(sort -> IntStream.range(0, pairs.size())
                        .filter(i -> sort.test(pairs.get(i)))
                        .boxed()
                        .sorted(Comparator.comparingLong(
                                i -> -Math.abs(pairs.get(i).changeMs())))
                        .limit(STEPS_OF_EACH_SORT))
                .collect(Collectors.toSet());
        List<StepPair> shown = new ArrayList<>();
        // Going backwards, the next step with a smaller depth is the parent of the step that was just kept.
        int depth = 0;
        for (int i = pairs.size() - 1; i >= 0; i--) {
            if (kept.contains(i) || pairs.get(i).depth() < depth) {
                shown.add(0, pairs.get(i));
                depth = pairs.get(i).depth();
            }
        }
        return shown;
    }

    private static boolean hasFailed(@Nullable Progress step) {
        return step != null && step.status() != Status.SUCCEEDED;
    }
}
