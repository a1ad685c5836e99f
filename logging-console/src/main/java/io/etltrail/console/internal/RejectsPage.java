package io.etltrail.console.internal;

import io.etltrail.query.Cause;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.KeptInputCounts;
import io.etltrail.query.LogReader;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A run's failed records, of all causes or of one. */
final class RejectsPage {
    private static final int CAUSES_SHOWN = 12;

    record CauseView(
            Cause info, @HtmlOnly String link, @HtmlOnly boolean current) {
        String records() {
            return Display.number(info.records());
        }

        String step() {
            return info.step();
        }

        RecordView first() {
            return new RecordView(info.first());
        }

        String text() {
            return Objects.requireNonNullElse(Phrases.reason(info), first().meaningOfOutcome());
        }
    }

    record Row(RecordView info, @HtmlOnly String step) {}

    private RejectsPage() {}

    static PageModel of(LogReader log, QueryString query) {
        RunInfo run = log.run(query.require("run"));
        String linked = query.get("cause");
        List<Cause> causes = log.causes(FailureFilter.of(run));
        boolean isPurged = linked != null
                && run.recordsPurged()
                && causes.stream().noneMatch(each -> each.id().equals(linked));
        String cause = isPurged ? null : linked;
        KeptInputCounts inputs = log.countInputs(run);
        PageModel page = new PageModel("rejects", "Failed records of run " + run.masterId())
                .data("run", RunView.of(run))
                .data("incomplete", Phrases.incomplete(log.gaps(run)).orElse(null))
                .data("chosenCause", cause)
                .data("pageIsGone", isPurged)
                .data("keptInputs", inputs)
                .with("inputs", Phrases.inputs(inputs))
                .with(
                        "fileLink",
                        inputs.kept() == 0 ? null : QueryString.link("reject-file", "run", run.runId(), "cause", cause))
                .with("workbookLink", QueryString.link("rejects.xlsx", "run", run.runId(), "cause", cause));
        Page<RecordInfo> found = page.pageOf(
                log.failures(FailureFilter.of(run).withCause(cause)),
                query.get("after"),
                after -> link(run, cause, after));
        addCauses(page, causes, run, cause);
        Map<RecordInfo, String> steps = log.stepPathsOf(found.items());
        return page.data(
                "records",
                found.items().stream()
                        .map(record -> new Row(new RecordView(record), steps.getOrDefault(record, record.step())))
                        .toList());
    }

    static void addCauses(PageModel page, LogReader log, RunInfo run) {
        addCauses(page, log.causes(FailureFilter.of(run)), run, null);
    }

    private static void addCauses(PageModel page, List<Cause> causes, RunInfo run, @Nullable String chosen) {
        List<CauseView> shown = causes.stream()
                .limit(CAUSES_SHOWN)
                .map(cause -> new CauseView(
                        cause, link(run, cause.id(), null), cause.id().equals(chosen)))
                .toList();
        page.data("causes", shown)
                .data("causesNote", note(causes, run))
                .with("csvLink", QueryString.link("rejects.csv", "run", run.runId(), "cause", chosen));
    }

    private static String note(List<Cause> causes, RunInfo run) {
        StringJoiner note = new StringJoiner(" ");
        if (causes.size() > CAUSES_SHOWN) {
            note.add("These are the most frequent of " + causes.size() + " causes. 'etltrail rejects " + run.masterId()
                    + " --by-cause' lists them all.");
        }
        long missing = run.progress().counts().failures()
                - causes.stream().mapToLong(Cause::records).sum();
        if (missing > 0) {
            note.add(Display.number(missing) + " were counted and have no row: " + Phrases.whyNoRows(run));
        }
        return note.toString();
    }

    private static String link(RunInfo run, @Nullable String cause, @Nullable String after) {
        return QueryString.link("rejects", "run", run.runId(), "cause", cause, "after", after);
    }
}
