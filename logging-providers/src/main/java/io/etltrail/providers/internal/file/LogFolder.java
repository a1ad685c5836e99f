package io.etltrail.providers.internal.file;

import io.etltrail.providers.internal.LogFileName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names, finds and expires the files of one log, and touches no others. */
final class LogFolder {

    private static final String JOURNAL = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    private final LogFileName base;
    private final Path bookmarks;
    private final Pattern ours;

    /** One file of a journal's series. */
    record Part(Path path, String journal, int number) {}

    LogFolder(LogFileName base) {
        this.base = base;
        bookmarks = base.folder().resolve("." + base.stem() + base.extension() + ".bookmarks");
        ours = Pattern.compile(Pattern.quote(base.stem()) + "-\\d{4}-\\d\\d-\\d\\d-(" + JOURNAL + ")-(\\d{4,9})"
                + Pattern.quote(base.extension()));
    }

    Path file(UUID journal, LocalDate day, int part) {
        return base.with(String.format(Locale.ROOT, "%s-%s-%04d", day, journal, part));
    }

    Path bookmark(UUID journal) {
        return bookmarks.resolve(journal.toString());
    }

    List<Part> partsOf(UUID journal) throws IOException {
        return parts().stream()
                .filter(part -> part.journal().equals(journal.toString()))
                .toList();
    }

    /**
     * A bookmark is no older than its files and goes after them, so its journal cannot repeat what is still here. A file
     * that cannot be deleted, as on Windows while it is open, keeps only its own journal's bookmark.
     */
    void deleteOlderThan(Instant limit) throws IOException {
        Map<String, IOException> failures = new LinkedHashMap<>();
        for (Part part : parts()) {
            try {
                deleteIfOlder(part.path(), limit);
            } catch (IOException e) {
                failures.putIfAbsent(part.journal(), e);
            }
        }
        for (Path bookmark : list(bookmarks)) {
            if (nameOf(bookmark).matches(JOURNAL) && !failures.containsKey(nameOf(bookmark))) {
                deleteIfOlder(bookmark, limit);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
    }

    private static void deleteIfOlder(Path file, Instant limit) throws IOException {
        try {
            if (Files.getLastModifiedTime(file).toInstant().isBefore(limit)) {
                Files.delete(file);
            }
        } catch (NoSuchFileException gone) {
            // Another process was quicker.
        }
    }

    private List<Part> parts() throws IOException {
        List<Part> parts = new ArrayList<>();
        for (Path file : list(base.folder())) {
            Matcher name = ours.matcher(nameOf(file));
            if (name.matches()) {
                parts.add(new Part(file, name.group(1), Integer.parseInt(name.group(2))));
            }
        }
        return parts;
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (NoSuchFileException none) {
            return List.of();
        }
    }
}
