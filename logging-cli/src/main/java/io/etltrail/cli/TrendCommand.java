package io.etltrail.cli;

import io.etltrail.cli.internal.output.InsightViews;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.RunFilter;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.TypedRunFilter;
import io.etltrail.query.internal.format.TypedTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trend",
        description = "Show a job's durations and rows over time, oldest first, and mark unusual runs.")
final class TrendCommand extends ListCommand {

    @Parameters(paramLabel = "JOB", description = "The job's name.")
    String job = "";

    @Option(names = "--since", paramLabel = "TIME", description = "Started at or after: 2027-01-31, yesterday, 30d.")
    @Nullable
    TypedTime since;

    @Override
    public Integer call() {
        RunFilter filter = TypedRunFilter.of(job, Set.of(), since, null, null);
        return reading(log -> {
            List<MeasuredRun> found = log.measure(log.runs(filter).first(limit() + 1));
            List<MeasuredRun> shown = new ArrayList<>(found.subList(0, Math.min(found.size(), limit())));
            Collections.reverse(shown);
            print(InsightViews.trend(shown), shown, "No runs match.");
            if (found.isEmpty()) {
                return;
            }
            MeasuredRun latest = found.get(0);
            if (!json && !csv && latest.usualMs() != null) {
                out().println();
                out().println("Usual: " + Display.duration(latest.usualMs())
                        + (latest.usualRows() == null ? "" : " and " + Display.number(latest.usualRows()) + " rows")
                        + ", the median of the successes before the last run.");
            }
            noteIfCut(found.size());
        });
    }
}
