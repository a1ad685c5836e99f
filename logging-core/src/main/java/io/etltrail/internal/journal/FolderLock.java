package io.etltrail.internal.journal;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Ownership of a journal. The operating system lets go of it when the owner dies, which is the proof of that death. */
final class FolderLock implements Closeable {

    static final String FILE = "lock";

    private final String claim;
    private final RandomAccessFile file;

    private FolderLock(String claim, RandomAccessFile file) {
        this.claim = claim;
        this.file = file;
    }

    /** Null if someone else has it. */
    static @Nullable FolderLock tryAcquire(Path folder) throws IOException {
        // On POSIX, closing any descriptor of a file drops the process's lock on it, so a JVM must never open one
        // that it holds. The system properties are the one registry that all its class loaders share.
        String claim = "io.etltrail.lock." + folder.toRealPath();
        if (System.getProperties().putIfAbsent(claim, "held") != null) {
            return null;
        }
        RandomAccessFile file = null;
        FolderLock lock = null;
        try {
            file = new RandomAccessFile(folder.resolve(FILE).toFile(), "rw");
            if (file.getChannel().tryLock() != null) {
                lock = new FolderLock(claim, file);
            }
            return lock;
        } finally {
            if (lock == null) {
                release(claim, file);
            }
        }
    }

    private static void release(String claim, @Nullable RandomAccessFile file) throws IOException {
        try {
            if (file != null) {
                file.close();
            }
        } finally {
            System.getProperties().remove(claim);
        }
    }

    @Override
    public void close() throws IOException {
        release(claim, file);
    }
}
