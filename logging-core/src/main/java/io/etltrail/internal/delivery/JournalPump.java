package io.etltrail.internal.delivery;

import io.etltrail.internal.RowMarks;
import io.etltrail.internal.journal.ChunkInDoubt;
import io.etltrail.internal.journal.EntryCodec;
import io.etltrail.internal.journal.JournalFolder;
import io.etltrail.internal.journal.JournalReader;
import io.etltrail.internal.journal.LogCursor;
import io.etltrail.internal.store.Store;
import io.etltrail.spi.Batch;
import io.etltrail.spi.Entry;
import io.etltrail.spi.EventEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.RecordsEntry;
import io.etltrail.spi.StepEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Reads batches from one journal and writes them to one provider. */
final class JournalPump implements Closeable {

    private final JournalFolder folder;
    private final String log;
    private final LogProvider provider;
    private final JournalReader reader;
    private final BatchSize size;
    private final Redelivery redelivery = new Redelivery();

    private boolean providerKeepsCursor;
    private long records;
    private volatile boolean resumed;
    private volatile long cursor;
    private volatile GivenBatch lastBatch = new GivenBatch(0, new CompletableFuture<>());

    private record GivenBatch(long end, CompletableFuture<Boolean> isStored) {}

    JournalPump(JournalFolder folder, String log, LogProvider provider, BatchSize size) {
        this.size = size;
        this.folder = folder;
        this.log = log;
        this.provider = provider;
        reader = new JournalReader(folder, provider instanceof Store);
    }

    long cursor() {
        return cursor;
    }

    LogPlace place() {
        GivenBatch batch = lastBatch;
        long now = cursor;
        return new LogPlace(now, Math.max(now, batch.end()), batch.isStored());
    }

    /** Whether the provider has answered since its last failure. */
    boolean isResumed() {
        return resumed;
    }

    long recordsDelivered() {
        return records;
    }

    /** How many records and events the log has lost after the journal had already deleted them. */
    long lostByLog() {
        return redelivery.lost();
    }

    /** Makes the next {@link #resume} ask the provider again. */
    void forgetCursor() {
        resumed = false;
    }

    /** Asks the provider where it is, unless that is known. Returns true if it has lost batches that it had stored. */
    boolean resume() throws Exception {
        if (resumed) {
            return false;
        }
        // A write that threw may have been stored all the same.
        OptionalLong stored = provider.resumeAt(folder.id());
        providerKeepsCursor = stored.isPresent();
        long before = cursor;
        cursor = providerKeepsCursor ? stored.getAsLong() : Math.max(before, folder.cursor(log));
        lastBatch.isStored().complete(cursor >= lastBatch.end());
        // A best-effort log is behind our cursor whenever we have skipped batches, which is no loss of stored data.
        boolean wentBack = cursor < before && !provider.isBestEffort();
        if (wentBack) {
            redelivery.start(before);
        }
        resumed = true;
        return wentBack;
    }

    /** Delivers the next batch, if there is one, and tells whether the end is reached. */
    boolean advance(long end) throws Exception {
        resume();
        if (isBefore(end)) {
            try {
                long start = System.nanoTime();
                deliver(read(redelivery.limit(cursor, end)));
                size.took(System.nanoTime() - start, isBefore(end));
            } catch (Exception | Error e) {
                resumed = false;
                size.failed();
                if (!providerKeepsCursor) {
                    lastBatch.isStored().complete(false); // A provider with a cursor is asked on resuming.
                }
                reader.close(); // The fault may be with the file that it has open.
                throw e;
            }
        }
        return !isBefore(end);
    }

    private boolean isBefore(long position) {
        return LogCursor.position(cursor) < position;
    }

    /** Gives up on the next batch, and returns how many entries it had. */
    long skip(long end) throws IOException {
        Batch batch = read(end);
        cursor = batch.to();
        return EntryCodec.count(batch.entries());
    }

    /**
     * Writes runs and steps that are not in the journal, without moving the cursor. Use it only for the store, which
     * tolerates getting the same state twice.
     */
    void deliverUnjournaled(List<Entry> states) throws Exception {
        provider.write(new Batch(folder.id(), cursor, cursor, states));
    }

    private Batch read(long end) throws IOException {
        Batch all = reader.read(cursor, end, size.items());
        List<Entry> own = all.entries().stream()
                .filter(entry -> !(entry instanceof EventEntry event) || event.isFor(log))
                .filter(entry ->
                        !(entry instanceof StepEntry step && step.details().late()) || provider.takesLateDetails())
                .filter(entry -> !isCorrection(entry) || provider.takesCorrections())
                .map(entry -> provider instanceof Store ? forStore(entry) : withoutInputs(entry))
                .toList();
        return new Batch(all.journal(), all.from(), all.to(), own);
    }

    private Entry forStore(Entry entry) {
        if (!folder.manifest().storeKeepsFailuresOnly()) {
            return entry;
        } else if (entry instanceof RecordsEntry records) {
            return new RecordsEntry(records.source(), RowMarks.withSuccessesOnlyCounted(records.rows()));
        }
        return entry instanceof EventEntry event && ChunkInDoubt.isIn(event)
                ? ChunkInDoubt.withoutRowsOnCommit(event)
                : entry;
    }

    /** Kept inputs are unmasked, so no log but the store may see them. */
    private static Entry withoutInputs(Entry entry) {
        return entry instanceof RecordsEntry records && records.rows().stream().anyMatch(row -> row.input() != null)
                ? new RecordsEntry(
                        records.source(),
                        records.rows().stream().map(row -> row.withInput(null)).toList())
                : entry;
    }

    /**
     * The first row is enough to tell: corrections belong to a dead process's step, and so never share an entry with
     * other rows.
     */
    private static boolean isCorrection(Entry entry) {
        return entry instanceof RecordsEntry records
                && !records.rows().isEmpty()
                && ChunkInDoubt.isCorrection(records.rows().get(0));
    }

    /** Marks a dead process's journal as delivered to this log, and tells the store that the process is dead. */
    void finishDeadJournal() throws Exception {
        if (provider instanceof Store store) {
            store.noteDeath(folder.id());
        }
        folder.markDelivered(log);
    }

    private void deliver(Batch batch) throws Exception {
        lastBatch = new GivenBatch(batch.to(), new CompletableFuture<>());
        provider.write(batch);
        lastBatch.isStored().complete(true);
        redelivery.delivered(batch);
        records += batch.entries().stream()
                .mapToLong(entry -> entry instanceof RecordsEntry rows ? RowMarks.countFullRows(rows.rows()) : 0)
                .sum();
        cursor = batch.to(); // Last, since a flush returns as soon as it sees this.
        if (!providerKeepsCursor && !provider.isBestEffort()) {
            folder.restoreIfDeleted();
            folder.saveCursor(log, cursor);
        }
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
