package io.etltrail.console.internal;

import io.etltrail.query.LogReader;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.Page;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.StepOutline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the steps that a run's page has no room for: all steps, those in which an error arose, or the partitions of one
 * step.
 */
final class StepsPage {
    private static final int ROWS = 2 * PageModel.ROWS;

    private StepsPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunInfo run = log.run(query.require("run"));
        String partition = query.get("partitions");
        String show = query.get("show");
        String start = query.get("after");
        if (show != null && (!show.equals("failed") || partition != null)) {
            throw new BadAddressException("'show' takes only 'failed', and does not go with 'partitions'.");
        }
        RunDetails details = log.details(run);
        StepOutline outline = new StepOutline(details.steps());
        StepTable table = new StepTable(run, outline);
        List<StepInfo> failed = Stream.concat(
                        details.stepsOfCause().stream(),
                        details.otherFailures().stream().flatMap(failure -> failure.steps().stream()))
                .toList();

        String heading = show == null ? "Steps" : "Steps in which an error arose";
        String summary = null;
        List<StepInfo> steps = show == null ? details.steps() : failed;
        if (partition != null) {
            StepGroup group = new StepGroup(outline.byId(partition)
                    .map(table::partitionsWith)
                    .filter(all -> !all.isEmpty())
                    .orElseThrow(() ->
                            new NotFoundException("Run " + run.masterId() + " has no partition '" + partition + "'.")));
            heading = "Partitions of " + group.steps().get(0).partitionOf();
            summary = group.summary() + ". The failed and the slowest come first.";
            steps = group.steps().stream()
                    .flatMap(each -> outline.subtree(each).stream())
                    .toList();
        }

        Page<StepInfo> found = pageOf(steps, start);
        int top = steps.isEmpty() ? 0 : steps.get(0).depth();
        Set<StepInfo> origins = new HashSet<>(failed);
        List<StepRow> rows = found.items().stream()
                .map(step -> table.rowOf(
                        step,
                        show == null ? step.name() : outline.nameOf(step),
                        show == null ? step.depth() - top : 0,
                        origins.contains(step) ? step.progress().error() : Phrases.wholeExit(step.progress())))
                .toList();
        PageModel page = new PageModel("steps", heading + ", run " + run.masterId())
                .data("run", RunView.of(run))
                .data("total", steps.size())
                .data("steps", found.items())
                .with("heading", heading)
                .with("summary", summary)
                .withList("stepRows", rows)
                .paged(
                        found,
                        start,
                        after -> QueryString.link(
                                "steps", "run", run.runId(), "partitions", partition, "show", show, "after", after));
        return RunPage.following(run, page);
    }

    private static Page<StepInfo> pageOf(List<StepInfo> steps, @Nullable String start) {
        if (start != null && !start.matches("\\d{1,9}")) {
            throw new BadAddressException("'after' takes the number of steps to pass over.");
        }
        int from = Math.min(steps.size(), start == null ? 0 : Integer.parseInt(start));
        int to = Math.min(steps.size(), from + ROWS);
        return new Page<>(steps.subList(from, to), to < steps.size() ? Integer.toString(to) : null);
    }
}
