package io.etltrail.cli.internal.web;

import io.etltrail.Count;
import io.etltrail.Counts;
import io.etltrail.Status;
import io.etltrail.cli.internal.insight.MeasuredRun;
import io.etltrail.cli.internal.output.Display;
import io.etltrail.cli.internal.output.Words;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.read.EventInfo;
import io.etltrail.jdbc.internal.read.Progress;
import io.etltrail.jdbc.internal.read.Records;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import io.etltrail.jdbc.internal.read.StepInfo;
import io.etltrail.jdbc.internal.read.StepTree;
import io.etltrail.jdbc.internal.sql.Session;
import io.etltrail.spi.EventEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run: first why it failed, then what it did. */
final class RunPage {

    record Fact(String label, String text) {}

    record Relative(String relation, RunRow run) {}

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
            return info.message() == null ? "" : Text.firstLine(info.message());
        }

        String rest() {
            return afterFirstLine(info.message());
        }
    }

    private RunPage() {}

    static Page of(Session session, Query query) {
        Runs runs = new Runs(session);
        RunInfo run = runs.resolve(query.require("id"), null);
        Progress progress = run.progress();
        MeasuredRun measured = MeasuredRun.of(runs, run);
        List<StepTree.Node> steps = StepTree.of(runs.steps(run));
        List<Timeline.Lane> lanes = Timeline.of(progress, steps);
        String failedStep = progress.error() == null
                ? null
                : StepTree.sourceOf(progress.error(), steps).map(StepInfo::name).orElse(null);
        Page page = new Page("run", run.job() + ", run " + run.masterId())
                .with("run", RunRow.of(measured))
                .with("failedStep", failedStep)
                .with("wrappers", afterFirstLine(progress.error()))
                .with("unresponsive", progress.status() == Status.UNRESPONSIVE)
                .with("estimate", progress.status() == Status.RUNNING ? Words.estimate(measured) : null)
                .with("usualTime", measured.usualMs() == null ? null : Display.duration(measured.usualMs()))
                .with("compareLink", compareLink(runs, run))
                .with("counts", counts(progress.counts()))
                .with("facts", facts(run))
                .withList("relatives", relatives(runs, run))
                .withList("lanes", lanes)
                .with("stepsLeftOut", steps.size() > lanes.size() ? steps.size() - lanes.size() : null);
        RejectsPage.addCauses(page, new Records(session), run, null);
        addEvents(page, runs, run, query.get("events"));
        return progress.status().hasEnded() ? page : page.live(2);
    }

    private static void addEvents(Page page, Runs runs, RunInfo run, @Nullable String typed) {
        long after = typed != null && typed.matches("\\d{1,18}") ? Long.parseLong(typed) : 0;
        List<EventInfo> events = runs.events(run, after, Page.ROWS + 1);
        page.withList("events", events.stream().limit(Page.ROWS).map(Event::new).toList())
                .paged(
                        events,
                        after == 0 ? null : RunRow.of(run).link() + "#events",
                        last -> Query.link("run", "id", run.runId(), "events", last.eventId()) + "#events");
    }

    private static @Nullable String compareLink(Runs runs, RunInfo run) {
        return runs.successesBefore(run, 1).stream()
                .map(before -> Query.link("compare", "first", before.runId(), "second", run.runId()))
                .findFirst()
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

    private static List<Relative> relatives(Runs runs, RunInfo run) {
        List<Relative> relatives = new ArrayList<>();
        add(relatives, "Called by", runs.byId(run.parentRunId()).stream());
        add(relatives, "Restart of", runs.byId(run.restartOf()).stream());
        add(relatives, "Restarted as", runs.restarts(run).stream());
        add(relatives, "Child run", runs.children(run).stream());
        return relatives;
    }

    private static void add(List<Relative> relatives, String relation, Stream<RunInfo> runs) {
        runs.forEach(run -> relatives.add(new Relative(relation, RunRow.of(run))));
    }

    private static String afterFirstLine(@Nullable String text) {
        return text == null ? "" : String.join("\n", text.lines().skip(1).toList());
    }
}
