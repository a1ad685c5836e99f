package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "abandon",
        description = "Close a run whose process and workers are all dead. This permits a restart: with batch.recover,"
                + " its execution is marked as failed in Spring Batch's repository. If its journal still exists, use"
                + " replay instead.")
final class AbandonCommand extends StoreCommand {

    @Parameters(paramLabel = "RUN", description = RUN_FORMS)
    String run = "";

    @Option(
            names = "--force",
            description = "Also one that counts as RUNNING, such as a procedure's, which has no heartbeat, or that has"
                    + " failed or stopped and left workers behind.")
    boolean force;

    @Override
    public Integer call() {
        return reading(log -> {
            RunInfo chosen = log.run(run);
            // Check the steps too, because a remote worker can die after its run has ended.
            List<Status> open = Stream.concat(
                            Stream.of(chosen.progress()),
                            log.steps(chosen).stream().map(StepInfo::progress))
                    .map(progress -> progress.status())
                    .filter(status -> !status.hasEnded())
                    .toList();
            // A run that has ended may still have workers that never reported, which only the operator can declare
            // dead.
            Status ending = chosen.progress().status();
            boolean mayAwaitRestart =
                    ending == Status.ABANDONED || (force && (ending == Status.FAILED || ending == Status.STOPPED));
            if (open.isEmpty() && !mayAwaitRestart) {
                throw new EtlTrailException("Run " + chosen.masterId() + " has ended as "
                        + chosen.progress().status() + ".");
            }
            if (open.contains(Status.RUNNING) && !force) {
                throw new EtlTrailException("Run " + chosen.masterId()
                        + (open.get(0) == Status.RUNNING ? " is RUNNING." : " has a worker that is RUNNING.")
                        + " If you know that it is dead, add --force. That permits a restart.");
            }
            storeAdmin().abandon(chosen.masterId());
            RunInfo closed = log.run(chosen.runId());
            out().println("Run " + closed.masterId() + " is now "
                    + closed.progress().status() + ".");
            out().println("This permits a restart: with batch.recover, its execution will be marked as failed in Spring"
                    + " Batch's repository. If its process or any of its workers still lives, stop it now.");
            if (!closed.logComplete()) {
                note(
                        "Its log is incomplete until its journal arrives. If that still exists, 'etltrail replay' delivers it.");
            }
        });
    }
}
