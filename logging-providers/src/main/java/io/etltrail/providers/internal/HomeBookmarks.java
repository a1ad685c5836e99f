package io.etltrail.providers.internal;

import io.etltrail.internal.OwnerOnly;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** What a log on the network remembers of each journal, in one small file in the home. */
public final class HomeBookmarks {
    /** A live process restores a journal that somebody has deleted, so a missing one may come back. */
    private static final Duration KEPT_WITHOUT_JOURNAL = Duration.ofHours(1);

    private final Path journals;
    private final Path folder;
    private boolean isTidy;

    public HomeBookmarks(Path home, String destination) {
        journals = home.resolve("journal");
        folder = home.resolve("bookmarks")
                .resolve(UUID.nameUUIDFromBytes(destination.getBytes(StandardCharsets.UTF_8))
                        .toString());
    }

    public Optional<byte[]> read(UUID journal) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(folder.resolve(journal.toString())));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }

    /** The file is replaced whole or not at all, also by a loss of power. */
    public void save(UUID journal, byte[] bookmark) throws IOException {
        OwnerOnly.createDirectories(folder);
        if (!isTidy) {
            isTidy = true;
            deleteThoseOfFinishedJournals();
        }
        Path draft = folder.resolve(journal + ".new");
        OwnerOnly.createFile(draft);
        Files.write(draft, bookmark, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.DSYNC);
        Files.move(draft, folder.resolve(journal.toString()), StandardCopyOption.ATOMIC_MOVE);
    }

    private void deleteThoseOfFinishedJournals() throws IOException {
        long limit = Instant.now().minus(KEPT_WITHOUT_JOURNAL).toEpochMilli();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                if (Files.notExists(journals.resolve(file.getFileName()))
                        && file.toFile().lastModified() < limit) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
