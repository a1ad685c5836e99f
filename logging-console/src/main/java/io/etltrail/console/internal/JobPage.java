package io.etltrail.console.internal;

import io.etltrail.query.JobHealth;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's state, its charts and its grid of steps over a period, and its runs. */
final class JobPage {

    /** The runs in the grid, and in the charts when no start is chosen. {@link JobHealth#recent} has as many. */
    private static final int RECENT = 30;

    private record Preset(String label, @Nullable String since) {}

    private static final List<Preset> PRESETS = List.of(
            new Preset("Last 30 runs", null),
            new Preset("24 hours", "24h"),
            new Preset("7 days", "7d"),
            new Preset("30 days", "30d"),
            new Preset("90 days", "90d"),
            new Preset("1 year", "1y"));

    record Tab(String label, String link, boolean current) {}

    private JobPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunSelection selection = RunSelection.ofJob(query);
        String job = query.require("name");
        Instant now = log.clock().instant();
        RunFilter chosen = selection.filter(now);
        JobHealth health = log.health(job);
        PageModel page = new PageModel("job", job)
                .data("state", JobView.of(log, List.of(health)).get(0))
                .with("periods", periods(selection));

        Instant since = chosen.since();
        RunFilter period = RunFilter.ofJob(job).startedBetween(since, chosen.until());
        List<MeasuredRun> runs = since == null && chosen.until() == null
                ? health.recent()
                : log.measure(log.runs(period).first(since == null ? RECENT : Chart.MOST_BARS + 1));
        if (since != null && runs.size() > Chart.MOST_BARS) {
            // End the period after the newest run, whose machine's clock may be ahead of this one.
            Instant newest = Objects.requireNonNull(runs.get(0).run().progress().startedAt());
            Instant end = Stream.of(now, newest.plusMillis(1))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            TimeSpans spans = TimeSpans.between(
                    since, chosen.until() != null && chosen.until().isBefore(end) ? chosen.until() : end);
            List<RunSummary> sums = log.summarize(job, spans.times());
            page.data("chartSpans", sums)
                    .with("barIs", spans.unit())
                    .withList(
                            "charts",
                            Chart.ofSpans(
                                    sums,
                                    runs.get(0).usualMs(),
                                    sum -> selection
                                            .between(sum.since(), sum.until())
                                            .link()));
        } else {
            page.data("chartRuns", runs.stream().map(RunView::of).toList()).withList("charts", Chart.ofRuns(runs));
        }
        page.data("grid", StepGrid.of(log, runs.subList(0, Math.min(runs.size(), RECENT))));
        RunsPage.addList(page, log, selection, query.get("after"));
        return page;
    }

    private static List<Tab> periods(RunSelection selection) {
        List<Tab> tabs = new ArrayList<>();
        for (Preset preset : PRESETS) {
            RunSelection other = selection.between(preset.since(), null);
            tabs.add(new Tab(preset.label(), other.link(), other.equals(selection)));
        }
        if (tabs.stream().noneMatch(Tab::current)) {
            tabs.add(new Tab("As filtered below", selection.listLink(null), true));
        }
        return tabs;
    }
}
