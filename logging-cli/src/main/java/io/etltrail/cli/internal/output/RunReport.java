package io.etltrail.cli.internal.output;

import io.etltrail.query.EventInfo;
import io.etltrail.query.KeptInputCounts;
import io.etltrail.query.LogReader;
import io.etltrail.query.Progress;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepFailure;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.JsonOutput;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.StepOutline;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run: first why it failed, then what it did. */
public final class RunReport {

    private static final int WARNINGS_SHOWN = 10;
    private final LogReader log;
    private final RunInfo run;
    private final RunDetails found;
    private final StepOutline outline;
    private final StepDetailsReport details;
    private final ChecksReport checks;
    private final boolean withEvents;

    public RunReport(LogReader log, RunInfo run, boolean withEvents) {
        this.log = log;
        this.run = run;
        this.withEvents = withEvents;
        found = log.details(run);
        outline = new StepOutline(found.steps());
        details = new StepDetailsReport(log, found);
        checks = new ChecksReport(log, run);
    }

    public void printJson(PrintWriter out) {
        Map<String, @Nullable Object> report = Views.RUNS.valuesOf(run);
        report.put(
                "failed_step",
                found.failedStep() == null ? null : found.failedStep().name());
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
            fact(out, "In step", Phrases.steps(found.stepsOfCause(), outline));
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
        fact(out, "Slowest step", Phrases.slowest(found, outline));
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
        fact(out, "Records", run.recordsPurged() ? Phrases.PURGED : null);
        if (!found.steps().isEmpty()) {
            out.println();
            Table.print(out, Views.STEPS.columns(), found.steps());
        }
        checks.printTotals(out, outline);
        details.print(out, outline);
        printExitsOfSteps(out);
        printOtherFailures(out);
        printEvents(out);
    }

    private void printExitsOfSteps(PrintWriter out) {
        List<String> exits = Phrases.exitsOfSteps(outline);
        if (!exits.isEmpty()) {
            out.println();
            exits.forEach(exit -> fact(out, "Step exit", exit));
        }
    }

    private void printOtherFailures(PrintWriter out) {
        List<StepFailure> failures = found.otherFailures();
        if (!failures.isEmpty()) {
            out.println();
            failures.forEach(failure ->
                    fact(out, "Also failed", Phrases.steps(failure.steps(), outline) + ": " + failure.error()));
        }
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
