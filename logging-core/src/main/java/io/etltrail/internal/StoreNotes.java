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
 * The file in which a home remembers the stores that its jobs use. It keeps the command line from reading an outdated
 * store, and a job from mistaking a new store for a first load. A store is identified by its destination, which has no
 * credentials. An instance keeps all that it has read, so that it can write the file again if the home is deleted.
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

    /** The store that was used before the newest one, if there was another. */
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

    /** Writes the file again if it lacks something that this instance has read. */
    public void restore() {
        note(Map.of());
    }

    private @Nullable String get(String key) {
        read();
        return notes.getProperty(key);
    }

    /** Reads the file, and returns true if it lacks something that this instance had read before. */
    private boolean read() {
        synchronized (StoreNotes.class) {
            Properties inFile = new Properties();
            try (Reader in = Files.newBufferedReader(file)) {
                inFile.load(in);
            } catch (IOException | IllegalArgumentException e) {
                // The file is missing or damaged, and will be written anew.
            }
            notes.putAll(inFile);
            return notes.size() > inFile.size();
        }
    }

    /** Replaces the whole file. If two processes do so at once, one change may be lost until its job next runs. */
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
