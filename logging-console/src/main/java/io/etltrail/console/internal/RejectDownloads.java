package io.etltrail.console.internal;

import io.etltrail.console.Response;
import io.etltrail.internal.Text;
import io.etltrail.query.Cause;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.LogReader;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RejectFile;
import io.etltrail.query.Results;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.CsvRows;
import io.etltrail.query.internal.format.Field;
import io.etltrail.query.internal.format.Phrases;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run's failed records as files: the CSV export, the reject file and the workbook. */
final class RejectDownloads {
    private static final int REASON_IN_A_FILE_NAME = 60;

    private RejectDownloads() {}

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

    /**
     * The only response that contains kept inputs. It is sent as bytes for the browser to save, since the file may be
     * in any encoding.
     */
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
            Cause cause = log.causes(FailureFilter.of(run).withCause(causeId)).get(0);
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
}
