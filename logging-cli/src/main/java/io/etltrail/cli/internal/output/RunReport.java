package io.etltrail.cli.internal.output;

import io.etltrail.query.EventInfo;
import io.etltrail.query.KeptInputCounts;
import io.etltrail.query.LogReader;
import io.etltrail.query.Progress;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.JsonOutput;
import io.etltrail.query.internal.format.Phrases;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run: first why it failed, then what it did. */
public final class RunReport {

    private static final int WARNINGS_SHOWN = 10;
    private final LogReader log;
    private final RunInfo run;
    private final List<StepInfo> steps;
    private final @Nullable StepInfo failedStep;
    private final StepDetailsReport details;
    private final ChecksReport checks;
    private final boolean withEvents;

    public RunReport(LogReader log, RunInfo run, boolean withEvents) {
        this.log = log;
        this.run = run;
        this.withEvents = withEvents;
        RunDetails found = log.details(run);
        steps = found.steps();
        failedStep = found.failedStep();
        details = new StepDetailsReport(log, found);
        checks = new ChecksReport(log, run);
    }

    public void printJson(PrintWriter out) {
        Map<String, @Nullable Object> report = Views.RUNS.valuesOf(run);
        report.put("failed_step", failedStep == null ? null : failedStep.name());
        KeptInputCounts inputs = log.countInputs(run);
        report.put("inputs_kept", inputs.kept());
        report.put("inputs_not_kept", inputs.notKept());
        details.addTo(report);
        checks.addTo(report);
        report.put("child_runs", log.children(run).stream().map(RunInfo::runId).toList());
        report.put(
                "restarted_by", log.restarts(run).stream().map(RunInfo::runId).toList());
        report.put(
                "repairs", log.runsRepairedBy(run).stream().map(RunInfo::runId).toList());
        report.put(
                "repaired_by", log.repairsOf(run).stream().map(RunInfo::runId).toList());
        if (withEvents) {
            report.put("events", (Iterable<?>) () ->
                    log.events(run).stream().<Object>map(Views.EVENTS::valuesOf).iterator());
        }
        JsonOutput.print(out, report);
    }

    public void print(PrintWriter out) {
        Progress progress = run.progress();
        out.println(Display.safe(run.job()) + "  " + progress.status());
        if (progress.error() != null) {
            fact(out, "Cause", progress.error());
            fact(out, "In step", failedStep == null ? null : failedStep.name());
        }
        checks.facts((label, text) -> fact(out, label, text));
        fact(out, "Exit code", Phrases.exit(progress));
        fact(out, "Rows", progress.counts().toString());
        fact(out, "Failed input", Phrases.inputs(log.countInputs(run)));
        fact(
                out,
                "Started",
                Display.time(progress.startedAt())
                        + (run.computer() == null ? "" : " on " + run.computer() + " by " + run.operator()));
        fact(out, "Elapsed", Phrases.elapsed(progress));
        fact(out, "Slowest step", details.slowestInWords());
        fact(out, "Run", run.masterId() + "  " + run.runId());
        fact(out, "Parameters", run.parameters().isEmpty() ? null : Phrases.pairs(run.parameters()));
        fact(out, "Called by", run.parentRunId());
        fact(out, "Restart of", run.restartOf());
        log.restarts(run).forEach(restart -> fact(out, "Restarted", link(restart)));
        log.children(run).forEach(child -> fact(out, "Child run", link(child)));
        log.runsRepairedBy(run).forEach(repaired -> fact(out, "Repair of", link(repaired)));
        log.repairsOf(run).forEach(repair -> fact(out, "Repair run", link(repair)));
        fact(
                out,
                "Log",
                run.logComplete()
                        ? null
                        : "INCOMPLETE: a part has not arrived or was lost, so records may be missing and counts too low");
        fact(out, "Records", run.recordsPurged() ? "purged in part or whole; the counts stand" : null);
        if (!steps.isEmpty()) {
            out.println();
            Table.print(out, Views.STEPS.columns(), steps);
        }
        checks.printTotals(out, steps);
        details.print(out);
        printExitsOfSteps(out);
        printOtherFailures(out);
        printEvents(out);
    }

    private void printExitsOfSteps(PrintWriter out) {
        List<StepInfo> notable = steps.stream()
                .filter(step -> Phrases.exit(step.progress()) != null)
                .toList();
        if (!notable.isEmpty()) {
            out.println();
            notable.forEach(step -> fact(out, "Step exit", step.name() + ": " + Phrases.exit(step.progress())));
        }
    }

    private void printOtherFailures(PrintWriter out) {
        Set<String> wayOut = new HashSet<>();
        // Parents come before their children, so going backwards finds each step around the failed one.
        for (int i = steps.size() - 1; i >= 0; i--) {
            StepInfo step = steps.get(i);
            if (step.equals(failedStep) || wayOut.contains(step.stepId())) {
                wayOut.add(step.stepId());
                wayOut.add(String.valueOf(step.parentStepId()));
            }
        }
        List<StepInfo> failed = steps.stream()
                .filter(step -> step.progress().error() != null && !wayOut.contains(step.stepId()))
                .filter(step -> step.partitionOf() == null || !isLikeTheFailedStep(step))
                .toList();
        if (!failed.isEmpty()) {
            out.println();
            failed.forEach(step -> fact(
                    out, "Also failed", step.name() + ": " + step.progress().error()));
        }
    }

    private boolean isLikeTheFailedStep(StepInfo partition) {
        return failedStep != null
                && Objects.equals(partition.parentStepId(), failedStep.parentStepId())
                && Objects.equals(
                        partition.progress().error(), failedStep.progress().error());
    }

    private void printEvents(PrintWriter out) {
        if (withEvents) {
            out.println();
            log.events(run).stream()
                    .forEach(event ->
                            lines(out, Display.time(event.endedAt()) + "  " + event.event() + "  ", describe(event)));
            return;
        }
        List<EventInfo> warnings = log.warnings(run).first(WARNINGS_SHOWN + 1);
        if (!warnings.isEmpty()) {
            out.println();
            warnings.stream().limit(WARNINGS_SHOWN).forEach(warning -> fact(out, "Warning", describe(warning)));
            fact(out, "", warnings.size() > WARNINGS_SHOWN ? "and more; --events shows all" : null);
        }
    }

    private static String describe(EventInfo event) {
        String source = event.source() == null ? "" : event.source();
        return event.message() == null ? source : (source.isEmpty() ? "" : source + ": ") + event.message();
    }

    private static String link(RunInfo other) {
        return other.masterId() + "  " + other.job() + "  " + other.progress().status();
    }

    private static void fact(PrintWriter out, String label, @Nullable String text) {
        if (text != null) {
            lines(out, String.format("%-13s", label), text);
        }
    }

    private static void lines(PrintWriter out, String lead, String text) {
        String prefix = Display.safe(lead);
        for (String line : text.split("\r?\n", -1)) {
            out.println((prefix + Display.safe(line.replace("\t", "  "))).stripTrailing());
            prefix = " ".repeat(13);
        }
    }
}
