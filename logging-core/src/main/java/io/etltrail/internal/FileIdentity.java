package io.etltrail.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the file that was at a path at one moment. Keep that file open, or the operating system may reuse its key
 * for a new file.
 *
 * @param key null if there was no file
 */
public record FileIdentity(Path path, @Nullable Object key) {

    public static FileIdentity of(Path path) {
        try {
            // Windows has no keys, and does not let anybody replace a file that is open.
            Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
            return new FileIdentity(path, Objects.requireNonNullElse(key, path));
        } catch (IOException e) {
            return new FileIdentity(path, null);
        }
    }

    /** Whether the file was deleted or replaced since. Returns false if the path cannot be examined. */
    public boolean isGone() {
        Object now = of(path).key();
        return now == null ? Files.notExists(path) : !now.equals(key);
    }
}
