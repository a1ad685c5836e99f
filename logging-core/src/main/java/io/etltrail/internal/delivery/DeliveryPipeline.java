package io.etltrail.internal.delivery;

import io.etltrail.Health;
import io.etltrail.internal.Jvm;
import io.etltrail.internal.Notices;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.Text;
import io.etltrail.internal.journal.Frame;
import io.etltrail.internal.journal.Journal;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.Manifest;
import io.etltrail.internal.journal.SpareHome;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.internal.store.Store;
import io.etltrail.spi.RunEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** This process's journal, and a delivery from it to each log. The first log is the store. */
public final class DeliveryPipeline implements FrameSink {

    /**
     * The settings of delivery.
     *
     * @param quotaBytes null for the default
     */
    public record Options(
            Redactor redactor, Duration heartbeat, @Nullable Long quotaBytes, boolean strict) {}

    /** Deliveries poll the journal, but are woken early each time this many bytes have been appended. */
    private static final long WAKE_BYTES = 4 * 1024 * 1024;

    private final Journal journal;
    private final List<Delivery> deliveries;
    private final JournalQuota quota;
    private final UnjournaledEntries unjournaled = new UnjournaledEntries();
    private final DeletionNotes deletions = new DeletionNotes();
    private final HomeRepair homeRepair;
    private final DeliveryWaiter waiter = new DeliveryWaiter();
    private final Redactor redactor;
    private final Thread maintenance;
    private final AtomicBoolean providerHasLogged = new AtomicBoolean();
    private volatile boolean closed;

    private DeliveryPipeline(
            JournalFolder folder, StoreNotes notes, Store store, List<NamedLog> logs, Options options) {
        Path home = notes.home();
        redactor = options.redactor();
        long quotaBytes = JournalQuota.bytes(options.quotaBytes(), folder.path());
        journal = new Journal(folder, JournalQuota.segmentBytes(quotaBytes));
        homeRepair = new HomeRepair(homeOf(folder), notes, journal, deletions, redactor);
        homeRepair.start();
        DeadJournalLocks dead = new DeadJournalLocks();
        deliveries = logs.stream()
                .map(log -> {
                    Supplier<List<Path>> others =
                            log.provider().isBestEffort() ? List::of : () -> othersIn(home, folder);
                    DeadJournalDelivery deadJournals = new DeadJournalDelivery(log, others, dead, redactor);
                    DirectWrites direct = log.equals(logs.get(0))
                            ? new DirectStoreWrites(store, journal, unjournaled, options.heartbeat())
                            : DirectWrites.NONE;
                    return new Delivery(log, journal, direct, deadJournals, deletions, redactor);
                })
                .toList();
        quota = new JournalQuota(journal, deliveries, quotaBytes, options.strict());
        deliveries.forEach(Delivery::start);
        maintenance = Jvm.startDaemon("etltrail-journal", this::maintainJournal);
    }

    /** Opens the journal and starts delivery. A problem with the disk or a log is reported, and never thrown. */
    public static FrameSink open(StoreNotes notes, Store store, List<NamedLog> logs, Options options) {
        Manifest manifest = new Manifest(logs.stream()
                .filter(log -> !log.provider().isBestEffort())
                .map(NamedLog::entry)
                .toList());
        try {
            JournalFolder folder = createFolder(notes.home(), manifest, options.redactor());
            Notices.info("Logging to "
                    + logs.stream().map(log -> log.entry().destination()).collect(Collectors.joining(", "))
                    + "; home " + homeOf(folder));
            return new DeliveryPipeline(folder, notes, store, logs, options);
        } catch (IOException e) {
            String fault = options.redactor().rootCause(e);
            Notices.warn("There is no place for the journal, so records and events are not logged: " + fault);
            return new SinkWithoutJournal(logs, options.redactor(), fault);
        }
    }

    private static JournalFolder createFolder(Path home, Manifest manifest, Redactor redactor) throws IOException {
        try {
            return JournalFolder.create(home, manifest);
        } catch (IOException e) {
            Notices.warn("Cannot write in the home " + home + " (" + redactor.rootCause(e)
                    + "). The journal goes to a temporary folder; set etltrail.home to one that can be written.");
            return JournalFolder.create(SpareHome.create(home), manifest);
        }
    }

    private static List<Path> othersIn(Path home, JournalFolder own) {
        try {
            return readableJournals(home).stream()
                    .filter(path -> !path.equals(own.path()))
                    .toList();
        } catch (IOException | UncheckedIOException unreadable) {
            return List.of(); // Creating our own journal there has failed too, and has been reported.
        }
    }

    private static List<Path> readableJournals(Path home) throws IOException {
        try {
            return JournalFolder.list(home);
        } catch (AccessDeniedException ofAnotherUser) {
            return JournalFolder.listSpare(home);
        }
    }

    private static Path homeOf(JournalFolder folder) {
        return folder.path().resolve("../..").normalize();
    }

