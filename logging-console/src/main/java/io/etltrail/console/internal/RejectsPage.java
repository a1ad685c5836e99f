package io.etltrail.console.internal;

import io.etltrail.console.Response;
import io.etltrail.internal.Text;
import io.etltrail.query.Cause;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.KeptInputCounts;
import io.etltrail.query.LogReader;
import io.etltrail.query.NotFoundException;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RejectFile;
import io.etltrail.query.Results;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.CsvRows;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Phrases;
import io.etltrail.query.internal.format.StepOutline;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run's failed records, of all causes or of one. */
final class RejectsPage {
    private static final int CAUSES_SHOWN = 12;

    private static final int REASON_IN_A_FILE_NAME = 60;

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

    /** The step of a child run is not in the outline, and keeps its bare name. */
    record Row(RecordView info, @HtmlOnly String step) {

        static Row of(RecordInfo record, StepOutline outline) {
            return new Row(
                    new RecordView(record),
                    outline.byId(record.stepId()).map(outline::nameOf).orElse(record.step()));
        }
    }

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
        StepOutline outline = new StepOutline(log.steps(run));
        return page.data(
                "records",
                found.items().stream().map(record -> Row.of(record, outline)).toList());
    }

    static Response export(LogReader log, QueryString query) {
        RunInfo run = log.run(query.require("run"));
        String cause = query.get("cause");
        Results<RecordInfo> records = log.failures(FailureFilter.of(run).withCause(cause));
        return Response.of(200, "text/csv; charset=utf-8", out -> {
                    Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
                    records.stream().forEach(new CsvRows<>(text, Field.OF_RECORDS));
                    text.flush();
                })
                .withHeader("Content-Disposition", attachment("rejects", log, run, cause, "csv"));
    }

    /** The only answer that has kept inputs. It is bytes for the browser to save, whatever the encoding. */
    static Response download(LogReader log, QueryString query, Function<RejectFile, RejectFile.Content> form) {
        RunInfo run = log.run(query.require("run"));
        RejectFile.Content content =
                form.apply(log.rejectFile(FailureFilter.of(run).withCause(query.get("cause")))
                        .ofStep(query.get("step"))
                        .ofSource(query.get("source")));
        return Response.of(200, "application/octet-stream", content::writeTo)
                .withHeader(
                        "Content-Disposition",
                        attachment("reject-file", log, run, query.get("cause"), content.extension()));
    }

    /** Names the file after its run and its cause, in characters that every header and file system takes. */
    private static String attachment(
            String prefix, LogReader log, RunInfo run, @Nullable String causeId, String extension) {
        String name = prefix + "-" + run.masterId();
        if (causeId != null) {
            Cause cause = log.causes(FailureFilter.of(run).withCause(causeId)).stream()
                    .findFirst()
                    .orElseThrow(
                            () -> new NotFoundException("Run " + run.masterId() + " has no cause '" + causeId + "'."));
            String reason = Objects.requireNonNullElse(
                    Phrases.reason(cause), cause.first().outcome().name());
            String words = Normalizer.normalize(reason, Normalizer.Form.NFKD)
                    .replaceAll("\\p{M}", "")
                    .replaceAll("\\b(?:[a-z]\\w*\\.)+(?=[A-Z])", "") // An exception's package says nothing.
                    .replaceAll("[^A-Za-z0-9]+", "-");
            // The id keeps apart the causes that start alike.
            name += "-" + Text.start(words, REASON_IN_A_FILE_NAME) + "-" + cause.id();
        }
        return "attachment; filename=\"" + name.replaceAll("-+", "-") + "." + extension + "\"";
    }

    static void addCauses(PageModel page, LogReader log, RunInfo run, @Nullable String chosen) {
        addCauses(page, log.causes(FailureFilter.of(run)), run, chosen);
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
