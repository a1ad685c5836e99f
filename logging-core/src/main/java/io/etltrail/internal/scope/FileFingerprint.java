package io.etltrail.internal.scope;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The size and checksum of a regular file as it was when a step opened it. The checksum is usually computed later. */
final class FileFingerprint {

    private final long sizeBytes;
    private final FileTime modifiedAt;
    private final @Nullable Object fileKey;

    /** Never completes for a file that gets no checksum. */
    private final CompletableFuture<String> checksum = new CompletableFuture<>();

    /** The work in the background, if there is any. Its file is closed when it is done. */
    volatile Future<?> hashing = CompletableFuture.completedFuture(null);

    FileFingerprint(BasicFileAttributes file) {
        sizeBytes = file.size();
        modifiedAt = file.lastModifiedTime();
        fileKey = file.fileKey();
    }

    long sizeBytes() {
        return sizeBytes;
    }

    @Nullable
    String checksum() {
        return checksum.isDone() ? checksum.join() : null;
    }

    boolean isSameFile(BasicFileAttributes file) {
        return Objects.equals(fileKey, file.fileKey());
    }

    boolean isUnchanged(BasicFileAttributes file) {
        return file.isRegularFile()
                && isSameFile(file)
                && file.size() == sizeBytes
                && file.lastModifiedTime().equals(modifiedAt);
    }

    void hashed(String sha256) {
        checksum.complete(sha256);
    }

    /** Runs the action once there is a checksum, which may be now or never. */
    void whenHashed(Runnable action) {
        var unused = checksum.thenRun(action);
    }
}
