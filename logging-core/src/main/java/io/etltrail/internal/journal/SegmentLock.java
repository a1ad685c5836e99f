package io.etltrail.internal.journal;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Makes sure that no reader has a segment open when it is deleted or replaced. Windows would refuse the change, and
 * elsewhere the old file would keep its space and what was erased from it. Appending never takes this lock.
 */
final class SegmentLock {

    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Set<FrameReader> readers = ConcurrentHashMap.newKeySet();

    interface Read<T> {
        T get() throws IOException;
    }

    interface Action {
        void run() throws IOException;
    }

    /** The reader may keep its segment open afterwards, until the next change closes it. */
    <T> T read(FrameReader reader, Read<T> read) throws IOException {
        lock.readLock().lock();
        try {
            readers.add(reader);
            return read.get();
        } finally {
            lock.readLock().unlock();
        }
    }

    void close(FrameReader reader) throws IOException {
        betweenChanges(() -> {
            readers.remove(reader);
            reader.close();
        });
    }

    /** For an action that closes what it opens. */
    void betweenChanges(Action action) throws IOException {
        lock.readLock().lock();
        try {
            action.run();
        } finally {
            lock.readLock().unlock();
        }
    }

    /**
     * Closes every reader's segment and runs the change. It waits for batches that are being read, but never for a log
     * that is writing one.
     */
    void change(Action change) throws IOException {
        lock.writeLock().lock();
        try {
            for (FrameReader reader : readers) {
                reader.close();
            }
            change.run();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
