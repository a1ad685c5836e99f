package io.etltrail.internal;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Renames a finished temporary file to its final name, so that the file appears whole or not at all. */
public final class AtomicMove {

    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

    private AtomicMove() {}

    /** Retries for half a second, because Windows refuses the move while another program has either file open. */
    public static void replace(Path draft, Path file) throws IOException {
        for (long start = System.nanoTime(); ; LockSupport.parkNanos(PAUSE)) {
            try {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (FileSystemException e) {
                if (e instanceof NoSuchFileException || System.nanoTime() - start > PATIENCE) {
                    throw e;
                }
            }
        }
    }
}
