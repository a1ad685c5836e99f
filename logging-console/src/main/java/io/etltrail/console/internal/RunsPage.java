package io.etltrail.console.internal;

import io.etltrail.Status;
import io.etltrail.query.JobHealth;
import io.etltrail.query.LogReader;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.Page;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A list of runs: of all jobs, or of one, under its charts. */
final class RunsPage {

    private record Choice(String label, @Nullable String id, Set<Status> statuses) {}

    record Tab(String label, String link, boolean current) {}

    private static final List<Choice> CHOICES = List.of(
            new Choice("All", null, Set.of()),
            new Choice(
                    "Unsuccessful",
                    "unsuccessful",
                    Set.of(Status.FAILED, Status.ABANDONED, Status.COMPLETED_WITH_ERRORS, Status.STOPPED)),
            new Choice("Not ended", "open", Set.of(Status.RUNNING, Status.UNRESPONSIVE)));

    private final @Nullable String job;
    private final Choice choice;
    private final @Nullable String start;
    private final Page<RunInfo> found;

    private RunsPage(LogReader log, QueryString query, @Nullable String job) {
        this.job = job;
        choice = CHOICES.stream()
                .filter(each -> Objects.equals(each.id(), query.get("show")))
                .findFirst()
                .orElseThrow(() -> new NotFoundException("A list can show 'unsuccessful' or 'open' runs."));
        start = query.get("after");
        found = log.runs(new RunFilter(job, choice.statuses(), null, null, null, false))
                .page(PageModel.ROWS, start);
    }

    static PageModel ofAll(LogReader log, QueryString query) {
        RunsPage list = new RunsPage(log, query, null);
        return list.fill(
                new PageModel("runs", "Runs"),
                list.shown().stream().map(RunView::of).toList());
    }

    static PageModel ofJob(LogReader log, QueryString query) {
        String job = query.require("name");
        RunsPage list = new RunsPage(log, query, job);
        JobHealth health = log.health(job);
        PageModel page = new PageModel("job", job).with("state", new JobView(health));
        if (!list.choice.statuses().isEmpty() || list.shown().isEmpty()) {
            return list.fill(page, list.shown().stream().map(RunView::of).toList())
                    .with("charts", charts(health.recent()));
        }
        List<MeasuredRun> measured = log.measure(list.shown());
        return list.fill(page, measured.stream().map(RunView::of).toList()).with("charts", charts(measured));
    }

    private static List<Chart> charts(List<MeasuredRun> runs) {
        if (runs.isEmpty()) {
            return List.of();
        }
        return List.of(
                Chart.of(runs, Chart.DURATION, runs.get(0).usualMs()),
                Chart.of(runs, Chart.ROWS, runs.get(0).usualRows()),
                Chart.of(runs, Chart.REJECTS, null));
    }

    private List<RunInfo> shown() {
        return found.items();
    }

    private PageModel fill(PageModel page, List<RunView> rows) {
        List<Tab> tabs = CHOICES.stream()
                .map(each -> new Tab(each.label(), link(each, null), each.equals(choice)))
                .toList();
        page.with("tabs", tabs)
                .with("ofAllJobs", job == null)
                .withList("runs", rows)
                .paged(found, start, after -> link(choice, after));
        return start == null ? page.live(15) : page;
    }

    private String link(Choice shown, @Nullable String after) {
        return QueryString.link(job == null ? "runs" : "job", "name", job, "show", shown.id(), "after", after);
    }
}
