package io.etltrail.internal.journal;

import io.etltrail.internal.FileIdentity;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The lock of a journal's owner. The operating system releases it when the owner dies, so a free lock proves that
 * death.
 *
 * <p>The process that writes a journal locks the first two bytes of the file, and one that delivers a dead journal
 * locks only the first. A check for a live writer tries only the second byte, so it never blocks a delivery.
 */
final class FolderLock implements Closeable {

    static final String FILE = "lock";

    /** A literal, so that it is the same object in every class loader. */
    private static final Object IN_THIS_JVM = "io.etltrail.lock";

    /** What the holder does with the journal. */
    enum Role {
        WRITER(2),
        DELIVERER(1);

        private final int bytes;

        Role(int bytes) {
            this.bytes = bytes;
        }
    }

    private final String claim;
    private final Role role;
    private RandomAccessFile file;
    private volatile FileIdentity identity;

    private FolderLock(String claim, Role role, RandomAccessFile file, Path path) {
        this.claim = claim;
        this.role = role;
        this.file = file;
        identity = FileIdentity.of(path);
    }

    /** Null if someone else has it. */
    static @Nullable FolderLock tryAcquire(Path folder, Role role) throws IOException {
        String claim = claimOn(folder);
        synchronized (IN_THIS_JVM) {
            RandomAccessFile file = System.getProperty(claim) == null ? locked(folder.resolve(FILE), role) : null;
            if (file == null) {
                return null;
            }
            System.setProperty(claim, role.name());
            return new FolderLock(claim, role, file, folder.resolve(FILE));
        }
    }

    static boolean hasLiveWriter(Path folder) throws IOException {
        String claim = claimOn(folder);
        synchronized (IN_THIS_JVM) {
            String role = System.getProperty(claim);
            if (role != null) {
                return !role.equals(Role.DELIVERER.name());
            }
            try (RandomAccessFile file =
                    new RandomAccessFile(folder.resolve(FILE).toFile(), "r")) {
                return file.getChannel().tryLock(1, 1, true) == null;
            } catch (FileNotFoundException e) {
                if (Files.notExists(folder.resolve(FILE))) {
                    return false;
                }
                throw e;
            }
        }
    }

    /**
     * On POSIX, closing any descriptor of a file drops the process's lock on it, so a JVM must never open one that it
     * has locked. The system properties are the one registry that all its class loaders share.
     */
    private static String claimOn(Path folder) throws IOException {
        return "io.etltrail.lock." + folder.toRealPath();
    }

    private static @Nullable RandomAccessFile locked(Path path, Role role) throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        boolean isLocked = false;
        try {
            isLocked = file.getChannel().tryLock(0, role.bytes, false) != null;
            return isLocked ? file : null;
        } finally {
            if (!isLocked) {
                file.close();
            }
        }
    }

    boolean wasDeleted() {
        return identity.isGone();
    }

    /** Makes and locks a new file in place of one that was deleted. */
    void renew() throws IOException {
        synchronized (IN_THIS_JVM) {
            RandomAccessFile renewed = locked(identity.path(), role);
            if (renewed == null) {
                throw new IOException("another process has locked " + identity.path());
            }
            RandomAccessFile deleted = file;
            file = renewed;
            identity = FileIdentity.of(identity.path());
            deleted.close();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (IN_THIS_JVM) {
            System.clearProperty(claim);
            file.close();
        }
    }
}
