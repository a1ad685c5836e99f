package io.etltrail.internal;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a home remembers of the stores that its jobs use, so that nobody takes an old store for the current one, or a
 * new one for a first load. A store is named by its destination, which holds no credentials.
 */
public final class StoreNotes {

    public static final String FILE = "stores.properties";
    private static final String NEWEST = "newest";
    private static final String EARLIER = "earlier";
    private static final String WATERMARK = "watermark.";

    private final Path file;
    private final Properties notes = new Properties();

    public StoreNotes(Path home) {
        file = home.resolve(FILE);
        try (Reader in = Files.newBufferedReader(file)) {
            notes.load(in);
        } catch (IOException | IllegalArgumentException e) {
            // The home is new, or its next process writes the notes anew.
        }
    }

    /** The store of the process that started last. */
    public @Nullable String newest() {
        return notes.getProperty(NEWEST);
    }

    /** The last store that was another than the newest. */
    public @Nullable String earlier() {
        return notes.getProperty(EARLIER);
    }

    public @Nullable String ofWatermark(String name) {
        return notes.getProperty(WATERMARK + name);
    }

    public void noteStart(String store) {
        String before = newest();
        if (before != null && !before.equals(store)) {
            notes.setProperty(EARLIER, before);
        }
        note(NEWEST, store);
    }

    public void noteWatermark(String name, String store) {
        note(WATERMARK + name, store);
    }

    /** The file is replaced whole. Of two changes at one moment one may be lost, until its job's next run. */
    private void note(String key, String store) {
        if (store.equals(notes.setProperty(key, store))) {
            return;
        }
        Path draft = file.resolveSibling(FILE + "." + Ids.next());
        try {
            try (Writer out = Files.newBufferedWriter(draft)) {
                notes.store(out, "The stores that the jobs of this home use.");
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            draft.toFile().delete(); // A home that cannot be written is reported for its journal.
        }
    }
}
