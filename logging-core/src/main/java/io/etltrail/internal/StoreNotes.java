package io.etltrail.internal;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a home remembers of the stores that its jobs use, so that nobody takes an old store for the current one, or a
 * new one for a first load. A store is named by its destination, which has no credentials. An instance
 * remembers all that it has read, so that it can write that back if the home is deleted.
 */
public final class StoreNotes {

    public static final String FILE = "stores.properties";
    private static final String NEWEST = "newest";
    private static final String EARLIER = "earlier";
    private static final String WATERMARK = "watermark.";
    private static final String VALUE = "value.";
    private static final String LOG = "log.";

    private final Path home;
    private final Path file;
    private final Properties notes = new Properties();

    public StoreNotes(Path home) {
        this.home = home;
        file = home.resolve(FILE);
    }

    public Path home() {
        return home;
    }

    /** The store of the process that started last. */
    public @Nullable String newest() {
        return get(NEWEST);
    }

    /** The last store that was another than the newest. */
    public @Nullable String earlier() {
        return get(EARLIER);
    }

    public @Nullable String storeOfWatermark(String name) {
        return get(WATERMARK + name);
    }

    /** The value that a job of this home last saw. It is a hint for an operator whose store is gone. */
    public @Nullable String valueOfWatermark(String name) {
        return get(VALUE + name);
    }

    /** The name of each log, other than a store, that the home's jobs have ever written, by its destination. */
    public Map<String, String> otherLogs() {
        read();
        Map<String, String> logs = new TreeMap<>();
        notes.stringPropertyNames().stream()
                .filter(key -> key.startsWith(LOG))
                .forEach(key -> logs.put(key.substring(LOG.length()), notes.getProperty(key)));
        return logs;
    }

    public void noteLog(String name, String destination) {
        note(Map.of(LOG + destination, name));
    }

    public void noteStart(String store) {
        String before = newest();
        note(before == null || before.equals(store) ? Map.of(NEWEST, store) : Map.of(NEWEST, store, EARLIER, before));
    }

    public void noteWatermark(String name, String store, String value) {
        note(Map.of(WATERMARK + name, store, VALUE + name, value));
    }

    /** Writes back what is remembered and the file has lost. */
    public void restore() {
        note(Map.of());
    }

    private @Nullable String get(String key) {
        read();
        return notes.getProperty(key);
    }

    /** Tells whether the file has lost something that is remembered. */
    private boolean read() {
        synchronized (StoreNotes.class) {
            Properties inFile = new Properties();
            try (Reader in = Files.newBufferedReader(file)) {
                inFile.load(in);
            } catch (IOException | IllegalArgumentException e) {
                // The home is new, or its next process writes the notes anew.
            }
            notes.putAll(inFile);
            return notes.size() > inFile.size();
        }
    }

    /**
     * The file is replaced whole. Of two processes' changes at one moment one may be lost, until its job's next run.
     */
    private void note(Map<String, String> changes) {
        synchronized (StoreNotes.class) {
            if (read() || !notes.entrySet().containsAll(changes.entrySet())) {
                notes.putAll(changes);
                write();
            }
        }
    }

    private void write() {
        Path draft = file.resolveSibling(FILE + "." + Ids.next());
        try {
            try (Writer out = Files.newBufferedWriter(draft)) {
                notes.store(out, "The stores that the jobs of this home use.");
            }
            AtomicMove.replace(draft, file);
        } catch (IOException e) {
            draft.toFile().delete(); // A home that cannot be written is reported for its journal.
        }
    }
}
