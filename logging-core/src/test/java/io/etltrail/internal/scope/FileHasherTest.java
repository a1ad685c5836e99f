package io.etltrail.internal.scope;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileHasherTest {

    @TempDir
    Path folder;

    private final FileHasher hasher = new FileHasher();

    @Test
    void itWaitsForAFileThatIsStillOpenAndForNoOther() throws IOException {
        FileFingerprint open = fileOf("open", 3);
        FileFingerprint tooLarge = fileOf("large", FileHasher.LARGEST_BYTES + 1);
        CompletableFuture<Void> hashed = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        open.whenHashed(() -> {
            hashed.complete(null);
            goOn.join();
        });
        hasher.hashLater(folder.resolve("open"), open);
        hasher.hashLater(folder.resolve("large"), tooLarge);
        hashed.join();

        try {
            assertThat(closingOf(tooLarge)).succeedsWithin(Duration.ofSeconds(5));
            assertThat(closingOf(open)).failsWithin(Duration.ofMillis(200));
        } finally {
            goOn.complete(null);
        }
        assertThat(closingOf(open)).succeedsWithin(Duration.ofSeconds(5));
    }

    private CompletableFuture<Void> closingOf(FileFingerprint file) {
        return CompletableFuture.runAsync(() -> hasher.awaitClosing(List.of(file)));
    }

    private FileFingerprint fileOf(String name, long bytes) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "rw")) {
            file.setLength(bytes);
        }
        return new FileFingerprint(Files.readAttributes(folder.resolve(name), BasicFileAttributes.class));
    }
}
