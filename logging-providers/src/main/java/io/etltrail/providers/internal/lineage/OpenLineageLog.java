package io.etltrail.providers.internal.lineage;

import io.etltrail.Status;
import io.etltrail.internal.Notices;
import io.etltrail.providers.internal.HomeBookmarks;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RunEntry;
import io.etltrail.spi.Source;
import io.etltrail.spi.State;
import io.etltrail.spi.StepEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.UUID;

/** Turns the states of each run and step into one START and one end, as OpenLineage requires. */
final class OpenLineageLog implements LogProvider {
    private final LineageServer server;
    private final String namespace;
    private final HomeBookmarks bookmarks;

    OpenLineageLog(LineageServer server, String namespace, Path home) {
        this.server = server;
        this.namespace = namespace;
        bookmarks = new HomeBookmarks(home, destination());
    }

    @Override
    public String destination() {
        return "namespace " + namespace + " at " + server.url();
    }

    @Override
    public boolean takesTableLocations() {
        return true;
    }

    @Override
    public OptionalLong resumeAt(UUID journal) throws IOException {
        return OptionalLong.of(progressOf(journal).position());
    }

    @Override
    public void write(Batch batch) throws IOException, InterruptedException {
        Progress progress = progressOf(batch.journal());
        try {
            for (Entry entry : batch.entries()) {
                if (entry instanceof RunEntry run && !progress.isFinished(run.source())) {
                    tell(RunEvent.of(namespace, run), progress);
                } else if (entry instanceof StepEntry step && !progress.isFinished(step.source())) {
                    progress.add(step);
                    if (progress.isNews(step.source(), step.state())) {
                        tell(RunEvent.of(namespace, progress.whole(step)), progress);
                    }
                }
            }
            progress.moveTo(batch.to());
        } finally {
            // Save after a failure too, so that the next attempt leaves out the events that the server has accepted.
            bookmarks.save(batch.journal(), progress.bytes());
        }
    }

    private void tell(RunEvent event, Progress progress) throws IOException, InterruptedException {
        Source source = event.source();
        State state = event.state();
        if (progress.told(source) == null) {
            server.post(event.start());
            progress.noteTold(source, Status.RUNNING);
        }
        // If the real end arrives after an ABORT, it is sent as a second end event. Sent as OTHER, it would leave the
        // run running for ever in Marquez.
        if (progress.isNews(source, state)) {
            try {
                server.post(event.end());
            } catch (LineageServer.Refusal refusal) {
                // Send a minimal end event, since one refused event would otherwise block all later ones.
                server.post(event.bareEnd());
                Notices.warn("The end of '" + source.name() + "' went to " + server.url()
                        + " without its datasets and details, which the server refused. " + refusal.getMessage());
            }
            progress.noteTold(source, state.status());
        }
    }

    private Progress progressOf(UUID journal) throws IOException {
        return bookmarks.read(journal).map(Progress::of).orElseGet(Progress::new);
    }
}
