package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.cli.output.Views;
import io.etltrail.internal.delivery.Replay;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.setup.Logs;
import io.etltrail.internal.setup.Setup;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.StoreSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Deliver what dead processes left in a home's journals, to the logs that they were for.")
final class ReplayCommand extends ListCommand {

    @Option(
            names = "--redirect",
            description = "Deliver to the store at --url, or the embedded one, though the journal was for another.")
    boolean redirect;

    @Override
    public Integer call() throws IOException {
        StoreSettings given = settings().store();
        if (!Files.isDirectory(given.home())) {
            throw new EtlTrailException("There is no home at " + given.home() + ". Give --home with the job's home.");
        }
        List<Replay.Result> results = new Replay(
                        (manifest, log) -> provider(manifest, log, given), Setup.redactor(settings()))
                .deliver(given.home());
        print(Views.REPLAYS, results, "There is nothing to replay in " + given.home() + ".");
        return results.stream().anyMatch(result -> result.ending() == Replay.Ending.FAILED) ? 1 : 0;
    }

    private LogProvider provider(Manifest manifest, Manifest.Log log, StoreSettings given) {
        StoreSettings remembered = Logs.storeOf(manifest, given);
        StoreSettings store = given.url() == null && !redirect
                ? remembered
                : new StoreSettings(
                        given.home(),
                        given.url(),
                        given.username(),
                        given.password(),
                        redirect || given.schema() != null ? given.schema() : remembered.schema(),
                        remembered.schemaMode());
        LogProvider provider = Logs.again(manifest, log, store);
        if (!redirect && !provider.destination().equals(log.destination())) {
            throw new EtlTrailException(
                    "It is not for " + provider.destination() + ". Leave out --url, or add --redirect.");
        }
        return provider;
    }
}
