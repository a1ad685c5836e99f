package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.cli.internal.output.Views;
import io.etltrail.internal.Text;
import io.etltrail.query.Gaps;
import io.etltrail.query.LogReader;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "record", description = "Show what happened to one record in every run, by kind and oldest first.")
final class RecordCommand extends ListCommand {

    private static final int NEAR_KEYS = 10;
    private static final String WHEN_SUCCESSES_ARE_STORED = "The store has a job's successes only if"
            + " etltrail.records.key is set, and failures-only and store-failures-only are off.";

    @Parameters(
            paramLabel = "KEY",
            description = "The business key, exactly. Put -- before one that starts with a hyphen.")
    String key = "";

    @Option(names = "--job", paramLabel = "JOB", description = "Only this job.")
    @Nullable
    String job;

    @Option(names = "--kind", paramLabel = "KIND", description = "Only the record of this kind.")
    @Nullable
    String kind;

    @Override
    public Integer call() {
        return reading(log -> {
            List<String> kinds = log.kindsOf(key, job);
            Gaps gaps = log.gapsOfJob(job);
            Phrases.incomplete(gaps).ifPresent(this::note);
            Phrases.purged(gaps).ifPresent(this::note);
            if (kinds.isEmpty() || (kind != null && !kinds.contains(Text.key(kind)))) {
                throw new EtlTrailException(whyNone(log, kinds));
            }
            List<String> onlyCounting = log.jobsOnlyCounting(kind == null ? kinds : List.of(Text.key(kind))).stream()
                    .filter(name -> job == null || name.equals(job))
                    .toList();
            Phrases.onlyCounted(onlyCounting).ifPresent(this::note);
            if (json || csv || kind != null || kinds.size() < 2) {
                print(log, kind);
                return;
            }
            for (String each : kinds) {
                out().println((each.equals(kinds.get(0)) ? "" : System.lineSeparator())
                        + Display.safe(each + " " + key));
                print(log, each);
            }
        });
    }

    private void print(LogReader log, @Nullable String ofKind) {
        List<RecordInfo> newestFirst = log.record(key, job, ofKind).first(limit() + 1);
        List<RecordInfo> shown = new ArrayList<>(newestFirst.subList(0, Math.min(newestFirst.size(), limit())));
        Collections.reverse(shown);
        Map<RecordInfo, List<String>> tables = log.tablesWrittenWith(shown);
        Map<RecordInfo, String> steps = log.stepPathsOf(shown);
        listing(Views.history(steps::get, record -> tables.getOrDefault(record, List.of())))
                .print(shown);
        noteIfCut(newestFirst.size());
    }

    private String whyNone(LogReader log, List<String> kinds) {
        if (kind != null && !kinds.isEmpty()) {
            return "No record of the kind '" + kind + "' has the key '" + key + "'. Its kinds are: "
                    + String.join(", ", kinds) + ".";
        }
        List<String> near = log.keysNear(key, NEAR_KEYS);
        if (!near.isEmpty()) {
            return "No record" + (job == null ? "" : " of this job") + " has the key '" + key
                    + "'. Keys that are near: '" + String.join("', '", near) + "'. " + WHEN_SUCCESSES_ARE_STORED;
        }
        return "No record has the key '" + key + "'. Keys compare exactly. An unreadable line has a key of"
                + " the form FILE:LINE, which 'etltrail rejects' lists. " + WHEN_SUCCESSES_ARE_STORED;
    }
}
