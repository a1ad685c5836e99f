package io.etltrail.internal.journal;

import io.etltrail.spi.GapEntry;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends frames. Each has been handed to the operating system when the call returns, so it survives {@code kill -9}.
 */
public final class Journal implements Closeable {

    public static final int SEGMENT_BYTES = 16 * 1024 * 1024;

    private final JournalFolder folder;
    private final int segmentBytes;
    private final OpenWork work;

    private final FullSegments full;

    // Not a FileChannel, which one interrupted caller would close for all, nor a memory-mapped file, which faults on a
    // full disk.
    private @Nullable RandomAccessFile file;
    private int segment;
    private int offset;
    private boolean closed;
    private long synced;
    private volatile long end;
    private boolean hasAbandoned;
    private volatile SegmentNames names = new SegmentNames();

    public Journal(JournalFolder folder, int segmentBytes) {
        this(folder, segmentBytes, new OpenWork(), 0);
    }

    private Journal(JournalFolder folder, int segmentBytes, OpenWork work, int segment) {
        this.folder = folder;
        this.segmentBytes = segmentBytes;
        this.work = work;
        this.segment = segment;
        full = new FullSegments(folder);
        synced = JournalPosition.of(segment, 0);
    }

    /**
     * Seals a dead process's journal: appends an end for each run, step and transaction that it left open. The journal
     * can then be delivered like any other.
     *
     * @return the journal's end
     */
    public static long seal(JournalFolder folder) throws IOException {
        folder.manifest().upgrade(folder.path());
        long end = folder.end();
        OpenWork work = new OpenWork();
        try (FrameReader frames = new FrameReader(folder)) {
            long start = JournalPosition.of(folder.firstSegment(), 0);
            for (FrameReader.Located at = frames.next(start, end); at != null; at = frames.next(at.end(), end)) {
                work.apply(at.frame(), at.start(), at.end());
            }
        }
        if (work.isEmpty()) {
            return end;
        }
        String reason = "Its process died before it ended.";
        if (folder.isLossy()) {
            work.apply(Frame.of(List.of(new GapEntry(reason))), end, end);
            reason = "Its journal could not be written for a time, and holds no end of it.";
        }
        // In a new segment: after a power loss, a log's cursor may be past the end of the last one.
        try (Journal journal = new Journal(folder, SEGMENT_BYTES, work, JournalPosition.segment(end) + 1)) {
            for (Frame commitResult = work.settleOldest(); commitResult != null; commitResult = work.settleOldest()) {
                journal.append(commitResult);
            }
            journal.append(work.abandonment(reason, Set.of()));
            journal.sync();
            return journal.end();
        }
    }

    public JournalFolder folder() {
        return folder;
    }

    /**
     * Makes the folder restore its files when they are deleted. Each time, the listener is told how many segments could
     * not be restored.
     */
    public void restoreWhenDeleted(IntConsumer listener) {
        folder.restoreWith(() -> {
            if (folder.wasDeleted()) {
                restore(listener);
            }
        });
    }

    private synchronized void restore(IntConsumer listener) throws IOException {
        if (!closed && folder.wasDeleted()) {
            closeFile();
            listener.accept(folder.restore(segment));
        }
    }

    /** The position after the last whole frame. */
    public long end() {
        return end;
    }

    /** Returns the frame's position. If it throws, the frame is not in the journal, and can be appended again. */
    public long append(Frame frame) throws IOException {
        JournalOutput bytes = FrameEncoder.encode(frame, names);
        int crc = FrameHeader.crc(bytes);
        synchronized (this) {
            if (closed) {
                throw new IOException("the log is closed");
            }
            CommitResult commitResult = frame.commitResult();
            if (commitResult == null) {
                return appendOne(frame, bytes, crc);
            }
            List<Long> parts = work.transactions().partsWith(commitResult.pendingAt());
            if (parts.size() > 1 && commitResult.kind() != CommitResult.Kind.VOID) {
                settleEarlierParts(parts, commitResult);
                parts = List.of(commitResult.pendingAt());
            }
            long position = appendOne(frame, bytes, crc);
            for (long part : parts) {
                if (parts.size() > 1 || JournalPosition.segment(part) != segment) {
                    full.settled(part, commitResult.kind(), end);
                }
            }
            return position;
        }
    }

