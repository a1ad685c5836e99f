package io.etltrail.cli.internal.web;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.cli.internal.insight.JobHealth;
import io.etltrail.cli.internal.insight.MeasuredRun;
import io.etltrail.jdbc.internal.read.RunFilter;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import io.etltrail.jdbc.internal.sql.Session;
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

    private final Runs runs;
    private final @Nullable String job;
    private final Choice choice;
    private final @Nullable RunInfo after;
    private final List<RunInfo> found;

    private RunsPage(Session session, Query query, @Nullable String job) {
        this.job = job;
        runs = new Runs(session);
        choice = CHOICES.stream()
                .filter(each -> Objects.equals(each.id(), query.get("show")))
                .findFirst()
                .orElseThrow(() -> new EtlTrailException("A list can show 'unsuccessful' or 'open' runs."));
        String last = query.get("after");
        after = last == null ? null : runs.resolve(last, job);
        found = runs.page(new RunFilter(job, choice.statuses(), null, null, false), after, Page.ROWS + 1);
    }

    static Page ofAll(Session session, Query query) {
        RunsPage list = new RunsPage(session, query, null);
        return list.fill(
                new Page("runs", "Runs"), list.shown().stream().map(RunRow::of).toList());
    }

    static Page ofJob(Session session, Query query) {
        String job = query.require("name");
        RunsPage list = new RunsPage(session, query, job);
        JobHealth health = JobHealth.of(list.runs, job, null);
        Page page = new Page("job", job).with("state", new JobRow(health));
        if (!list.choice.statuses().isEmpty() || list.found.isEmpty()) {
            return list.fill(page, list.shown().stream().map(RunRow::of).toList())
                    .with("charts", charts(health.recent()));
        }
        List<MeasuredRun> measured = MeasuredRun.all(list.runs, list.shown());
        return list.fill(page, measured.stream().map(RunRow::of).toList()).with("charts", charts(measured));
    }

    private static List<Chart> charts(List<MeasuredRun> runs) {
        return List.of(
                Chart.of(runs, Chart.DURATION, runs.get(0).usualMs()),
                Chart.of(runs, Chart.ROWS, runs.get(0).usualRows()),
                Chart.of(runs, Chart.REJECTS, null));
    }

    private List<RunInfo> shown() {
        return found.subList(0, Math.min(found.size(), Page.ROWS));
    }

    private Page fill(Page page, List<RunRow> rows) {
        List<Tab> tabs = CHOICES.stream()
                .map(each -> new Tab(each.label(), link(each, null), each.equals(choice)))
                .toList();
        page.with("tabs", tabs)
                .with("ofAllJobs", job == null)
                .withList("runs", rows)
                .paged(found, after == null ? null : link(choice, null), last -> link(choice, last.runId()));
        return after == null ? page.live(15) : page;
    }

    private String link(Choice shown, @Nullable String afterRun) {
        return Query.link(job == null ? "runs" : "job", "name", job, "show", shown.id(), "after", afterRun);
    }
}
