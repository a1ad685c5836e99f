package io.etltrail.console.internal;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.query.EventInfo;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.Page;
import io.etltrail.query.Progress;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.spi.EventEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run: first why it failed, then what it did. */
final class RunPage {

    record Fact(String label, String text) {}

    record Relative(String relation, RunView run) {}

    record Event(EventInfo info) {

        Moment at() {
            return new Moment(info.endedAt());
        }

        String tone() {
            return switch (info.event()) {
                case EventEntry.ERROR, EventEntry.TASK_FAILED -> "bad";
                case EventEntry.WARNING -> "warn";
                default -> "idle";
            };
        }

        String firstLine() {
            return info.message() == null
                    ? ""
                    : info.message().lines().findFirst().orElse("");
        }

        String rest() {
            return afterFirstLine(info.message());
        }
    }

    private RunPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunInfo run = log.run(query.require("id"));
        Progress progress = run.progress();
        MeasuredRun measured = log.measure(run);
        RunDetails details = log.details(run);
        List<StepInfo> steps = details.steps();
        List<Timeline.StepBar> bars = Timeline.of(progress, steps);
        String failedStep =
                details.failedStep() == null ? null : details.failedStep().name();
        PageModel page = new PageModel("run", run.job() + ", run " + run.masterId())
                .with("run", RunView.of(measured))
                .with("failedStep", failedStep)
                .with("wrappers", afterFirstLine(progress.error()))
                .with("unresponsive", progress.status() == Status.UNRESPONSIVE)
                .with(
                        "estimate",
                        progress.status() == Status.RUNNING
                                ? Phrases.estimate(run, log.estimate(run).orElse(null))
                                : null)
                .with("usualTime", measured.usualMs() == null ? null : Display.duration(measured.usualMs()))
                .with("compareLink", compareLink(log, run))
                .with("counts", counts(progress.counts()))
                .with("facts", facts(run))
                .withList("relatives", relatives(log, run))
                .withList("stepBars", bars)
                .with("stepsLeftOut", steps.size() > bars.size() ? steps.size() - bars.size() : null);
        RejectsPage.addCauses(page, log, run, null);
        String start = query.get("events");
        Page<EventInfo> events = log.events(run).page(PageModel.ROWS, start);
        page.withList("events", events.items().stream().map(Event::new).toList())
                .paged(events, start, after -> QueryString.link("run", "id", run.runId(), "events", after) + "#events");
        return progress.status().hasEnded() ? page : page.live(2);
    }

    private static @Nullable String compareLink(LogReader log, RunInfo run) {
        return log.successBefore(run)
                .map(before -> QueryString.link("compare", "first", before.runId(), "second", run.runId()))
                .orElse(null);
    }

    private static List<Fact> counts(Counts counts) {
        return Stream.of(Count.values())
                .filter(count -> count.isRows() && (counts.orZero(count) > 0 || count == Count.WRITTEN))
                .map(count -> new Fact(
                        count.name().charAt(0)
                                + count.name()
                                        .substring(1)
                                        .toLowerCase(Locale.ROOT)
                                        .replace('_', ' '),
                        Display.number(counts.get(count))))
                .toList();
    }

    private static List<Fact> facts(RunInfo run) {
        List<Fact> facts = new ArrayList<>(List.of(new Fact("Run id", run.runId())));
        if (run.computer() != null) {
            facts.add(new Fact("Ran on", run.computer() + " as " + run.operator()));
        }
        run.parameters().forEach((name, value) -> facts.add(new Fact("Parameter " + name, value)));
        run.attributes().forEach((name, value) -> facts.add(new Fact(name, value)));
        return facts;
    }

    private static List<Relative> relatives(LogReader log, RunInfo run) {
        List<Relative> relatives = new ArrayList<>();
        add(relatives, "Called by", log.findRun(run.parentRunId()).stream());
        add(relatives, "Restart of", log.findRun(run.restartOf()).stream());
        add(relatives, "Restarted as", log.restarts(run).stream());
        add(relatives, "Child run", log.children(run).stream());
        add(relatives, "Repair of", log.runsRepairedBy(run).stream());
        add(relatives, "Repair run", log.repairsOf(run).stream());
        return relatives;
    }

    private static void add(List<Relative> relatives, String relation, Stream<RunInfo> runs) {
        runs.forEach(run -> relatives.add(new Relative(relation, RunView.of(run))));
    }

    private static String afterFirstLine(@Nullable String text) {
        return text == null ? "" : String.join("\n", text.lines().skip(1).toList());
    }
}
