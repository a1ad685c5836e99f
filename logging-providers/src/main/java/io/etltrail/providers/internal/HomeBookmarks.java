package io.etltrail.providers.internal;

import io.etltrail.internal.AtomicMove;
import io.etltrail.internal.Notices;
import io.etltrail.internal.OwnerOnly;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Remembers how much of each journal a remote log has received, in one small file for each journal in the home. A copy
 * in memory is used if the file is deleted or cannot be written, since the log would otherwise send the same entries
 * again.
 */
public final class HomeBookmarks {
    /** A live process restores a journal that somebody has deleted, so a missing one may come back. */
    private static final Duration KEPT_WITHOUT_JOURNAL = Duration.ofHours(1);

    private final Path journals;
    private final Path folder;
    private final Map<UUID, Copy> copies = new HashMap<>();
    private boolean isTidy;
    private boolean hasWarned;

    @SuppressWarnings("ArrayRecordComponent")
    private record Copy(byte[] bookmark, boolean isSaved) {}

    public HomeBookmarks(Path home, String destination) {
        journals = home.resolve("journal");
        folder = home.resolve("bookmarks")
                .resolve(UUID.nameUUIDFromBytes(destination.getBytes(StandardCharsets.UTF_8))
                        .toString());
    }

    public Optional<byte[]> read(UUID journal) throws IOException {
        Path file = folder.resolve(journal.toString());
        Copy copy = copies.get(journal);
        // The file may be newer than a saved copy, since several processes can take turns to deliver a dead process's
        // journal.
        return (copy == null || copy.isSaved()) && Files.exists(file)
                ? Optional.of(Files.readAllBytes(file))
                : Optional.ofNullable(copy).map(Copy::bookmark);
    }

    public void save(UUID journal, byte[] bookmark) {
        try {
            write(journal, bookmark);
            copies.put(journal, new Copy(bookmark, true));
        } catch (IOException e) {
            copies.put(journal, new Copy(bookmark, false));
            if (!hasWarned) {
                hasWarned = true;
                Notices.warn("Cannot save a bookmark in " + folder + ": " + Text.sentence(Redactor.PLAIN.rootCause(e))
                        + " The log goes on, but a replay may repeat its entries.");
            }
        }
    }

    /** Replaces the file atomically, so that even a power loss leaves the old or the new content. */
    private void write(UUID journal, byte[] bookmark) throws IOException {
        OwnerOnly.createDirectories(folder);
        if (!isTidy) {
            isTidy = true;
            deleteThoseOfFinishedJournals();
        }
        Path draft = folder.resolve(journal + ".new");
        OwnerOnly.createFile(draft);
        Files.write(draft, bookmark, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.DSYNC);
        AtomicMove.replace(draft, folder.resolve(journal.toString()));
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