    /**
     * Gives each part its commit result in a frame of its own, so that a batch can end after any of them. The first one
     * decides for all: if the process dies here, sealing writes the rest.
     */
    private void settleEarlierParts(List<Long> parts, CommitResult commitResult) throws IOException {
        for (long part : parts) {
            if (part != commitResult.pendingAt()) {
                Frame frame =
                        new Frame(List.of(), new CommitResult(part, commitResult.kind(), commitResult.atMs()), null);
                JournalOutput bytes = FrameEncoder.encode(frame);
                appendOne(frame, bytes, FrameHeader.crc(bytes));
                full.settled(part, commitResult.kind(), end);
            }
        }
    }

    private long appendOne(Frame frame, JournalOutput bytes, int crc) throws IOException {
        if (offset >= segmentBytes) {
            roll();
        }
        if (!bytes.fits(names)) {
            bytes = FrameEncoder.encode(frame, names); // It was encoded for the segment before.
            crc = FrameHeader.crc(bytes);
        }
        long position = write(bytes, crc);
        names.add(bytes.spelledOut(), JournalPosition.offset(position));
        work.apply(frame, position, end);
        return position;
    }

    /** Ends the open runs and steps as ABANDONED, except for the spared runs. Their real ends may still follow. */
    public synchronized void abandon(String reason, long atMs, Set<UUID> spared) throws IOException {
        work.heard(atMs);
        Frame ends = work.abandonment(reason, spared);
        if (!ends.entries().isEmpty()) {
            append(ends);
            hasAbandoned = true;
        }
    }

    /** Whether work that was ended as ABANDONED may still be going on. */
    public synchronized boolean hasAbandoned() {
        return hasAbandoned;
    }

    public synchronized boolean hasOpenWork() {
        return !work.isEmpty();
    }

    /** Deletes the full segments that nobody needs once every log has reached the position. */
    public void release(long reachedByAll) throws IOException {
        int before;
        synchronized (this) {
            before = Math.min(
                    segment, JournalPosition.segment(work.transactions().oldest()));
        }
        full.release(reachedByAll, before);
    }

    /** Returns how many segments were rewritten. Appends are blocked only while the current segment is closed. */
    public int erase(SegmentErasure erasure) throws IOException {
        synchronized (this) {
            if (!closed && JournalPosition.of(segment, 0) < erasure.until() && offset > 0) {
                roll();
                append(Frame.of(List.of())); // Copies the open runs and steps into the new segment.
            }
        }
        return full.erase(erasure);
    }

    /** What counts against the quota. An open transaction's writes do not, as no log can take them yet. */
    public long bytesForQuota() {
        return full.bytes() - work.transactions().bytes();
    }

    public FullSegments full() {
        return full;
    }

    /** Forces what was appended onto the disk, without blocking appends. One thread calls it. */
    public void sync() throws IOException {
        long target = end;
        for (int number = JournalPosition.segment(synced);
                synced < target && number <= JournalPosition.segment(target);
                number++) {
            folder.sync(
                    number,
                    number == JournalPosition.segment(target) ? JournalPosition.offset(target) : Integer.MAX_VALUE);
        }
        synced = target;
    }

    private void roll() throws IOException {
        closeFile();
        full.add(segment, end);
        segment++;
        offset = 0;
    }

    private long write(JournalOutput bytes, int crc) throws IOException {
        if (offset == 0 && segment > 0) {
            JournalOutput carried = FrameEncoder.encode(work.carried());
            writeAtEnd(carried, FrameHeader.crc(carried));
        }
        return writeAtEnd(bytes, crc);
    }

    private long writeAtEnd(JournalOutput bytes, int crc) throws IOException {
        if (file == null) {
            file = openSegment();
        }
        long position = JournalPosition.of(segment, offset);
        FrameHeader.write(bytes, offset, crc);
        try {
            file.write(bytes.bytes(), 0, bytes.size());
        } catch (IOException e) {
            try (RandomAccessFile torn = file) {
                file = null;
                torn.setLength(offset);
            }
            throw e;
        }
        offset += bytes.size();
        end = JournalPosition.of(segment, offset);
        return position;
    }

    private RandomAccessFile openSegment() throws IOException {
        folder.restoreIfDeleted();
        Path path = folder.segment(segment);
        RandomAccessFile opened = new RandomAccessFile(path.toFile(), "rw");
        try {
            opened.seek(offset);
            folder.handles().keep(path);
            return opened;
        } catch (IOException e) {
            opened.close();
            throw e;
        }
    }

    private void closeFile() throws IOException {
        names = new SegmentNames();
        RandomAccessFile closing = file;
        file = null;
        if (closing != null) {
            closing.close();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        closeFile();
    }
}
