package io.etltrail.cli;

import io.etltrail.Status;
import io.etltrail.cli.internal.output.Views;
import io.etltrail.query.RunFilter;
import io.etltrail.query.internal.format.TypedRunFilter;
import io.etltrail.query.internal.format.TypedTime;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "runs", description = "List runs, newest first.")
final class RunsCommand extends ListCommand {

    @Option(names = "--job", paramLabel = "JOB", description = "Only this job.")
    @Nullable
    String job;

    @Option(
            names = "--status",
            paramLabel = "STATUS",
            split = ",",
            description = "Only these: ${COMPLETION-CANDIDATES}.")
    Set<Status> statuses = new LinkedHashSet<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Started at or after: 2027-01-31, '2027-01-31 22:00', yesterday, 12h.")
    @Nullable
    TypedTime since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Started before this time, or by the end of this day.")
    @Nullable
    TypedTime until;

    @Option(
            names = "--parameter",
            paramLabel = "[NAME=]VALUE",
            description = "Only runs that have a parameter with exactly this value.")
    @Nullable
    String parameter;

    @Override
    public Integer call() {
        if (!TypedRunFilter.areInOrder(since, until)) {
            throw mistake("--since must come before --until.");
        }
        RunFilter filter = TypedRunFilter.of(job, statuses, since, until, parameter);
        return reading(log -> print(Views.RUNS, log.runs(filter).first(limit() + 1), "No runs match."));
    }
}
