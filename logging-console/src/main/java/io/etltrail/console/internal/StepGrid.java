package io.etltrail.console.internal;

import io.etltrail.Status;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.StepSummary;
import io.etltrail.query.internal.format.Display;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A grid with a row for each step of a job and a column for each run, the newest run at the right.
 *
 * @param stepsLeftOut how many more names there are than rows
 */
record StepGrid(List<RunView> runs, List<Row> steps, int stepsLeftOut) {

    private static final int MOST_ROWS = 40;

    /** The style sheet has a class for each height. */
    private static final int HEIGHTS = 8;

    record Row(String name, List<Cell> cells) {

        boolean hasTrouble() {
            return cells.stream()
                    .anyMatch(
                            cell -> cell.step() != null && new Tally(cell.step().steps()).worst() != Status.SUCCEEDED);
        }

        String longest() {
            return Display.duration(longestMs(cells.stream().map(Cell::step)));
        }
    }

    /** The step is null if the run has none of that name. */
    record Cell(
            @Nullable StepSummary step,
            @HtmlOnly RunView run,
            @HtmlOnly long height) {

        String tone() {
            return step == null ? "" : new Tally(step.steps()).tone();
        }

        String summary() {
            if (step == null) {
                return "";
            }
            Tally tally = new Tally(step.steps());
            return step.name() + " in run " + run.number() + ": "
                    + (tally.total() == 1 ? tally.worst() + ", " : tally.words() + ", the longest ")
                    + Display.duration(step.longestMs()) + ", " + step.counts();
        }
    }

    /** One query, however many runs and steps there are. Null if there are no steps. */
    static @Nullable StepGrid of(LogReader log, List<MeasuredRun> newestFirst) {
        Map<Integer, Map<String, StepSummary>> byRun = new HashMap<>();
        for (StepSummary step :
                log.summarizeSteps(newestFirst.stream().map(MeasuredRun::run).toList())) {
            byRun.computeIfAbsent(step.masterId(), run -> new LinkedHashMap<>()).put(step.name(), step);
        }
        Function<RunView, Map<String, StepSummary>> stepsOf = run -> byRun.getOrDefault(run.number(), Map.of());
        List<RunView> runs =
                new ArrayList<>(newestFirst.stream().map(RunView::of).toList());
        List<String> names = namesInOrder(
                runs.stream().map(run -> stepsOf.apply(run).keySet()).toList());
        Collections.reverse(runs);
        List<Row> all = names.stream()
                .map(name -> row(name, runs, run -> stepsOf.apply(run).get(name)))
                .toList();
        Set<String> kept = all.stream()
                .sorted(Comparator.comparing((Row row) -> !row.hasTrouble()))
                .limit(MOST_ROWS)
                .map(Row::name)
                .collect(Collectors.toSet());
        return all.isEmpty()
                ? null
                : new StepGrid(
                        runs,
                        all.stream().filter(row -> kept.contains(row.name())).toList(),
                        all.size() - kept.size());
    }

    /**
     * Orders the step names as in the first of the runs. A name that this run lacks is placed after the name that
     * precedes it in its own run.
     */
    private static List<String> namesInOrder(List<Set<String>> ofEachRun) {
        Map<String, String> successors = new HashMap<>();
        Set<String> placed = new HashSet<>();
        for (Set<String> names : ofEachRun) {
            String before = null; // Null stands for the start of the list.
            for (String name : names) {
                if (placed.add(name)) {
                    successors.put(name, successors.put(before, name));
                }
                before = name;
            }
        }
        return Stream.iterate(successors.get(null), Objects::nonNull, successors::get)
                .toList();
    }

    private static Row row(String name, List<RunView> runs, Function<RunView, @Nullable StepSummary> stepOf) {
        long longest =
                Math.max(1, Objects.requireNonNullElse(longestMs(runs.stream().map(stepOf)), 0L));
        List<Cell> cells = new ArrayList<>();
        for (RunView run : runs) {
            StepSummary step = stepOf.apply(run);
            Long ms = step == null ? null : step.longestMs();
            cells.add(new Cell(step, run, ms == null ? 0 : Math.max(1, Math.round((double) HEIGHTS * ms / longest))));
        }
        return new Row(name, cells);
    }

    private static @Nullable Long longestMs(Stream<@Nullable StepSummary> steps) {
        return steps.flatMap(step -> Stream.ofNullable(step == null ? null : step.longestMs()))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    RunView oldest() {
        return runs.get(0);
    }

    RunView newest() {
        return runs.get(runs.size() - 1);
    }

    boolean isCut() {
        return stepsLeftOut > 0;
    }
}
