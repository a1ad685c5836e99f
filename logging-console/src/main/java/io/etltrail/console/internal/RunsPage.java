package io.etltrail.console.internal;

import io.etltrail.query.LogReader;
import io.etltrail.query.Page;
import io.etltrail.query.RunFilter;
import io.etltrail.query.RunInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list of runs under its filter: on a page of its own, or at the end of a job's. */
final class RunsPage {

    /** Parameters are not indexed, so one request searches at most this many runs, and links to the older ones. */
    private static final int SEARCHED_AT_ONCE = 10_000;

    /** A run in the list, with its last heartbeat if it is unresponsive. */
    record Row(RunView info, @Nullable Moment lastHeartbeat) {}

    private RunsPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunSelection selection = RunSelection.ofAllJobs(query);
        PageModel page = new PageModel("runs", "Runs");
        addList(page, log, selection, query.get("after"));
        return page.withList(
                "jobOptions",
                log.jobs().stream()
                        .map(job -> new RunSelection.Option(job, job, job.equals(selection.job())))
                        .toList());
    }

    static void addList(PageModel page, LogReader log, RunSelection selection, @Nullable String start) {
        RunFilter filter = selection.filter(log.clock().instant());
        Instant searchedSince = filter.parameter() == null
                ? null
                : log.startOfNewest(filter, SEARCHED_AT_ONCE)
                        .filter(oldest -> !oldest.equals(filter.since()))
                        .orElse(null);
        Page<RunInfo> found = page.pageOf(
                log.runs(searchedSince == null ? filter : filter.startedBetween(searchedSince, filter.until())),
                start,
                selection::listLink);
        // Unusual runs can be marked only in a list of consecutive runs of one job.
        List<RunView> runs = filter.job() != null && filter.statuses().isEmpty() && filter.parameter() == null
                ? log.measure(found.items()).stream().map(RunView::of).toList()
                : found.items().stream().map(RunView::of).toList();
        Map<Integer, Instant> heartbeats = log.lastHeartbeats(found.items());
        boolean endsEarly = searchedSince != null && found.next() == null;
        page.with("selection", selection)
                .with("ofAllJobs", !selection.ofOneJob())
                .data(
                        "runs",
                        runs.stream()
                                .map(run -> new Row(run, Moment.of(heartbeats.get(run.number()))))
                                .toList())
                .data("searchedSince", endsEarly ? Moment.of(searchedSince) : null)
                .data(
                        "olderRuns",
                        endsEarly
                                ? selection
                                        .between(selection.since(), searchedSince)
                                        .listLink(null)
                                : null);
        if (start == null) {
            page.live(15);
        }
    }
}
