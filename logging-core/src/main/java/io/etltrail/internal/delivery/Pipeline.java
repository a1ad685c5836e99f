package io.etltrail.internal.delivery;

import io.etltrail.Health;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Notices;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.policy.Redactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** This process's journal, and a delivery from it to each log. */
public final class Pipeline implements Sink {

    private final Journal journal;
    private final List<Delivery> deliveries;
    private final Drain drain = new Drain();
    private final Redactor redactor;
    private final Thread upkeep;
    private volatile boolean closed;

    private Pipeline(
            JournalFolder folder, List<Path> others, List<NamedLog> logs, Redactor redactor, Duration heartbeat) {
        this.redactor = redactor;
        journal = new Journal(folder, Journal.SEGMENT_BYTES);
        DeadJournals dead = new DeadJournals();
        deliveries = logs.stream()
                .map(log -> new Delivery(log, journal, new Leftovers(log, others, dead, redactor), redactor, heartbeat))
                .toList();
        deliveries.forEach(Delivery::start);
        upkeep = Jvm.startDaemon("etltrail-journal", this::keepUp);
    }

    /** Never throws for a fault in the surroundings. */
    public static Sink open(Path home, List<NamedLog> logs, Redactor redactor, Duration heartbeat) {
        Manifest manifest = new Manifest(logs.stream().map(NamedLog::entry).toList());
        try {
            JournalFolder folder = createFolder(home, manifest, redactor);
            Notices.info("Logging to "
                    + logs.stream().map(log -> log.entry().destination()).collect(Collectors.joining(", "))
                    + "; home " + homeOf(folder));
            return new Pipeline(folder, othersIn(home), logs, redactor, heartbeat);
        } catch (IOException e) {
            Notices.warn("There is no place for the journal, so nothing is logged: " + redactor.rootCause(e));
            return frame -> {
                throw new IOException("the home " + home + " cannot be written");
            };
        }
    }

    private static JournalFolder createFolder(Path home, Manifest manifest, Redactor redactor) throws IOException {
        try {
            return JournalFolder.create(home, manifest);
        } catch (IOException e) {
            Notices.warn("Cannot write in the home " + home + " (" + redactor.rootCause(e)
                    + "). The journal goes to a temporary folder; set etltrail.home to one that can be written.");
            return JournalFolder.create(Files.createTempDirectory("etltrail"), manifest);
        }
    }

    private static List<Path> othersIn(Path home) {
        try {
            return JournalFolder.list(home);
        } catch (IOException unreadable) {
            return List.of(); // Creating our own journal there has failed too, and has been reported.
        }
    }

    private static Path homeOf(JournalFolder folder) {
        return folder.path().resolve("../..").normalize();
    }

    static String replayAdvice(JournalFolder folder) {
        return "The next start delivers what is left, and so does: etltrail replay --home \"" + homeOf(folder) + "\"";
    }

    @Override
    public long append(Frame frame) throws IOException {
        return journal.append(frame);
    }

    @Override
    public UUID journalId() {
        return journal.folder().id();
    }

    @Override
    public Health health() {
        return new Health(deliveries.stream().map(Delivery::health).toList(), null, 0);
    }

    @Override
    public void flush() {
        drain.awaitPosition(deliveries, journal.end());
    }

    @Override
    public void abandon(long atMs) {
        try {
            journal.abandon("Its process exited before it ended.", atMs);
        } catch (IOException e) {
            Notices.warn("Could not log the exit: " + redactor.rootCause(e));
        }
        flush();
        deliveries.stream()
                .filter(delivery -> delivery.cursor() < journal.end())
                .forEach(this::reportUndelivered);
    }

    @Override
    public void close() {
        flush();
        drain.awaitLeftovers(deliveries);
        Quietly.close(journal);
        closed = true;
        LockSupport.unpark(upkeep);
        deliveries.forEach(Delivery::stop);
        drain.awaitStop(deliveries);
        deliveries.forEach(delivery -> Quietly.close(() -> finish(delivery)));
        Quietly.close(journal.folder());
    }

    private void finish(Delivery delivery) throws IOException {
        if (delivery.cursor() < journal.end()) {
            reportUndelivered(delivery);
            journal.sync();
        } else if (!journal.hasOpenWork()) {
            journal.folder().markDelivered(delivery.log().name());
        }
    }

    private void reportUndelivered(Delivery delivery) {
        String fault = Objects.requireNonNullElse(delivery.fault(), "it did not take it in time");
        Notices.warn("Not all has reached " + delivery.log() + ": " + fault + ". " + replayAdvice(journal.folder()));
    }

    private void keepUp() {
        boolean warned = false;
        while (!closed) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            try {
                if (!closed) {
                    journal.release(deliveries.stream()
                            .mapToLong(Delivery::cursor)
                            .min()
                            .orElseThrow());
                    journal.sync();
                }
            } catch (IOException e) {
                if (!warned && !closed) {
                    Notices.warn("The journal cannot be forced to disk or trimmed: " + redactor.rootCause(e));
                }
                warned = true;
            }
        }
    }
}
