package io.etltrail.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicMoveTest {

    @TempDir
    Path folder;

    @Test
    void itWaitsAMomentForAFileThatCannotBeReplacedAndThenGivesUp() throws Exception {
        Path file = folder.resolve("file");
        Path draft = Files.writeString(folder.resolve("draft"), "new");
        Closeable obstacle = obstruct(file);
        assertThatIOException().isThrownBy(() -> AtomicMove.replace(draft, file));

        FutureTask<Void> removal = new FutureTask<>(() -> {
            Thread.sleep(50);
            obstacle.close();
            return null;
        });
        new Thread(removal).start();
        AtomicMove.replace(draft, file);
        removal.get();
        assertThat(file).hasContent("new");
    }

    /** On Windows a reader is in the way. Elsewhere it takes a folder of that name. */
    private static Closeable obstruct(Path file) throws IOException {
        if (OS.WINDOWS.isCurrentOs()) {
            return new FileInputStream(Files.createFile(file).toFile());
        }
        Files.createDirectory(file);
        return () -> Files.delete(file);
    }
}
