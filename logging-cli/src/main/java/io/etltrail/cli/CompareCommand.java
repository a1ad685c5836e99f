package io.etltrail.cli;

import io.etltrail.cli.internal.output.InsightViews;
import io.etltrail.cli.internal.output.Table;
import io.etltrail.cli.internal.output.Views;
import io.etltrail.query.Comparison;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.JsonOutput;
import io.etltrail.query.internal.format.Phrases;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Compare two runs step by step, and name the step that explains the difference.")
final class CompareCommand extends StoreCommand {

    @Parameters(index = "0", paramLabel = "RUN", description = RUN_FORMS)
    String first = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "RUN",
            description =
                    "The run to measure against the first. Without it, the first is measured against its job's usual run.")
    @Nullable
    String second;

    @Option(names = "--job", paramLabel = "JOB", description = "Take 'last' from this job.")
    @Nullable
    String job;

    @Option(names = "--json", description = "Print a JSON object, with times in UTC.")
    boolean json;

    @Override
    public Integer call() {
        return reading(log -> {
            RunInfo run = log.run(first, job);
            Comparison comparison = second == null ? log.compareWithUsual(run) : log.compare(run, log.run(second, job));
            if (json) {
                printJson(comparison);
            } else {
                print(comparison);
            }
            if (!comparison.first().job().equals(comparison.second().job())) {
                note("These are runs of different jobs.");
            }
        });
    }

    private void print(Comparison comparison) {
        out().println(Display.safe(Phrases.difference(comparison)));
        out().println();
        Table.print(out(), Views.RUNS.columns(), List.of(comparison.first(), comparison.second()));
        out().println();
        Table.print(out(), InsightViews.PAIRS.columns(), comparison.steps());
    }

    private void printJson(Comparison comparison) {
        Map<String, @Nullable Object> report = new LinkedHashMap<>();
        report.put("first", Views.RUNS.valuesOf(comparison.first()));
        report.put("second", Views.RUNS.valuesOf(comparison.second()));
        report.put("change_ms", comparison.changeMs());
        report.put("between_steps_change_ms", comparison.betweenStepsMs());
        Comparison.StepPair step = comparison.explanation();
        report.put("explained_by", step == null ? null : step.name());
        report.put(
                "explained_by_phase",
                step == null ? null : InsightViews.name(step.timeSpent().phase()));
        report.put(
                "explained_by_table",
                step == null ? null : InsightViews.name(step.timeSpent().table()));
        report.put(
                "steps",
                comparison.steps().stream().map(InsightViews.PAIRS::valuesOf).toList());
        JsonOutput.print(out(), report);
    }
}
