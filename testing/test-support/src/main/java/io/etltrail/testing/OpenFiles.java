package io.etltrail.testing;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** Shows on Linux what Windows would have refused: a file that was deleted or replaced while it was open. */
public final class OpenFiles {

    private OpenFiles() {}

    /** The deleted files of a folder that this process still has open. On other systems it finds none. */
    public static List<String> deletedIn(Path folder) throws IOException {
        List<String> deleted = new ArrayList<>();
        if (OS.LINUX.isCurrentOs()) {
            try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
                for (Path descriptor : descriptors) {
                    try {
                        Path file = Files.readSymbolicLink(descriptor);
                        if (file.startsWith(folder.toRealPath())
                                && file.toString().endsWith(" (deleted)")) {
                            deleted.add(file.toString());
                        }
                    } catch (NoSuchFileException closed) {
                        // Another thread has just closed it.
                    }
                }
            }
        }
        return deleted;
    }
}
