package io.etltrail.console.internal;

import io.etltrail.Breach;
import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.query.EarlierLoad;
import io.etltrail.query.Estimate;
import io.etltrail.query.EventFilter;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.Progress;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.StepOutline;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run: first why it failed, then what it did. */
final class RunPage {
    private static final int FAILURES_SHOWN = 5;
    private static final int LINES_SHOWN = 10;
    private static final int EVENTS_SHOWN = 10;

    record Fact(String label, String text) {}

    record Relative(String relation, RunView run) {}

    record Failure(
            String error,
            List<String> stepIds,
            @HtmlOnly @Nullable String where) {

        static Failure of(String error, List<StepInfo> steps, StepOutline outline) {
            String names = Phrases.steps(steps, outline);
            return new Failure(
                    error,
                    steps.stream().map(StepInfo::stepId).toList(),
                    names == null ? null : (steps.size() == 1 ? "in the step " : "in the steps ") + names);
        }

        String firstLine() {
            return Text.firstLine(error);
        }

        String rest() {
            return Phrases.afterFirstLine(error);
        }
    }

    /** Sentences under one heading, of which only the first few are shown. */
    record Notice(String heading, List<String> all) {

        List<String> lines() {
            return all.stream().limit(LINES_SHOWN).toList();
        }

        boolean isCut() {
            return all.size() > LINES_SHOWN;
        }
    }

    private RunPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunInfo run = log.run(query.require("id"));
        Progress progress = run.progress();
        MeasuredRun measured = log.measure(run);
        RunDetails details = log.details(run);
        StepOutline outline = new StepOutline(details.steps());
        PageModel page = new PageModel("run", run.job() + ", run " + run.masterId())
                .data("run", RunView.of(measured))
                .data("usualMs", measured.usualMs())
                .data("relatives", relatives(log, run))
                .data("steps", details.steps())
                .data(
                        "lastHeartbeat",
                        Moment.of(log.lastHeartbeats(List.of(run)).get(run.masterId())))
                .with("unresponsive", progress.status() == Status.UNRESPONSIVE)
                .with("usualTime", measured.usualMs() == null ? null : Display.duration(measured.usualMs()))
                .with(
                        "compareLink",
                        measured.usualMs() == null ? null : QueryString.link("compare", "second", run.runId()))
                .with("counts", counts(progress.counts()))
                .with("slowest", Phrases.slowest(details, outline))
                .with("facts", facts(log, run, outline))
                .withList("stepRows", new StepTable(run, outline).folded());
        addFailures(page, details, outline);
        addChecks(page, log, run);
        addEstimate(page, log, run);
        RejectsPage.addCauses(page, log, run);
        RunSheets.add(page, log, details, outline);
        EventFilter events = EventFilter.of(run).newestFirst();
        EventsPage.add(page, log, events, log.events(events).first(EVENTS_SHOWN), outline);
        return following(run, page);
    }

    /** Makes a page about the run refresh itself until the run ends. */
    static PageModel following(RunInfo run, PageModel page) {
        return run.status().hasEnded() ? page : page.live(2);
    }

    private static void addFailures(PageModel page, RunDetails details, StepOutline outline) {
        String error = details.run().progress().error();
        List<Failure> others = details.otherFailures().stream()
                .map(failure -> Failure.of(failure.error(), failure.steps(), outline))
                .toList();
        int steps = details.stepsOfCause().size()
                + others.stream().mapToInt(failure -> failure.stepIds().size()).sum();
        page.data("rootCause", error == null ? null : Failure.of(error, details.stepsOfCause(), outline))
                .data("otherFailures", others)
                .with("failuresShown", others.stream().limit(FAILURES_SHOWN).toList())
                .with("failedSteps", steps > 2 ? Display.number((long) steps) : null)
                .with(
                        "failedStepsLink",
                        QueryString.link("steps", "run", details.run().runId(), "show", "failed"));
    }

    private static void addChecks(PageModel page, LogReader log, RunInfo run) {
        List<Breach> breaches = log.breaches(run);
        List<EarlierLoad> loads = log.earlierLoads(run, LINES_SHOWN + 1);
        page.data("breaches", breaches)
                .data("loadedBefore", loads)
                .with(
                        "notices",
                        Stream.of(
                                        new Notice("Expectations not met", Phrases.breaches(run, breaches)),
                                        new Notice("Input that is not new", Phrases.earlierLoads(loads)))
                                .filter(notice -> !notice.all().isEmpty())
                                .toList());
    }

    private static void addEstimate(PageModel page, LogReader log, RunInfo run) {
        boolean isRunning = run.status() == Status.RUNNING;
        Estimate estimate = isRunning ? log.estimate(run).orElse(null) : null;
        Long rows = run.progress().rows();
        long ms = run.progress().msSoFarOrZero();
        page.data("estimate", estimate)
                .data("rowsPerSecond", rows == null || ms == 0 ? null : 1_000.0 * rows / ms)
                .with("rate", Phrases.rate(rows, ms))
                .with("outlook", isRunning ? capitalized(Phrases.estimate(run, estimate)) : null);
    }

    private static List<Fact> counts(Counts counts) {
        return Stream.of(Count.values())
                .filter(count -> count.isRows() && (counts.orZero(count) > 0 || count == Count.WRITTEN))
                .map(count -> new Fact(
                        capitalized(count.name().toLowerCase(Locale.ROOT).replace('_', ' ')),
                        Display.number(counts.get(count))))
                .toList();
    }

    private static List<Fact> facts(LogReader log, RunInfo run, StepOutline outline) {
        List<Fact> facts = new ArrayList<>(List.of(new Fact("Run id", run.runId())));
        add(facts, "Ran on", run.computer() == null ? null : run.computer() + " as " + run.operator());
        add(facts, "Exit code", Phrases.wholeExit(run.progress()));
        Phrases.exitsOfSteps(outline).stream().limit(LINES_SHOWN).forEach(exit -> add(facts, "Step exit", exit));
        add(facts, "Failed input", Phrases.inputs(log.countInputs(run)));
        add(facts, "Records", run.recordsPurged() ? Phrases.PURGED : null);
        run.parameters().forEach((name, value) -> add(facts, "Parameter " + name, value));
        run.attributes().forEach((name, value) -> add(facts, name, value));
        return facts;
    }

    private static void add(List<Fact> facts, String label, @Nullable String text) {
        if (text != null) {
            facts.add(new Fact(label, text));
        }
    }

    private static List<Relative> relatives(LogReader log, RunInfo run) {
        List<Relative> relatives = new ArrayList<>();
        relate(relatives, "Called by", log.findRun(run.parentRunId()).stream());
        relate(relatives, "Restart of", log.findRun(run.restartOf()).stream());
        relate(relatives, "Restarted as", log.restarts(run).stream());
        relate(relatives, "Child run", log.children(run).stream());
        relate(relatives, "Repair of", log.runsRepairedBy(run).stream());
        relate(relatives, "Repair run", log.repairsOf(run).stream());
        return relatives;
    }

    private static void relate(List<Relative> relatives, String relation, Stream<RunInfo> runs) {
        runs.forEach(run -> relatives.add(new Relative(relation, RunView.of(run))));
    }

    private static String capitalized(String text) {
        return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }
}
