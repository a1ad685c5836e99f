package io.etltrail.cli;

import io.etltrail.cli.internal.output.InsightViews;
import io.etltrail.cli.internal.output.Listing;
import io.etltrail.cli.internal.output.Views;
import io.etltrail.query.Cause;
import io.etltrail.query.FailureFilter;
import io.etltrail.query.Gaps;
import io.etltrail.query.LogReader;
import io.etltrail.query.Page;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RejectFile;
import io.etltrail.query.Results;
import io.etltrail.query.RunInfo;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.Phrases;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rejects",
        description = "List the records of a run that were rejected, rolled back, lost or left in doubt.")
final class RejectsCommand extends ListCommand {
    private static final int PAGE = 5_000;

    @Parameters(
            paramLabel = "RUN",
            arity = "0..1",
            description = RUN_FORMS + " Default: last, or every run with --unresolved.")
    @Nullable
    String run;

    @Option(names = "--job", paramLabel = "JOB", description = "Take 'last', or every run, from this job.")
    @Nullable
    String job;

    @Option(names = "--by-cause", description = "One line for each cause, the most frequent first.")
    boolean byCause;

    @Option(names = "--unresolved", description = "Only the records that nothing has resolved, each once.")
    boolean unresolved;

    @Option(names = "--cause", paramLabel = "ID", description = "Only the records of one cause of --by-cause.")
    @Nullable
    String cause;

    @ArgGroup(exclusive = false)
    @Nullable
    RejectFileOptions toFile;

    @Override
    public Integer call() {
        RejectFileOptions options = toFile;
        if (options != null && (byCause || json || csv || limit != null)) {
            throw mistake("--file does not go with --by-cause, --json, --csv or --limit.");
        }
        return reading(log -> {
            if (options != null) {
                writeFile(log, options);
            } else if (unresolved) {
                printUnresolved(log);
            } else {
                printOfOneRun(log, log.run(run == null ? "last" : run, job));
            }
        });
    }

    private void writeFile(LogReader log, RejectFileOptions options) {
        FailureFilter all = unresolved && run == null
                ? FailureFilter.ofJob(job)
                : FailureFilter.of(log.run(run == null ? "last" : run, job));
        RejectFile.Content written = options.write(log, (unresolved ? all.unresolved() : all).withCause(cause));
        out().println(Display.safe("Wrote " + Display.number(written.records())
                + (written.records() == 1 ? " record to " : " records to ") + options.file + "."));
        written.warnings().forEach(this::note);
    }

    private void printOfOneRun(LogReader log, RunInfo chosen) {
        long found = print(log, FailureFilter.of(chosen).withCause(cause));
        long counted = chosen.progress().counts().failures();
        if (cause == null && found < counted && (byCause || found <= limit())) {
            note((counted - found) + " more were counted and have no row: " + Phrases.whyNoRows(chosen));
        } else if (found == 0) {
            note("Run " + chosen.masterId() + " of '" + chosen.job() + "' has no rejects"
                    + (chosen.logComplete() ? "." : " in the store."));
        }
        Phrases.incomplete(log.gaps(chosen)).ifPresent(this::note);
    }

    private void printUnresolved(LogReader log) {
        FailureFilter failures = run == null ? FailureFilter.ofJob(job) : FailureFilter.of(log.run(run, job));
        if (print(log, failures.unresolved().withCause(cause)) == 0) {
            note("No failed record is unresolved.");
        }
        // Any run of the job may have resolved a key, or failed it again.
        Gaps gaps = log.gapsOfJob(job);
        Phrases.incomplete(gaps).ifPresent(this::note);
        Phrases.purged(gaps).ifPresent(this::note);
    }

    /** Returns how many records it has found, which for a list stops one above the limit. */
    private long print(LogReader log, FailureFilter filter) {
        int most = limit();
        if (byCause) {
            List<Cause> causes = log.causes(filter);
            listing(InsightViews.CAUSES).print(causes.stream().limit(most).toList());
            noteIfCut(causes.size());
            return causes.stream().mapToLong(Cause::records).sum();
        }
        long found = 0;
        Results<RecordInfo> failures = log.failures(filter);
        Page<RecordInfo> page = failures.page(Math.min(most, PAGE), null);
        try (Listing<RecordInfo> listing = listing(unresolved ? Views.UNRESOLVED : Views.REJECTS)) {
            while (true) {
                page.items().forEach(listing::add);
                found += page.items().size();
                if (page.next() == null || found == most) {
                    break;
                }
                page = failures.page((int) Math.min(most - found, PAGE), page.next());
            }
        }
        found += page.next() == null ? 0 : 1;
        noteIfCut(found);
        return found;
    }
}