    static String replayAdvice(JournalFolder folder) {
        return "The next start with this home delivers the rest, and so does: etltrail replay --home \""
                + homeOf(folder) + "\"";
    }

    @Override
    public boolean isOwnThread() {
        return Thread.currentThread() instanceof Delivery.Worker
                && deliveries.stream().anyMatch(Delivery::isCurrentThread);
    }

    @Override
    public long append(Frame frame) throws IOException {
        if (isOwnThread()) {
            if (!providerHasLogged.getAndSet(true)) {
                Notices.warn(Thread.currentThread().getName()
                        + " logs through the trail that it serves. That is ignored, as it would never end.");
            }
            return 0;
        }
        try {
            quota.awaitRoom();
            appendUnjournaled();
            long position = journal.append(frame);
            if (position / WAKE_BYTES != journal.end() / WAKE_BYTES || endsWithRun(frame)) {
                deliveries.forEach(Delivery::wake);
            }
            return position;
        } catch (IOException e) {
            if (unjournaled.fault() == null && !closed) {
                journal.folder().markLossy();
            }
            unjournaled.add(frame, Objects.requireNonNullElseGet(unjournaled.fault(), () -> redactor.rootCause(e)));
            throw e;
        }
    }

    private static boolean endsWithRun(Frame frame) {
        return !frame.entries().isEmpty() && frame.entries().get(frame.entries().size() - 1) instanceof RunEntry;
    }

    private void appendUnjournaled() throws IOException {
        if (unjournaled.fault() != null) {
            unjournaled.moveInto(journal);
        }
    }

    @Override
    public UUID journalId() {
        return journal.folder().id();
    }

    @Override
    public Path scratchFolder() {
        lookForDeletions();
        return journal.folder().path();
    }

    @Override
    public Health health() {
        String appendFault = unjournaled.fault();
        return new Health(
                deliveries.stream().map(Delivery::health).toList(),
                appendFault != null ? appendFault : homeRepair.fault(),
                unjournaled.lost(),
                deletions.all());
    }

    @Override
    public void lookForDeletions() {
        if (!closed) {
            homeRepair.repairIfDeleted();
            deliveries.forEach(Delivery::lookForReplacement);
        }
    }

    @Override
    public DeletionNotes.@Nullable Loss lastLoss() {
        return deletions.lastLoss();
    }

    @Override
    public void flush() {
        if (isOwnThread()) {
            return;
        }
        lookForDeletions();
        try {
            appendUnjournaled();
        } catch (IOException stillFailing) {
            // The store's delivery takes the runs and steps from memory.
        }
        waiter.awaitPosition(deliveries, journal.end());
    }

    @Override
    public void awaitDeadJournals() {
        waiter.awaitDeadJournals(deliveries.subList(0, 1));
    }

    @Override
    public boolean flushStore() {
        List<Delivery> store = deliveries.subList(0, 1);
        long end = journal.end();
        waiter.awaitPosition(store, end);
        if (!store.get(0).hasReached(end)) {
            return false;
        }
        waiter.awaitDeadJournals(store);
        return !store.get(0).hasDeadJournals();
    }

    @Override
    public void abandon(long atMs, Set<UUID> spared) {
        try {
            journal.abandon("Its process exited before it ended.", atMs, spared);
        } catch (IOException e) {
            Notices.warn("Could not log the exit: " + redactor.rootCause(e));
        }
        flush();
        deliveries.forEach(this::reportIfBehind);
    }

    @Override
    public void close() {
        flush();
        waiter.awaitDeadJournals(deliveries);
        Quietly.close(journal);
        closed = true;
        LockSupport.unpark(maintenance);
        deliveries.forEach(Delivery::stop);
        waiter.awaitStop(deliveries);
        deliveries.forEach(delivery -> Quietly.run("finish " + delivery.log(), () -> finish(delivery)));
        if (unjournaled.lost() > 0) {
            Notices.warn(
                    unjournaled.lost() + " records and events were lost, because the journal could not be written.");
        }
        Quietly.close(journal.folder());
    }

    private void finish(Delivery delivery) throws IOException {
        if (reportIfBehind(delivery)) {
            journal.sync();
        } else if (!journal.hasOpenWork()) {
            journal.folder().markDelivered(delivery.log().name());
        }
    }

    private boolean reportIfBehind(Delivery delivery) {
        boolean behind = delivery.cursor() < journal.end();
        if (behind) {
            String fault = Objects.requireNonNullElse(delivery.fault(), "it did not take it in time");
            Notices.warn("Not all has reached " + delivery.log() + ": " + Text.sentence(fault)
                    + (delivery.isBestEffort() ? "" : " " + replayAdvice(journal.folder())));
        }
        return behind;
    }

    private void maintainJournal() {
        boolean warned = false;
        while (!closed) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            try {
                if (!closed) {
                    lookForDeletions();
                    journal.sync();
                    ErasureRequest.answerAll(journal, redactor);
                    quota.release(); // Last, since on Windows it fails while another program has a segment open.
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
