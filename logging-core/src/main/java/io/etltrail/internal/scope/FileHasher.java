package io.etltrail.internal.scope;

import io.etltrail.internal.Jvm;
import io.etltrail.internal.Notices;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Works out the checksums of input files, one after the other, on a thread that lives only while there is work. */
final class FileHasher {

    /** A larger file gets only its size, because reading it a second time would compete with the job. */
    static final long LARGEST_BYTES = 1024L * 1024 * 1024;

    /** At most this many waiting files are kept open. The others are opened in their turn, if they are still there. */
    private static final int MOST_OPEN = 128;

    private static final int PATIENCE_SECONDS = 10;

    private final Semaphore handles = new Semaphore(MOST_OPEN);
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Jvm.daemon("etltrail-checksums", work));
    private volatile boolean used;
    private volatile boolean closed;

    /**
     * Queues the file for hashing. It is opened now, so that the job may move or delete it, which a FileChannel allows
     * on Windows too.
     */
    void hashLater(Path file, FileFingerprint fingerprint) {
        if (fingerprint.sizeBytes() <= LARGEST_BYTES && !closed) {
            used = true;
            FileChannel opened = openEarly(file);
            fingerprint.hashing = thread.submit(() -> hash(file, opened, fingerprint));
        }
    }

    /** Hashes a file of any size on the calling thread, unless that has been done. */
    void hashNow(Path file, FileFingerprint fingerprint) {
        synchronized (fingerprint) {
            if (fingerprint.checksum() == null) {
                hash(file, null, fingerprint);
            }
        }
    }

    /** Waits for the files that were handed in so far, but not for long. */
    void await() {
        if (used) {
            awaitAll(List.of(thread.submit(() -> {})));
        }
    }

    /** Waits until it has closed these files, but not for long. */
    void awaitClosing(List<FileFingerprint> files) {
        awaitAll(files.stream().<Future<?>>map(file -> file.hashing).toList());
    }

    private static void awaitAll(List<Future<?>> work) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        try {
            for (Future<?> each : work) {
                each.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            Notices.warn("The checksums of some input files were not ready after " + PATIENCE_SECONDS + " seconds.");
        }
    }

    /** The files that are still waiting get no checksum. */
    void close() {
        closed = true;
    }

    private @Nullable FileChannel openEarly(Path file) {
        if (!handles.tryAcquire()) {
            return null;
        }
        try {
            return FileChannel.open(file);
        } catch (IOException | SecurityException e) {
            handles.release();
            return null;
        }
    }

    private void hash(Path file, @Nullable FileChannel opened, FileFingerprint fingerprint) {
        try (FileChannel channel = opened != null ? opened : openIfUnchanged(file, fingerprint)) {
            String checksum = channel == null ? null : sha256(channel, fingerprint.sizeBytes());
            if (checksum != null && !wasModified(file, fingerprint) && !closed) {
                fingerprint.hashed(checksum);
            }
        } catch (IOException | SecurityException | NoSuchAlgorithmException unreadable) {
            // The file keeps its size and gets no checksum.
        } finally {
            if (opened != null) {
                handles.release();
            }
        }
    }

    private static @Nullable FileChannel openIfUnchanged(Path file, FileFingerprint fingerprint) throws IOException {
        return fingerprint.isUnchanged(Files.readAttributes(file, BasicFileAttributes.class))
                ? FileChannel.open(file)
                : null;
    }

    /** Null if the file is no longer of that size. */
    private @Nullable String sha256(FileChannel channel, long size) throws IOException, NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size, 64 * 1024));
        for (long left = size; left > 0; left -= buffer.limit()) {
            if (closed || channel.read(buffer.clear()) < 0) {
                return null;
            }
            digest.update(buffer.flip());
        }
        return channel.size() == size ? HexFormat.of().formatHex(digest.digest()) : null;
    }

    /**
     * Whether the file was changed in place. Moving, deleting or replacing it does not count, since our open channel
     * still has the content that the job read.
     */
    private static boolean wasModified(Path file, FileFingerprint fingerprint) throws IOException {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            return fingerprint.isSameFile(now) && !fingerprint.isUnchanged(now);
        } catch (NoSuchFileException gone) {
            return false;
        }
    }
}
