package io.etltrail.cli;

import io.etltrail.cli.output.Listing;
import io.etltrail.cli.output.Views;
import io.etltrail.jdbc.internal.read.RecordInfo;
import io.etltrail.jdbc.internal.read.Records;
import io.etltrail.jdbc.internal.read.RunInfo;
import io.etltrail.jdbc.internal.read.Runs;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rejects",
        description = "List the records of a run that were rejected, rolled back, lost or left in doubt.")
final class RejectsCommand extends ListCommand {

    @Parameters(paramLabel = "RUN", arity = "0..1", description = RUN)
    String run = "last";

    @Option(names = "--job", paramLabel = "JOB", description = "Take 'last' from this job.")
    @Nullable
    String job;

    private long found;

    @Override
    public Integer call() {
        return reading(session -> {
            Runs runs = new Runs(session);
            RunInfo chosen = runs.resolve(run, job);
            int most = limit();
            try (Listing<RecordInfo> listing = listing(Views.REJECTS)) {
                visit(runs, new Records(session), chosen, record -> {
                    if (++found <= most) {
                        listing.add(record);
                    }
                    return found <= most;
                });
            }
            long counted = chosen.progress().counts().failures();
            if (found < counted && found <= most) {
                note((counted - found) + " more were counted and have no row: "
                        + (chosen.recordsPurged()
                                ? "they were purged."
                                : "they had no key, or were reported as a number."));
            } else {
                noteLength(found, "Run " + chosen.masterId() + " of '" + chosen.job() + "' has no rejects.");
            }
        });
    }

    /** The counts of a run include those of the jobs that its steps launched, so their records belong here too. */
    private static boolean visit(Runs runs, Records records, RunInfo run, Predicate<RecordInfo> receiver) {
        return runs.steps(run).stream()
                        .filter(step -> step.progress().counts().failures() > 0)
                        .allMatch(step -> records.failures(step, receiver))
                && runs.children(run).stream().allMatch(child -> visit(runs, records, child, receiver));
    }
}
